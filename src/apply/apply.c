#include "apply/apply.h"

#include "base/kernel.h"
#include "job/derived.h"
#include "job/mark.h"

#include <errno.h>
#include <numaif.h>
#include <stdio.h>
#include <string.h>

/* Each returns 0 or the errno of the refusal. */
static int bind_cpus(const struct placement *placement)
{
    if (placement->keeps_cpus)
        return placement->plan->facts.request->bind == BIND_KEEP
                   ? 0
                   : placement->plan->facts.job->affinity_error;
    return kernel_set_cpus(0, &placement->cpus) ? 0 : errno;
}

static int bind_memory(const struct placement *placement)
{
    switch (placement->plan->facts.request->memory) {
    case MEMORY_BIND:
        return kernel_set_memory_policy(MPOL_BIND, &placement->nodes) ? 0 : errno;
    case MEMORY_LOCAL:
        return kernel_set_memory_policy(MPOL_LOCAL, &(struct idset){0}) ? 0 : errno;
    default:
        return 0;
    }
}

static void describe_refusal(int cpu_error, int memory_error, struct error *refusal)
{
    int error = cpu_error ? cpu_error : memory_error;

    refusal->text[0] = '\0';
    if (error)
        error_set(refusal, "cannot set the %s%s%s: %s", cpu_error ? "CPU affinity" : "",
                  cpu_error && memory_error ? " or the " : "", memory_error ? "memory policy" : "",
                  error == ELIBACC ? "libnuma is not installed" : strerror(error));
}

static bool set_mark(const struct placement *placement)
{
    const struct plan *plan = placement->plan;
    const struct job *job = plan->facts.job;
    struct idset gpus = {0};
    const char *values[DERIVED_COUNT];
    char hashes[DERIVED_TEXT_SIZE], mark[2048];

    for (unsigned nth = 0; nth < plan->gpus_per_row; nth++)
        idset_add(&gpus, plan_gpu_at(plan, placement->row, nth));
    bool leased = job->leased || plan->facts.request->slots_per_gpu > 0 ||
                  idset_count(&job->granted_gpus) > 0;
    for (unsigned nth = 0; nth < DERIVED_COUNT; nth++)
        values[nth] = placement_get(placement, derived_name(nth));
    mark_format(job, &gpus, leased, derived_format(job, values, hashes), mark, sizeof mark);
    return setenv(MARK_VARIABLE, mark, 1) == 0;
}

bool apply_placement(const struct placement *placement, struct error *refusal, struct error *err)
{
    const struct facts *facts = &placement->plan->facts;
    int cpu_error = bind_cpus(placement);
    int memory_error = cpu_error && facts->request->strict ? 0 : bind_memory(placement);

    describe_refusal(cpu_error, memory_error, refusal);
    if (*refusal->text && facts->request->strict) {
        kernel_set_cpus(0, &facts->job->own_cpus);
        return fail(err, "%s", refusal->text);
    }
    for (unsigned i = 0; i < placement->setting_count; i++) {
        const struct setting *setting = &placement->settings[i];

        if ((setting->value ? setenv(setting->name, setting->value, 1) : unsetenv(setting->name)) !=
            0)
            return fail_memory(err);
    }
    return set_mark(placement) || fail_memory(err);
}
