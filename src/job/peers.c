/* Who else has this rank's list of GPUs, and what is known of the node's other ranks. */
#include "job/steps.h"

/* What one of a scheduler's sockets may be, from the widest to the narrowest. */
enum part { PART_SOCKET, PART_NUMA, PART_WIRED, PART_COUNT };

/* The GPUs of the pool's vendor, hidden or not. */
static unsigned count_node_gpus(const struct job *job)
{
    const struct machine *machine = job->facts->machine;

    return gpu_list_of_vendor(machine, job->pool.vendor).count +
           machine->hidden_gpus[job->pool.vendor];
}

/* A device cgroup hides a GPU from the driver's files, but not from the PCI bus. */
static void list_pci_gpus(const struct job *job, struct node_gpus *node)
{
    const struct machine *machine = job->facts->machine;
    const struct pci_device *first = machine->topology.pci_devices;
    const struct pci_device *end = first + machine->topology.count.pci_devices;
    unsigned devices = 0;

    for (const struct pci_device *device = first; device < end; device++)
        devices += vendor_owns(job->pool.vendor, device);
    unsigned partitions = howmany(count_node_gpus(job), MAX(devices, 1));
    for (const struct pci_device *device = first; device < end; device++) {
        if (!vendor_owns(job->pool.vendor, device) || devices * partitions > MAX_GPUS)
            continue;
        for (unsigned at = 0; at < machine->gpu_count; at++)
            if (pci_compare(machine->gpus[at].pci, device->address) == 0 &&
                machine->gpus[at].partition < partitions)
                node->place_of[at] = (uint16_t)(node->count + machine->gpus[at].partition);
        for (unsigned partition = 0; partition < partitions; partition++)
            node->near[node->count++] = device->near;
    }
}

static void list_node_gpus(const struct job *job, struct node_gpus *node)
{
    const struct machine *machine = job->facts->machine;
    const bool some_hidden = machine->hidden_gpus[job->pool.vendor] > 0;

    for (unsigned at = 0; at < machine->gpu_count; at++) {
        node->place_of[at] = NOWHERE;
        if (!some_hidden && machine->gpus[at].vendor == job->pool.vendor) {
            node->place_of[at] = (uint16_t)node->count;
            node->near[node->count++] = machine->gpus[at].near;
        }
    }
    if (some_hidden)
        list_pci_gpus(job, node);
}

static bool find_mapped(const struct launch *launch, struct peers *peers)
{
    unsigned ranks_on[MAX_GPUS] = {0};

    for (unsigned rank = 0; rank < launch->ranks; rank++) {
        const struct mapped_gpus gpus = launch->gpu_map[rank];

        if (gpus.count != 1 || gpus.first >= MIN(launch->job_gpus, MAX_GPUS))
            return false;
        if (rank == launch->rank)
            peers->rank = ranks_on[gpus.first];
        ranks_on[gpus.first]++;
        peers->most_per_list = MAX(peers->most_per_list, ranks_on[gpus.first]);
    }
    peers->ranks = ranks_on[launch->gpu_map[launch->rank].first];
    return true;
}

static struct core_span socket_span(const struct topology *topology, unsigned core)
{
    struct core_span span = {0};

    for (unsigned other = topology->count.cores; other-- > 0;)
        if (topology->cores[other].socket == topology->cores[core].socket)
            span = (struct core_span){(uint16_t)other, (uint16_t)(span.count + 1)};
    return span;
}

static struct core_span part_around_span(const struct topology *topology, struct core_span near,
                                         enum part part)
{
    if (near.count == 0 || part == PART_WIRED)
        return near;
    return part == PART_NUMA ? topology_numa_span(topology, near)
                             : socket_span(topology, near.first);
}

static struct core_span part_around(const struct job *job, unsigned at, enum part part)
{
    return part_around_span(&job->facts->machine->topology, gpu_pool_near(job, at), part);
}

/* The CPUs of that part of the node, if it can be the socket whose GPUs this rank was given: its
 * GPUs are those of the list, but for any that the job lacks. */
static bool find_socket(const struct job *job, enum part part, struct idset *cpus)
{
    const struct node_gpus *node = &job->problem.others.gpus;
    const struct core_span span = part_around(job, job->pool.gpus.at[0], part);
    const unsigned lacking = node->count - MIN(node->count, job->facts->launch.job_gpus);
    unsigned gpus = 0;

    for (unsigned place = 0; place < node->count; place++)
        gpus += span_has(span, node->near[place].first);
    topology_add_cpus(&job->facts->machine->topology, span, cpus);
    /* A part that leaves no room for the job's other GPUs is wider than the socket. */
    return gpus >= job->pool.listed && gpus - job->pool.listed <= lacking;
}

