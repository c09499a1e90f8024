#include "plan/dealt.h"

#include "job/slurm.h"
#include "plan/pool.h"

enum { NOWHERE = UINT16_MAX };

/* Every GPU of the node, hidden or not, in an order that all ranks agree on. */
struct node_gpus {
    unsigned count;
    struct core_span near[MAX_GPUS];
    uint16_t place_of[MAX_GPUS]; /* by place in the machine */
};

static unsigned count_node_gpus(const struct plan *plan)
{
    const struct machine *machine = plan->facts.machine;

    return gpu_list_of_vendor(machine, plan->pool.vendor).count +
           machine->hidden_gpus[plan->pool.vendor];
}

/* A device cgroup hides a GPU from the driver's files, but not from the PCI bus. */
static void list_pci_gpus(const struct plan *plan, struct node_gpus *node)
{
    const struct machine *machine = plan->facts.machine;
    const struct pci_device *first = machine->topology.pci_devices;
    const struct pci_device *end = first + machine->topology.count.pci_devices;
    unsigned devices = 0;

    for (const struct pci_device *device = first; device < end; device++)
        devices += vendor_owns(plan->pool.vendor, device);
    unsigned partitions = howmany(count_node_gpus(plan), MAX(devices, 1));
    for (const struct pci_device *device = first; device < end; device++) {
        if (!vendor_owns(plan->pool.vendor, device) || devices * partitions > MAX_GPUS)
            continue;
        for (unsigned at = 0; at < machine->gpu_count; at++)
            if (pci_compare(machine->gpus[at].pci, device->address) == 0 &&
                machine->gpus[at].partition < partitions)
                node->place_of[at] = (uint16_t)(node->count + machine->gpus[at].partition);
        for (unsigned partition = 0; partition < partitions; partition++)
            node->near[node->count++] = device->near;
    }
}

static struct node_gpus list_node_gpus(const struct plan *plan)
{
    const struct machine *machine = plan->facts.machine;
    struct node_gpus node = {0};

    for (unsigned at = 0; at < machine->gpu_count; at++)
        node.place_of[at] = NOWHERE;
    if (machine->hidden_gpus[plan->pool.vendor] > 0) {
        list_pci_gpus(plan, &node);
        return node;
    }
    for (unsigned at = 0; at < machine->gpu_count; at++)
        if (machine->gpus[at].vendor == plan->pool.vendor) {
            node.place_of[at] = (uint16_t)node.count;
            node.near[node.count++] = machine->gpus[at].near;
        }
    return node;
}

/* The one GPU that an item of map_gpu or mask_gpu names, or MAX_GPUS. */
static unsigned mapped_gpu(struct text item, bool is_mask)
{
    struct idset mask;
    unsigned gpu = MAX_GPUS;

    if (!is_mask)
        return text_to_unsigned(item, &gpu) ? gpu : MAX_GPUS;
    return idset_parse_hex(item, &mask) && idset_count(&mask) == 1 ? idset_next(&mask, 0) : gpu;
}

static bool circle_from_map(const struct job *job, struct text map, bool is_mask,
                            struct circle *circle)
{
    struct slurm_list items = {.whole = map};
    unsigned ranks_on[MAX_GPUS] = {0}, own = 0;

    for (unsigned rank = 0; rank < job->ranks; rank++) {
        unsigned gpu = mapped_gpu(slurm_list_next(&items), is_mask);

        if (gpu >= MIN(job->step.gpus, MAX_GPUS))
            return false;
        if (rank == job->rank) {
            own = gpu;
            circle->rank = ranks_on[gpu];
        }
        ranks_on[gpu]++;
        circle->densest = MAX(circle->densest, ranks_on[gpu]);
    }
    circle->ranks = ranks_on[own];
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

/* Slurm's "socket" may be a NUMA node or an L3 group: it is the widest part of the node whose GPUs
 * are all in this rank's list. */
static struct idset closest_cpus(const struct plan *plan)
{
    const struct topology *topology = &plan->facts.machine->topology;
    const struct node_gpus node = list_node_gpus(plan);
    const struct core_span near = pool_near(plan, plan->pool.gpus.at[0]);
    const struct core_span parts[] = {socket_span(topology, near.first),
                                      topology_numa_span(topology, near), near};
    struct idset cpus = {0};

    for (size_t i = 0; near.count > 0 && i < LENGTH(parts); i++) {
        unsigned gpus = 0;

        for (unsigned place = 0; place < node.count; place++)
            gpus += span_has(parts[i], node.near[place].first);
        if (gpus == plan->pool.listed) {
            topology_add_cpus(topology, parts[i], &cpus);
            break;
        }
    }
    return cpus;
}

static bool circle_from_closest(const struct plan *plan, struct circle *circle)
{
    const struct job *job = plan->facts.job;
    const struct idset near = closest_cpus(plan);
    struct slurm_list masks = {.whole = job->step.cpu_masks};

    for (unsigned rank = 0; rank < job->ranks; rank++) {
        struct idset mask;

        if (!idset_parse_hex(slurm_list_next(&masks), &mask))
            return false;
        bool inside = idset_includes(&near, &mask);
        idset_intersect(&mask, &near);
        if (!inside && (rank == job->rank || idset_count(&mask) > 0))
            return false;
        if (rank == job->rank)
            circle->rank = circle->ranks;
        circle->ranks += inside;
    }
    return true;
}

static struct circle circle_from_slurm(struct plan *plan)
{
    const struct job *job = plan->facts.job;
    const unsigned listed = plan->pool.listed;
    struct text bind = job->step.gpu_bind, map = bind;
    struct circle circle = {CIRCLE_KNOWN, .keeps_list = !text_is(bind, "closest")};
    bool is_mask = text_skip(&map, "mask_gpu:"), known = false;

