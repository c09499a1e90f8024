#include "view_usage.h"

#include "view_canvas.h"

static void usage_start_cores(struct usage *usage)
{
    const struct topology *topology = &usage->plan->facts.machine->topology;

    for (unsigned core = 0; core < topology->count.cores; core++) {
        const uint16_t *os_cpus = &topology->os_cpus[topology->cores[core].first_thread];

        usage->core_owners[core] = OWNER_OUTSIDE;
        for (unsigned thread = 0; thread < topology->cores[core].threads; thread++) {
            usage->cpu_cores[os_cpus[thread]] = (uint16_t)(core + 1);
            if (idset_has(&usage->plan->cpus, os_cpus[thread]))
                usage->core_owners[core] = OWNER_NONE;
        }
    }
}

static void usage_add_cores(struct usage *usage, const struct placement *placement)
{
    /* Keeps the time linear when every rank has every CPU. */
    if (idset_includes(&usage->shared_cpus, &placement->cpus))
        return;
    IDSET_FOREACH (os_cpu, &placement->cpus) {
        if (usage->cpu_cores[os_cpu] == 0)
            continue;
        int *owner = &usage->core_owners[usage->cpu_cores[os_cpu] - 1];

        if (*owner == OWNER_NONE || *owner == OWNER_OUTSIDE) {
            *owner = (int)placement->rank;
        } else if (*owner != (int)placement->rank) {
            *owner = OWNER_SEVERAL;
            idset_add(&usage->shared_cpus, os_cpu);
        }
    }
}

static void usage_add_gpus(struct usage *usage, struct spelt_row *spelt)
{
    const struct plan *plan = usage->plan;
    const struct placement *placement = &spelt->placement;
    struct share *shares = &usage->shares[placement->row * plan->gpus_per_row];

    spelt->shares = shares;
    for (unsigned nth = 0; nth < plan->gpus_per_row; nth++) {
        struct share *share = &shares[nth];
        struct gpu_usage *gpu =
            &usage->gpus[plan_gpu(plan, placement->row, nth) - plan->facts.machine->gpus];
        struct idset cus;

        *share = (struct share){.rank = (int)placement->rank, .percent = placement->mps_percent};
        if (placement_cu_mask(placement, nth, &cus)) {
            share->cus = idset_count(&cus);
            idset_unite(&gpu->masked_cus, &cus);
            gpu->masked_ranks++;
            spelt->mask = cus;
        }
        if (gpu->ranks++ == 0)
            gpu->first = share;
        else
            gpu->last->next = share;
        gpu->last = share;
    }
}

bool usage_start(struct usage *usage, const struct plan *plan, struct error *err)
{
    const struct machine *machine = plan->facts.machine;

    /* One more of each, since there may be no GPU and calloc(0) may be NULL. */
    *usage = (struct usage){
        .plan = plan,
        .core_owners = calloc(machine->topology.count.cores + 1, sizeof *usage->core_owners),
        .gpus = calloc(machine->gpu_count + 1, sizeof *usage->gpus),
        .shares = calloc(plan->row_count * plan->gpus_per_row + 1, sizeof *usage->shares),
    };
    if (!usage->core_owners || !usage->gpus || !usage->shares)
        return fail_memory(err);
    usage_start_cores(usage);
    for (unsigned i = 0; i < plan->pool.gpus.count; i++)
        usage->gpus[plan->pool.gpus.at[i]].in_pool = true;
    return true;
}

bool usage_add(struct usage *usage, unsigned row, struct spelt_row *spelt, struct error *err)
{
    if (!placement_make(&spelt->placement, usage->plan, row, err))
        return false;
    usage_add_cores(usage, &spelt->placement);
    usage_add_gpus(usage, spelt);
    return true;
}

void spelt_row_free(struct spelt_row *spelt)
{
    placement_free(&spelt->placement);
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
