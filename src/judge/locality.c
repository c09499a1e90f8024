/* Threads and pages that are in another NUMA node than the rank's GPU. */
#include "judge/rules.h"

/* A rank with less has not yet allocated its data. */
enum { LEAST_BYTES = 32 << 20 };

/* The NUMA nodes of a rank's GPUs, and their CPUs. */
struct home {
    struct idset nodes, cpus;
};

/* False if the rank has no GPU, or one that is equally near to all cores. */
static bool home_find(struct home *home, const struct machine *machine,
                      const struct rank_evidence *rank)
{
    const struct topology *topology = &machine->topology;

    *home = (struct home){0};
    IDSET_FOREACH (at, &rank->gpus) {
        if (machine->gpus[at].near.count == 0)
            return false;
        const struct core_span span = topology_numa_span(topology, machine->gpus[at].near);

        topology_add_nodes(topology, span, &home->nodes);
        topology_add_cpus(topology, span, &home->cpus);
    }
    return idset_count(&home->cpus) > 0 && idset_count(&home->cpus) < topology->count.cpus;
}

static unsigned count_common(const struct idset *a, const struct idset *b)
{
    struct idset common = *a;

    idset_intersect(&common, b);
    return idset_count(&common);
}

/* Threads whose mask reaches both into the home and out of it are where they were seen. */
static struct idset threads_locate(const struct thread_evidence *threads, const struct home *home)
{
    bool straddles =
        idset_overlaps(&threads->cpus, &home->cpus) && !idset_includes(&home->cpus, &threads->cpus);

    return straddles && idset_has(&threads->cpus, threads->last_cpu) ? *IDSET_OF(threads->last_cpu)
                                                                     : threads->cpus;
}

static struct idset rank_locate(const struct rank_evidence *rank, const struct home *home)
{
    struct idset cpus = {0};

    for (unsigned i = 0; i < rank->thread_count; i++) {
        const struct idset place = threads_locate(&rank->threads[i], home);

        idset_unite(&cpus, &place);
    }
    return cpus;
}

/* How many of the cores have a CPU in the set, and the NUMA nodes of those cores. */
static unsigned cores_count(const struct topology *topology, const struct idset *cpus,
                            struct idset *nodes)
{
    unsigned count = 0;

    for (unsigned core = 0; core < topology->count.cores; core++)
        if (topology_count_threads(topology, core, cpus) > 0) {
            count++;
            if (nodes)
                idset_add(nodes, topology->numas[topology->cores[core].numa].os_node);
        }
    return count;
}

/* The CPUs that ranks hold in the NUMA nodes of their own GPUs. */
static struct idset find_rightly_held(const struct evidence *evidence)
{
    struct idset held = {0};
    struct home home;

    for (unsigned i = 0; i < evidence->rank_count; i++)
        if (home_find(&home, evidence->machine, &evidence->ranks[i])) {
            struct idset cpus = rank_locate(&evidence->ranks[i], &home);

            idset_intersect(&cpus, &home.cpus);
            idset_unite(&held, &cpus);
        }
    return held;
}

/* Whether most of the rank's threads are away, although its home has room for them. */
static bool rank_is_far(const struct topology *topology, const struct rank_evidence *rank,
                        const struct home *home, const struct idset *rightly_held,
                        struct idset *far_cpus)
{
    struct idset held = home->cpus;
    unsigned all = 0, far = 0;

    for (unsigned i = 0; i < rank->thread_count; i++) {
        const struct idset place = threads_locate(&rank->threads[i], home);

        all += rank->threads[i].count;
        if (!idset_overlaps(&place, &home->cpus)) {
            far += rank->threads[i].count;
            idset_unite(far_cpus, &place);
        }
    }
    if (2 * far <= all)
        return false;
    idset_intersect(&held, rightly_held);
    const unsigned near = cores_count(topology, &home->cpus, NULL);

    return near - cores_count(topology, &held, NULL) >=
           MIN(cores_count(topology, far_cpus, NULL), howmany(near, 2));
}

void rule_far_gpu(const struct evidence *evidence, struct findings *findings)
{
    const struct machine *machine = evidence->machine;
    const struct idset held = find_rightly_held(evidence);

    for (unsigned i = 0; i < evidence->rank_count; i++) {
        const struct rank_evidence *rank = &evidence->ranks[i];
        struct idset cpus = {0}, nodes = {0};
        struct home home;

        if (!home_find(&home, machine, rank) ||
            !rank_is_far(&machine->topology, rank, &home, &held, &cpus))
            continue;
        cores_count(&machine->topology, &cpus, &nodes);
        findings_add(findings, FINDING_FAR_GPU, IDSET_OF(i),
                     "ask for cores at the GPU, " CURE_PLACE,
                     "it runs on %s in %s, but has %s in %s", NAMED("CPU", &cpus),
                     NAMED("NUMA node", &nodes), NAMED_GPUS(machine, &rank->gpus),
                     NAMED("NUMA node", &home.nodes));
    }
}