/* How many ranks have a CPU in the part around each of this rank's GPUs. */
static unsigned count_close_to_all(const struct job *job, enum part part)
{
    const struct launch *launch = &job->facts->launch;
    unsigned count = 0;

    for (unsigned rank = 0; rank < launch->ranks; rank++) {
        const struct idset mask = launch_rank_cpus(launch, rank);
        bool close = true;

        for (unsigned i = 0; close && i < job->pool.gpus.count; i++) {
            struct idset near = {0};

            topology_add_cpus(&job->facts->machine->topology,
                              part_around(job, job->pool.gpus.at[i], part), &near);
            close = idset_overlaps(&near, &mask);
        }
        count += close;
    }
    return count;
}

/* Slurm gives the job's first GPU to the ranks that are near none. There are such ranks if the
 * others lie in more sockets than the job has other GPUs. `served` has the CPUs of this one. */
static bool has_far_ranks(const struct job *job, enum part socket, struct idset served)
{
    const struct launch *launch = &job->facts->launch;
    const struct topology *topology = &job->facts->machine->topology;
    const struct node_gpus *node = &job->problem.others.gpus;
    unsigned gpus = job->pool.listed;

    for (unsigned rank = 0; rank < launch->mask_count; rank++) {
        const struct idset mask = launch_rank_cpus(launch, rank);

        for (unsigned place = 0; !idset_overlaps(&mask, &served); place++) {
            struct idset cpus = {0};

            if (place == node->count)
                return true;
            topology_add_cpus(topology, part_around_span(topology, node->near[place], socket),
                              &cpus);
            if (idset_overlaps(&mask, &cpus)) {
                idset_unite(&served, &cpus);
                gpus++;
            }
        }
    }
    return gpus > launch->job_gpus;
}

static bool find_closest_in(const struct job *job, enum part socket, struct peers *peers)
{
    const struct launch *launch = &job->facts->launch;
    struct idset near = {0};

    peers->ranks = 0;
    if (!find_socket(job, socket, &near))
        return false;
    for (unsigned rank = 0; rank < launch->mask_count; rank++) {
        struct idset mask = launch_rank_cpus(launch, rank);
        bool inside = idset_includes(&near, &mask);

        if (!inside && (rank == launch->rank || idset_overlaps(&mask, &near)))
            return false;
        if (rank == launch->rank)
            peers->rank = peers->ranks;
        peers->ranks += inside;
    }
    /* Were the sockets narrower, only the ranks that lie across them would have this list. */
    for (enum part part = 0; part < PART_COUNT; part++) {
        unsigned across = count_close_to_all(job, part);

        if (across > 0 && across < peers->ranks)
            return false;
    }
    peers->first_has_others = has_far_ranks(job, socket, near);
    return peers->ranks > 0;
}

/* The widest part of the node that fits all that is known is taken for the socket. */
static bool find_closest(const struct job *job, struct peers *peers)
{
    for (enum part socket = 0; socket < PART_COUNT; socket++)
        if (find_closest_in(job, socket, peers))
            return true;
    return false;
}

/* Up to 23.02, Slurm gives out GPUs of their own in the order of the ranks. Whether no such choice
 * among the node's GPUs would leave each rank near its first. */
static bool must_be_misplaced(const struct job *job)
{
    const struct launch *launch = &job->facts->launch;
    const struct topology *topology = &job->facts->machine->topology;
    const struct node_gpus *node = &job->problem.others.gpus;
    unsigned rank = 0;

    for (unsigned place = 0; place < node->count && rank < launch->mask_count; place++) {
        const struct idset mask = launch_rank_cpus(launch, rank);

        rank += topology_is_near(topology, node->near[place], &mask);
    }
    return rank < launch->mask_count;
}

/* Whether every rank has all the job's GPUs. Ranks that do have them all agree. A binding that
 * cannot have given this rank all of them is an outer step's. */
static bool scheduler_gave_all(const struct job *job)
{
    const struct launch *launch = &job->facts->launch;
    unsigned with_all = 0;

    if (job->pool.listed < launch->job_gpus)
        return false;
    if (launch->job_gpus == 1)
        return true;
    /* A rank that lies across the sockets is closest to every GPU, though its neighbours are not.
     */
    for (enum part part = PART_COUNT; launch->lists == LISTS_CLOSEST && !with_all && part-- > 0;)
        with_all = count_close_to_all(job, part);
    for (unsigned rank = 0; launch->lists == LISTS_MAPPED && rank < launch->ranks; rank++)
        with_all += launch->gpu_map[rank].count >= launch->job_gpus;
    return with_all == 0 || with_all == launch->ranks;
}

