#include "check.h"

#include "base/kernel.h"
#include "check_gpus.h"

#include <errno.h>
#include <linux/mempolicy.h>
#include <stdio.h>
#include <string.h>

enum { LIST_SIZE = 256 };

static void check_cpus(const struct placement *placement, struct verdict *verdict)
{
    char found[LIST_SIZE], planned[LIST_SIZE];
    struct idset cpus = {0};

    if (!kernel_get_cpus(0, &cpus)) {
        verdict_fault(verdict, "the kernel does not tell the CPUs: %s", strerror(errno));
        return;
    }
    verdict_fact(verdict, "CPUs %s", idset_format(&cpus, found, sizeof found));
    if (!idset_equal(&cpus, &placement->cpus))
        verdict_fault(verdict, "the CPUs are %s, not %s%s", found,
                      idset_format(&placement->cpus, planned, sizeof planned),
                      idset_includes(&placement->cpus, &cpus) ? " (a cpuset may deny the others)"
                                                              : "");
}

static const char *policy_format(int mode, const struct idset *nodes, char text[static LIST_SIZE])
{
    static const char *const names[] = {"default",        "preferring", "bound to",
                                        "interleaved on", "local",      "preferring"};
    char list[LIST_SIZE / 2];

    idset_format(nodes, list, sizeof list);
    snprintf(text, LIST_SIZE, "%s%s%s", (size_t)mode < LENGTH(names) ? names[mode] : "set on",
             list[0] ? " NUMA " : "", list);
    return text;
}

static void check_memory(const struct placement *placement, struct verdict *verdict)
{
    enum memory wish = placement->plan->facts.request->memory;
    struct idset nodes = {0}, planned_nodes = {0};
    char found[LIST_SIZE], planned[LIST_SIZE];
    int mode, planned_mode = MPOL_LOCAL;

    if (wish == MEMORY_BIND) {
        planned_mode = MPOL_BIND;
        planned_nodes = placement->nodes;
    }
    if (!kernel_get_memory_policy(&mode, &nodes)) {
        if (wish != MEMORY_KEEP)
            verdict_fault(verdict, "the kernel does not tell the memory policy: %s",
                          errno == ELIBACC ? "install libnuma" : strerror(errno));
        verdict_fact(verdict, "memory policy unknown");
        return;
    }
    mode &= ~MPOL_MODE_FLAGS;
    if (mode == MPOL_PREFERRED && idset_count(&nodes) == 0)
        mode = MPOL_LOCAL; /* as Linux spelt it before 5.14 */
    verdict_fact(verdict, "memory %s", policy_format(mode, &nodes, found));
    if (wish != MEMORY_KEEP && (mode != planned_mode || !idset_equal(&nodes, &planned_nodes)))
        verdict_fault(verdict, "memory is %s, not %s", found,
                      policy_format(planned_mode, &planned_nodes, planned));
}

bool check_placement(const struct placement *placement)
{
    struct verdict verdict = {0};

    /* The CPUs come first because the GPUs of one rank can fill the line. */
    check_cpus(placement, &verdict);
    check_memory(placement, &verdict);
    check_gpus(placement, &verdict);
    return verdict_print(&verdict, placement->rank);
}