    if (text_matches(bind, "per_task:*")) {
        circle.ranks = circle.densest = 1;
        known = (uint64_t)listed * job->ranks <= job->step.gpus;
    } else if (is_mask || text_skip(&map, "map_gpu:")) {
        known = listed == 1 && circle_from_map(job, map, is_mask, &circle);
    } else if (!circle.keeps_list) {
        known = circle_from_closest(plan, &circle);
    }
    if (known) {
        note_reason(&plan->notes, "Slurm dealt the GPUs (%.*s), and %u rank%s this list",
                    TEXT_QUOTE(bind), circle.ranks, circle.ranks == 1 ? " has" : "s have");
        return circle;
    }
    plan->crowded = job->ranks > job->step.gpus;
    note_reason(&plan->notes,
                "no CUs are split: this rank sees %u of the step's %u GPUs, and Slurm (%.*s) does "
                "not say which ranks share them",
                listed, job->step.gpus, TEXT_QUOTE(bind.length ? bind : text_of("no binding")));
    return (struct circle){CIRCLE_UNKNOWN, .keeps_list = circle.keeps_list && bind.length > 0};
}

struct circle dealt_find_circle(struct plan *plan)
{
    const struct job *job = plan->facts.job;
    const struct circle everyone = {CIRCLE_NODE, .rank = job->rank, .ranks = job->ranks};
    const unsigned listed = plan->pool.listed;

    if (job->lists == LISTS_COMMON || plan->pool.gpus.count == 0)
        return everyone;
    if (job->lists == LISTS_SLURM)
        return listed >= job->step.gpus ? everyone : circle_from_slurm(plan);
    /* Lists of several GPUs that are each rank's own would have to fit into the node. */
    unsigned total = count_node_gpus(plan);
    if (listed == total || (listed > 1 && (uint64_t)listed * job->ranks > total))
        return everyone;
    plan->crowded = job->ranks > total;
    note_reason(&plan->notes,
                "no CUs are split: this rank sees %u of the node's %u GPUs, and %s or a wrapper "
                "may have given the other ranks others",
                listed, total, job->launcher);
    /* With a GPU for each rank in it, ranks end up apart whether they have one list or not. */
    return (struct circle){CIRCLE_UNKNOWN, .densest = job->ranks <= listed};
}

bool dealt_find_territory(const struct plan *plan, const struct core_pool *pool, unsigned densest,
                          struct demand demand, struct idset *cpus, struct error *err)
{
    const struct node_gpus node = list_node_gpus(plan);
    const struct row *own = &plan->rows[plan->own_row];
    unsigned for_set = MIN(demand_cores(demand, pool), IDSET_LIMIT) * densest;
    struct demand each = {.cores = howmany(for_set, plan->gpus_per_row), .all = demand.all};
    struct claim claims[MAX_GPUS];
    struct idset territory = {0};
    AUTO(deal) deal = {0};

    *cpus = territory;
    if (node.count == 0 || plan->pool.anonymous || each.cores > pool->count / node.count)
        return true;
    for (unsigned place = 0; place < node.count; place++)
        claims[place] = (struct claim){&node.near[place], 1, 1};
    if (!deal_make(&deal, pool, claims, node.count, each, err))
        return false;
    /* A pool that is not spread over the node was meant for fewer GPUs, which would lose cores to
     * those of other jobs. */
    for (unsigned place = 0; plan->facts.job->step.gpus < node.count && place < node.count; place++)
        if (!deal_is_near(&deal, place, pool->topology, &claims[place]))
            return true;
    for (unsigned nth = 0; nth < plan->gpus_per_row; nth++) {
        unsigned place = node.place_of[plan->row_gpus.at[own->first_gpu + nth]];

        if (place == NOWHERE)
            return true;
        for (unsigned i = deal.first[place]; i < deal.first[place + 1]; i++)
            topology_add_cpus(pool->topology, (struct core_span){deal.cores[i], 1}, &territory);
    }
    idset_intersect(&territory, pool->cpus);
    *cpus = territory;
    return true;
}

bool dealt_split_by_rank(const struct plan *plan, const struct core_pool *pool, struct deal *deal,
                         struct error *err)
{
    const struct node_gpus node = list_node_gpus(plan);
    const unsigned ranks = plan->facts.job->ranks, count = MAX(MIN(ranks, node.count), 1);
    struct claim claims[MAX_GPUS];

    for (unsigned i = 0; i < count; i++) {
        unsigned first = i * node.count / count;

        claims[i] = (struct claim){&node.near[first], (i + 1) * node.count / count - first,
                                   (i + 1) * ranks / count - i * ranks / count};
    }
    return deal_make(deal, pool, claims, count, (struct demand){.all = true}, err);
}
