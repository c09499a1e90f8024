#include "base/kernel.h"

#include "base/library.h"

#include <errno.h>
#include <numaif.h>
#include <sched.h>
#include <string.h>

#define NUMA_FUNCTIONS(F) F(set_mempolicy) F(get_mempolicy)
BUILD_LIBRARY(libnuma, NUMA_FUNCTIONS)

double kernel_seconds(clockid_t clock)
{
    struct timespec now;

    clock_gettime(clock, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

char *kernel_host_name(char zeroed[static HOST_NAME_MAX + 1])
{
    gethostname(zeroed, HOST_NAME_MAX + 1);
    return zeroed;
}

bool kernel_get_cpus(pid_t pid, struct idset *cpus)
{
    return sched_getaffinity(pid, sizeof *cpus, (cpu_set_t *)cpus) == 0;
}

bool kernel_set_cpus(pid_t pid, const struct idset *cpus)
{
    return sched_setaffinity(pid, sizeof *cpus, (const cpu_set_t *)cpus) == 0;
}

/* The kernel cuts a request for all CPUs to the cpuset. Asking from a thread of its own would spare
 * the caller's affinity that moment, but adds a quarter to a rank's launch. */
bool kernel_get_allowed_cpus(struct idset *cpus)
{
    struct idset own;

    memset(cpus, 0xff, sizeof *cpus);
    if (!kernel_get_cpus(0, &own) || !kernel_set_cpus(0, cpus))
        return false;
    const bool answered = kernel_get_cpus(0, cpus);

    return kernel_set_cpus(0, &own) && answered;
}

static bool libnuma_open(struct libnuma *libnuma)
{
    struct error missing;

    if (libnuma_load(libnuma, (const char *[]){"libnuma.so.1", NULL}, &missing))
        return true;
    errno = ELIBACC;
    return false;
}

static bool ask_policy(int *mode, struct idset *nodes, unsigned flags)
{
    struct libnuma libnuma;

    *nodes = (struct idset){0};
    return libnuma_open(&libnuma) &&
           libnuma.get_mempolicy(mode, nodes->words, IDSET_LIMIT, NULL, flags) == 0;
}

bool kernel_get_memory_policy(int *mode, struct idset *nodes)
{
    return ask_policy(mode, nodes, 0);
}

bool kernel_get_allowed_nodes(struct idset *nodes)
{
    return ask_policy(NULL, nodes, MPOL_F_MEMS_ALLOWED);
}

bool kernel_set_memory_policy(int mode, const struct idset *nodes)
{
    struct libnuma libnuma;

    return libnuma_open(&libnuma) && libnuma.set_mempolicy(mode, nodes->words, IDSET_LIMIT) == 0;
}
