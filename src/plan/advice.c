/* Settings that will undo a plan. */
#include "plan/plan.h"

#include "base/env.h"
#include "plan/binding.h"

#include <string.h>

/* The CPUs that a row has in the pool. */
static struct idset row_cpus(const struct plan *plan, const struct row *row)
{
    struct idset cpus = row->core_count ? (struct idset){0} : plan->cpus;

    for (unsigned i = 0; i < row->core_count; i++)
        topology_add_cpus(&plan->facts.machine->topology,
                          (struct core_span){plan->row_cores[row->first_core + i], 1}, &cpus);
    idset_intersect(&cpus, &plan->cpus);
    return cpus;
}

static void advise_on_threads(struct plan *plan)
{
    const unsigned threads = binding_omp_threads(plan->facts.job);
    const struct row *poorest = &plan->rows[plan->own_row];
    struct core_pool pool;

    for (unsigned row = 0; plan->whole_node && row < plan->row_count; row++)
        if (plan->rows[row].core_count < poorest->core_count)
            poorest = &plan->rows[row];
    const struct idset cpus = row_cpus(plan, poorest);
    core_pool_make(&pool, &plan->facts.machine->topology, &cpus);
    if (threads > pool.count && pool.count > 0)
        note_advice(&plan->notes,
                    "OMP_NUM_THREADS=%u is more than the %u core%s (%u CPUs) of a rank", threads,
                    pool.count, pool.count == 1 ? "" : "s", idset_count(&cpus));
    core_pool_make(&pool, pool.topology, &plan->cpus);
    if (plan->whole_node && poorest->core_count > 0 && plan->row_count > pool.count)
        note_advice(&plan->notes, "%u ranks share %u core%s", plan->row_count, pool.count,
                    pool.count == 1 ? "" : "s");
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
