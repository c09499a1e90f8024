/* Which ranks run under their vendor's sharing daemon. */
#pragma once

#include "job/job.h"

enum daemon_use {
    DAEMON_NONE,
    DAEMON_FOUND,    /* one runs already */
    DAEMON_OWN,      /* gpurun is to start one */
    DAEMON_OVERFULL, /* one was asked for, but would refuse some of the GPU's ranks */
};

enum daemon_use job_daemon_use(const struct job *job, unsigned need);

/* For job_plan(), once the ranks have their GPUs. */
void job_review_daemon(struct job *job);

/* Whether ranks of the node take turns on a GPU, and nobody has said whether they should. */
bool job_lacks_daemon(const struct job *job);

/* Equal for the processes of the node that are to share daemons. */
uint64_t job_daemon_scope(const struct job *job);
