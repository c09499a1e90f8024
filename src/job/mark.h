/* The mark that a placed program inherits, so that a gpurun inside it does not divide again:
 * "host:Slurm's job/launcher/rank/launcher's process/ranks/GPUs/lease/hashes of derived.h". */
#pragma once

#include "job/job.h"

#define MARK_VARIABLE "GPURUN_PLACED"

/* Gives the job, which has its launcher and rank, its identity and what an outer mark says. */
void mark_read(struct job *job, pid_t launcher_pid);

/* The mark of a rank on these places in the machine's GPUs. Returns `buffer`. */
const char *mark_format(const struct job *job, const struct idset *gpus, bool leased,
                        const char *hashes, char *buffer, size_t size);
