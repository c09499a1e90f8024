#include "view/view.h"

static void usage_start_cores(struct usage *usage)
{
    const struct topology *topology = &usage->machine->topology;

    for (unsigned core = 0; core < topology->count.cores; core++) {
        const uint16_t *os_cpus = &topology->os_cpus[topology->cores[core].first_thread];

        usage->core_owners[core] = OWNER_OUTSIDE;
        for (unsigned thread = 0; thread < topology->cores[core].threads; thread++) {
            usage->cpu_cores[os_cpus[thread]] = (uint16_t)(core + 1);
            if (idset_has(usage->cpus, os_cpus[thread]))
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

bool usage_start(struct usage *usage, const struct machine *machine, const struct gpu_list *pool,
                 const struct idset *cpus, struct error *err)
{
    *usage = (struct usage){
        machine,
        pool,
        cpus,
        .core_owners = calloc(machine->topology.count.cores, sizeof *usage->core_owners),
        .gpus = calloc(machine->gpu_count + 1, sizeof *usage->gpus), /* calloc(0) may be NULL */
        .cpu_cores = calloc(IDSET_LIMIT, sizeof *usage->cpu_cores),
    };
    if (!usage->core_owners || !usage->gpus || !usage->cpu_cores)
        return fail_memory(err);
    usage_start_cores(usage);
    for (unsigned i = 0; i < pool->count; i++)
        usage->gpus[pool->at[i]].in_pool = true;
    return true;
}

bool usage_add(struct usage *usage, const struct placement *placement, struct error *err)
{
    usage->last_rank = MAX(usage->last_rank, placement->rank);
    usage_add_cores(usage, placement);
    for (unsigned nth = 0; nth < placement->gpus.count; nth++) {
        struct gpu_usage *gpu = &usage->gpus[placement->gpus.at[nth]];
        const struct idset *mask = placement_cu_mask(placement, nth);
        struct share *share = malloc(sizeof *share);

        if (!share)
            return fail_memory(err);
        *share = (struct share){(int)placement->rank, mask ? idset_count(mask) : 0,
                                placement->mps_percent, NULL};
        if (mask) {
            idset_unite(&gpu->masked_cus, mask);
            gpu->masked_ranks++;
        }
        *(gpu->ranks++ ? &gpu->last->next : &gpu->first) = share;
        gpu->last = share;
    }
    return true;
}

void usage_free(struct usage *usage)
{
    for (unsigned at = 0; usage->gpus && at < usage->machine->gpu_count; at++)
        for (struct share *share = usage->gpus[at].first, *next; share; share = next) {
            next = share->next;
            free(share);
        }
    free(usage->core_owners);
    free(usage->gpus);
    free(usage->cpu_cores);
}

unsigned usage_idle_cus(const struct usage *usage, unsigned gpu)
{
    const struct gpu_usage *used = &usage->gpus[gpu];
    unsigned cus = usage->machine->gpus[gpu].cus;

    if (used->ranks == 0 || used->masked_ranks < used->ranks)
        return 0;
    return cus - MIN(cus, idset_count(&used->masked_cus));
}
