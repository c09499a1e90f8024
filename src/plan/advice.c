/* Settings that will undo a plan. */
#include "plan/plan.h"

#include "base/env.h"
#include "plan/binding.h"

#include <string.h>

static void advise_on_threads(struct plan *plan)
{
    const unsigned threads = binding_omp_threads(plan->facts.job);
    unsigned poorest = plan->own_row;

    for (unsigned row = 0; plan->whole_node && row < plan->row_count; row++)
        if (plan->rows[row].core_count < plan->rows[poorest].core_count)
            poorest = row;
    const struct idset cpus = plan_row_cpus(plan, poorest);
    const unsigned cores = plan_row_cores(plan, poorest);

    if (threads > cores && cores > 0)
        note_advice(&plan->notes,
                    "OMP_NUM_THREADS=%u is more than the %u core%s (%u CPUs) of a rank", threads,
                    cores, plural(cores), idset_count(&cpus));
    if (plan->whole_node && plan->rows[poorest].core_count > 0 && plan->row_count > plan->cores)
        note_advice(&plan->notes, "%u ranks share %u core%s", plan->row_count, plan->cores,
                    plural(plan->cores));
}

/* Only the CPUs that are spelt out count: those after a colon are lengths and strides. */
static bool places_leave(const char *places, const struct idset *cpus)
{
    for (const char *at = places; *(at += strcspn(at, "0123456789"));) {
        bool is_cpu = at == places || !strchr(":!", at[-1]);
        char *end;
        unsigned long number = strtoul(at, &end, 10);

        if (is_cpu && !(at - places > 1 && at[-1] == '-' && at[-2] == ':') &&
            !idset_has(cpus, (unsigned)MIN(number, IDSET_LIMIT)))
            return true;
        at = end;
    }
    return false;
}

static void advise_on_places(struct plan *plan, const char *name)
{
    const char *places = env_get(plan->facts.job->env, name);
    char list[128];

    if (!places || strpbrk(places, "(abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ") ||
        text_of(places).length == 0)
        return;
    if (places_leave(places, &plan->cpus))
        note_advice(&plan->notes, "%s='%.60s' names CPUs outside the mask, which is %s", name,
                    places, idset_format(&plan->cpus, list, sizeof list));
    else if (plan->facts.job->ranks > 1)
        note_advice(&plan->notes, "%s='%.60s' puts the threads of every rank on the same CPUs",
                    name, places);
}

static void advise_on_processes(struct plan *plan)
{
    for (unsigned row = 0; plan->gpus_per_row > 0 && row < plan->row_count; row++) {
        const struct gpu *gpu = plan_gpu(plan, row, 0);
        bool counts = gpu->vendor != VENDOR_NVIDIA || plan->facts.machine->mps;

        if (plan->rows[row].slot == 0 && counts && gpu->max_processes > 0 &&
            plan->rows[row].sharers > gpu->max_processes)
            note_advice(&plan->notes,
                        "a GPU has %u ranks, but its driver runs only %u processes at once",
                        plan->rows[row].sharers, gpu->max_processes);
    }
}

void plan_advise(struct plan *plan)
{
    advise_on_threads(plan);
    advise_on_places(plan, "OMP_PLACES");
    advise_on_places(plan, "GOMP_CPU_AFFINITY");
    advise_on_processes(plan);
}
