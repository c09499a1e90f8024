/* The kernel's CPU affinity and memory policy. Each call is false, with errno set, if refused. */
#pragma once

#include "base/idset.h"

#include <sys/types.h>

#define KERNEL_BOOT_ID "/proc/sys/kernel/random/boot_id"

/* pid 0 is the calling thread. */
bool kernel_get_cpus(pid_t pid, struct idset *cpus);
bool kernel_set_cpus(pid_t pid, const struct idset *cpus);

/* The CPUs that the cpuset leaves to this process. */
bool kernel_get_allowed_cpus(struct idset *cpus);

/* The modes are numaif.h's. libnuma is loaded on the first call; ELIBACC means that it is missing.
 */
bool kernel_get_memory_policy(int *mode, struct idset *nodes);
bool kernel_set_memory_policy(int mode, const struct idset *nodes);

/* The NUMA nodes that the cpuset leaves to this process. */
bool kernel_get_allowed_nodes(struct idset *nodes);
