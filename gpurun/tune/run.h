/* One run of a launch line. It has a session of its own, so that Ctrl-C reaches only the tuner,
 * which ends it in an order that is safe for the GPU. */
#pragma once

#include "base/common.h"

#include <signal.h>

struct runner {
    sigset_t awaited, original_mask;
    off_t input_start; /* where each run starts to read stdin; -1 unless that is a file */
    unsigned started;
    int status;     /* with which the latest run exited, or 0 */
    int signal;     /* the one that asked the tuner to stop, or 0 */
    bool abandoned; /* a run could not be ended, and is still there */
};

struct run {
    char *const *argv;
    const char *options; /* the value of GPURUN_OPTIONS */
    int output;          /* for stdout and stderr */
    double time_limit;   /* in seconds; 0 for none */
};

/* From here on, SIGINT, SIGTERM, SIGHUP and SIGQUIT only set runner->signal. */
void runner_init(struct runner *runner);

/* True if the run exited with 0, and then *seconds is its wall time. Otherwise *err says what
 * happened, and none of its processes is left unless runner->abandoned is set. */
bool runner_run(struct runner *runner, struct run run, double *seconds, struct error *err);

/* The processes that a run has on this node: those of its launcher's session, and those that have
 * its id in their environment. The id finds ranks that Slurm or a new session took elsewhere. */
#define RUN_VARIABLE "GPURUN_TUNE_RUN"

/* Gives what outlives the launcher, such as a vendor's daemon, a moment to end by itself. */
void run_processes_await(pid_t launcher, const char *id);

/* Ends their work on the GPUs, and then them. False if a process may still have work in flight, in
 * which case none is told to end, or if one outlasts SIGKILL. */
bool run_processes_end(pid_t launcher, const char *id, struct error *err);
