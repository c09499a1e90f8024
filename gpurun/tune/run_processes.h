/* The processes that a run has on this node: those of its launcher's session, and those that have
 * its id in their environment. The id finds ranks that Slurm or a new session took elsewhere. */
#pragma once

#include "base/common.h"

#define RUN_VARIABLE "GPURUN_TUNE_RUN"

/* Gives what outlives the launcher, such as a vendor's daemon, a moment to end by itself. */
void run_processes_await(pid_t launcher, const char *id);

/* Ends their work on the GPUs, and then them. False if a process may still have work in flight, in
 * which case none is told to end, or if one outlasts SIGKILL. */
bool run_processes_end(pid_t launcher, const char *id, struct error *err);