/* The nodes, and for each that has no memory those from which the kernel takes it instead. */
static struct idset nodes_with_fallbacks(const struct topology *topology, const struct idset *nodes)
{
    struct idset all = *nodes;

    for (unsigned from = 0; from < topology->count.numas; from++) {
        unsigned least = UINT_MAX;

        if (!idset_has(nodes, topology->numas[from].os_node) || topology->numas[from].has_memory)
            continue;
        for (unsigned to = 0; to < topology->count.numas; to++)
            if (topology->numas[to].has_memory)
                least = MIN(least, topology_distance(topology, from, to));
        for (unsigned to = 0; to < topology->count.numas; to++)
            if (topology_distance(topology, from, to) == least)
                idset_add(&all, topology->numas[to].os_node);
    }
    return all;
}

/* Adds the nodes without cores, such as HBM, to which no cores are nearer than those of the set. */
static void nodes_add_attached(const struct topology *topology, struct idset *nodes)
{
    const unsigned with_cores = topology->cores[topology->count.cores - 1].numa + 1U;

    for (unsigned to = with_cores; to < topology->count.numas; to++) {
        unsigned ours = UINT_MAX, any = UINT_MAX;

        for (unsigned from = 0; from < with_cores; from++) {
            any = MIN(any, topology_distance(topology, from, to));
            if (idset_has(nodes, topology->numas[from].os_node))
                ours = MIN(ours, topology_distance(topology, from, to));
        }
        if (ours == any)
            idset_add(nodes, topology->numas[to].os_node);
    }
}

static void judge_pages(const struct evidence *evidence, unsigned at, const struct home *home,
                        const struct idset *good_nodes, struct findings *findings)
{
    static const char cure[] = "drop any other memory policy, and run: gpurun -m PROGRAM";
    const struct topology *topology = &evidence->machine->topology;
    const struct rank_evidence *rank = &evidence->ranks[at];
    struct idset far_nodes = {0};
    uint64_t all = 0, far = 0;

    for (unsigned numa = 0; rank->numa_bytes && numa < topology->count.numas; numa++) {
        all += rank->numa_bytes[numa];
        if (rank->numa_bytes[numa] > 0 && !idset_has(good_nodes, topology->numas[numa].os_node)) {
            far += rank->numa_bytes[numa];
            idset_add(&far_nodes, topology->numas[numa].os_node);
        }
    }
    if (all >= LEAST_BYTES && 2 * far > all)
        findings_add(findings, FINDING_FAR_MEMORY, IDSET_OF(at), cure,
                     "%u of its %u MiB are in %s, but it has %s in %s", (unsigned)(far >> 20),
                     (unsigned)(all >> 20), NAMED("NUMA node", &far_nodes),
                     NAMED_GPUS(evidence->machine, &rank->gpus), NAMED("NUMA node", &home->nodes));
    else if (2 * count_common(&rank->policy_nodes, good_nodes) < idset_count(&rank->policy_nodes))
        findings_add(findings, FINDING_FAR_MEMORY, IDSET_OF(at), cure,
                     "its memory policy names %s, but it has %s in %s",
                     NAMED("NUMA node", &rank->policy_nodes),
                     NAMED_GPUS(evidence->machine, &rank->gpus), NAMED("NUMA node", &home->nodes));
}

void rule_far_memory(const struct evidence *evidence, struct findings *findings)
{
    const struct topology *topology = &evidence->machine->topology;
    const struct idset held = find_rightly_held(evidence);

    for (unsigned i = 0; i < evidence->rank_count; i++) {
        const struct rank_evidence *rank = &evidence->ranks[i];
        struct idset far_cpus = {0};
        struct home home;

        if (!home_find(&home, evidence->machine, rank))
            continue;
        struct idset nodes = home.nodes;
        const struct idset cpus = rank_locate(rank, &home);

        /* Threads that have to be away are right to keep their pages with them. */
        if (!rank_is_far(topology, rank, &home, &held, &far_cpus) &&
            idset_count(&cpus) < topology->count.cpus)
            cores_count(topology, &cpus, &nodes);
        nodes_add_attached(topology, &nodes);
        nodes = nodes_with_fallbacks(topology, &nodes);
        judge_pages(evidence, i, &home, &nodes, findings);
    }
}
