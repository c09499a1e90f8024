/* The kernel's clocks, host name, CPU affinity and memory policy. */
#pragma once

#include "base/idset.h"

#include <limits.h>
#include <sys/types.h>
#include <time.h>

#define KERNEL_BOOT_ID "/proc/sys/kernel/random/boot_id"

double kernel_seconds(clockid_t clock);

/* This node's name, in a buffer that lasts to the end of the block. */
#define HOST_NAME() kernel_host_name((char[HOST_NAME_MAX + 1]){""})
char *kernel_host_name(char zeroed[static HOST_NAME_MAX + 1]);

/* Each call below is false, with errno set, if it is refused. */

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
