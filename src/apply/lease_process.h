/* The process behind a lease. It counts as well as its flag, since a program may close every
 * descriptor that it does not know. */
#pragma once

#include "base/common.h"

/* A PID is given out again, but not with the same time of birth. */
struct process {
    unsigned pid;
    uint64_t birth;
};

struct process process_self(void);

/* A descriptor that polls POLLIN when the process ends, or -1 if it has ended or cannot be seen
 * from here. */
int process_watch(struct process process);

/* Whether it is this process or one that this descends from. */
bool process_is_ancestor(struct process process);
