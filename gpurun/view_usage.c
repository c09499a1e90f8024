#include "view_usage.h"

#include "plan/placement.h"
#include "view_canvas.h"

struct cpu_census {
    uint16_t core_of[IDSET_LIMIT];
    struct idset shared; /* CPUs of cores known to have several ranks */
};

static void usage_start_cores(struct usage *usage, struct cpu_census *census)
{
    const struct topology *topology = &usage->plan->facts.machine->topology;

    for (unsigned core = 0; core < topology->count.cores; core++) {
        const uint16_t *os_cpus = &topology->os_cpus[topology->cores[core].first_thread];

        usage->core_owners[core] = OWNER_OUTSIDE;
        for (unsigned thread = 0; thread < topology->cores[core].threads; thread++) {
            census->core_of[os_cpus[thread]] = (uint16_t)(core + 1);
            if (idset_has(&usage->plan->cpus, os_cpus[thread]))
                usage->core_owners[core] = OWNER_NONE;
        }
    }
}

static void usage_add_cores(struct usage *usage, struct cpu_census *census,
                            const struct placement *placement)
{
    /* Keeps the time linear when every rank has every CPU. */
    if (idset_includes(&census->shared, &placement->cpus))
        return;
    IDSET_FOREACH (os_cpu, &placement->cpus) {
        if (census->core_of[os_cpu] == 0)
            continue;
        int *owner = &usage->core_owners[census->core_of[os_cpu] - 1];

        if (*owner == OWNER_NONE || *owner == OWNER_OUTSIDE) {
            *owner = (int)placement->rank;
        } else if (*owner != (int)placement->rank) {
            *owner = OWNER_SEVERAL;
            idset_add(&census->shared, os_cpu);
        }
    }
}

static void usage_add_gpus(struct usage *usage, const struct placement *placement)
{
    const struct plan *plan = usage->plan;

    for (unsigned nth = 0; nth < plan->gpus_per_row; nth++) {
        struct share *share = &usage->shares[placement->row * plan->gpus_per_row + nth];
        struct gpu_usage *gpu =
            &usage->gpus[plan_gpu(plan, placement->row, nth) - plan->facts.machine->gpus];
        struct idset cus;

        *share = (struct share){.rank = (int)placement->rank, .percent = placement->mps_percent};
        if (placement_cu_mask(placement, nth, &cus)) {
            share->cus = idset_count(&cus);
            idset_unite(&gpu->masked_cus, &cus);
            gpu->masked_ranks++;
        }
        if (gpu->ranks++ == 0)
            gpu->first = share;
        else
            gpu->last->next = share;
        gpu->last = share;
    }
}

bool usage_make(struct usage *usage, const struct plan *plan, struct error *err)
{
    const struct machine *machine = plan->facts.machine;
    struct cpu_census census = {0};

    /* One more of each, since there may be no GPU and calloc(0) may be NULL. */
    *usage = (struct usage){
        .plan = plan,
        .core_owners = calloc(machine->topology.count.cores + 1, sizeof *usage->core_owners),
        .gpus = calloc(machine->gpu_count + 1, sizeof *usage->gpus),
        .shares = calloc(plan->row_count * plan->gpus_per_row + 1, sizeof *usage->shares),
    };
    if (!usage->core_owners || !usage->gpus || !usage->shares)
        return fail_memory(err);
    usage_start_cores(usage, &census);
    for (unsigned i = 0; i < plan->pool.gpus.count; i++)
        usage->gpus[plan->pool.gpus.at[i]].in_pool = true;
    for (unsigned row = 0; row < plan->row_count; row++) {
        AUTO(placement) placement = {0};

        if (!placement_make(&placement, plan, row, err))
            return false;
        usage_add_cores(usage, &census, &placement);
        usage_add_gpus(usage, &placement);
    }
    return true;
}

void usage_free(struct usage *usage)
{
    free(usage->core_owners);
    free(usage->gpus);
    free(usage->shares);
    *usage = (struct usage){0};
}

unsigned usage_idle_cus(const struct usage *usage, unsigned gpu)
{
    const struct gpu_usage *used = &usage->gpus[gpu];
    unsigned cus = usage->plan->facts.machine->gpus[gpu].cus;

    if (used->ranks == 0 || used->masked_ranks < used->ranks)
        return 0;
    return cus - MIN(cus, idset_count(&used->masked_cus));
}