static struct peers find_scheduled(struct job *job)
{
    const struct launch *launch = &job->facts->launch;
    const unsigned listed = job->pool.listed;
    const bool may_be_own = (uint64_t)listed * launch->ranks <= launch->job_gpus;
    struct peers peers = {.keep_list =
                              launch->lists != LISTS_CLOSEST && launch->lists != LISTS_UNSTATED};
    const struct peers unknown = {
        .rank = launch->rank,
        .keep_list = peers.keep_list || may_be_own ||
                     (launch->lists == LISTS_CLOSEST && launch->ranks <= launch->job_gpus),
        .crowded = launch->ranks > launch->job_gpus};
    bool known = false;

    if (launch->lists == LISTS_PRIVATE) {
        peers.ranks = peers.most_per_list = 1;
        known = may_be_own;
    } else if (launch->lists == LISTS_MAPPED) {
        known = listed == 1 && find_mapped(launch, &peers);
    } else if (launch->lists == LISTS_CLOSEST) {
        known = find_closest(job, &peers);
        peers.keep_list = peers.ranks == 1;
    }
    if (known)
        note_reason(&job->notes, "%s assigned the GPUs (%s), and %u rank%s this list",
                    launch->launcher, launch->gpu_rule, peers.ranks,
                    peers.ranks == 1 ? " has" : "s have");
    else
        note_reason(&job->notes,
                    "no CUs are split: this rank sees %u of the step's %u GPUs, and %s (%s) does "
                    "not say which ranks share them",
                    listed, launch->job_gpus, launch->launcher, launch->gpu_rule);
    return known ? peers : unknown;
}

static struct peers find_peers(struct job *job)
{
    const struct launch *launch = &job->facts->launch;
    /* Of a part that may not run gpurun, it is not known whether it uses a GPU. */
    const struct peers all = {true, launch->rank,
                              job->parts == PARTS_FIXED ? RANKS_UNKNOWN : launch->ranks,
                              .keep_list = gpu_pool_is_kept(job)};
    const unsigned listed = job->pool.listed;

    if (launch->outer.placed)
        return (struct peers){.ranks = 1, .keep_list = true};
    if (launch->ranks == RANKS_UNKNOWN)
        note_reason(&job->notes,
                    "%s does not say how many ranks this node has: GPUs are taken in turn, and no "
                    "CUs are split",
                    launch->launcher);
    if (launch->ranks == RANKS_UNKNOWN || launch->lists == LISTS_COMMON ||
        job->pool.gpus.count == 0)
        return all;
    list_node_gpus(job, &job->problem.others.gpus);
    if (launch->lists >= LISTS_UNSTATED)
        return scheduler_gave_all(job) ? all : find_scheduled(job);

    /* Lists of several GPUs that are each rank's own would have to fit into the node. */
    unsigned total = count_node_gpus(job);
    bool may_be_own = (uint64_t)listed * launch->ranks <= total;

    if (listed == total || (launch->lists == LISTS_DISJOINT && listed > 1 && !may_be_own))
        return all;
    note_reason(&job->notes,
                "no CUs are split: this rank sees %u of the node's %u GPUs, and %s or a wrapper "
                "may have given the other ranks others",
                listed, total, launch->launcher);
    /* With a GPU for each rank in it, ranks end up apart whether they have one list or not. */
    return (struct peers){.rank = launch->rank,
                          .keep_list = may_be_own,
                          .most_per_list = !may_be_own && launch->ranks <= listed,
                          .crowded = launch->ranks > total};
}

void peers_find(struct job *job)
{
    const struct launch *launch = &job->facts->launch;
    struct other_ranks *others = &job->problem.others;

    job->peers = find_peers(job);
    others->exist = !job->peers.are_all || job->peers.ranks == RANKS_UNKNOWN;
    others->own_rank = launch->rank;
    others->ranks = job->peers.are_all ? job->peers.ranks : launch->ranks;
    others->are_misplaced =
        launch->lists == LISTS_PRIVATE && !launch->may_assign_closest && must_be_misplaced(job);
    others->most_per_set = job->pool.anonymous ? 0 : job->peers.most_per_list;
    others->use_all_gpus = launch->job_gpus >= others->gpus.count;
    /* The scheduler knew all the ranks' GPUs when it chose their masks. */
    others->are_placed =
        launch->lists >= LISTS_UNSTATED && !idset_equal(&launch->own_cpus, &launch->job_cpus);
}
