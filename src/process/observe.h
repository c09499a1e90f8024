/* Running ranks, seen from outside through /proc and the GPU drivers. It takes no privilege, and
 * sends them no signal. A process may end, exec or hand on its PID at any moment. */
#pragma once

#include "base/proc.h"
#include "judge/judge.h"

/* Evidence that could not be had. No finding rests on it. */
enum gap {
    GAP_STARTING,      /* no GPU yet, but it may be on its way to one */
    GAP_BRIEF,         /* it ended before it was seen often enough */
    GAP_DRIVER,        /* observation->driver_fault says why */
    GAP_NAMESPACE,     /* the driver counts processes in another PID namespace */
    GAP_HIDDEN_GPUS,   /* it may run on a GPU that the observer is denied */
    GAP_PRIVATE,       /* its variables and pages cannot be read */
    GAP_WAITING,       /* the kernel does not count time spent waiting for a CPU */
    GAP_SERVER,        /* a server runs its GPU work, and is charged for it */
    GAP_OTHER_WAITING, /* it waits for CPUs that processes out of sight use */
    GAP_KINDS,
};

struct observation {
    struct evidence evidence;
    struct idset gaps[GAP_KINDS]; /* places in evidence.ranks */
    struct error driver_fault;
};

void observation_free(struct observation *observation);

/* A sentence without a full stop, about "it". */
const char *observation_explain(const struct observation *observation, enum gap gap);

/* Looks for a second at this user's ranks and GPU processes; or, if `pids` are given, at those
 * among these processes and their descendants. *observation is zeroed but for the evidence's
 * machine and expected_gpus; the caller frees it, also after a failure. `env` tells which GPUs the
 * job has. */
bool observe_node(struct observation *observation, const struct pids *pids, char *const *env,
                  struct error *err);
