#include "plan/dealt_slurm.h"

#include "job/slurm.h"
#include "plan/dealt_node.h"
#include "plan/pool.h"

/* What one of Slurm's sockets may be, from the widest to the narrowest. */
enum part { PART_SOCKET, PART_NUMA, PART_WIRED, PART_COUNT };

/* Slurm 23.11 added the short spellings. */
static bool skip_map(struct text *bind)
{
    return text_skip(bind, "map_gpu:") || text_skip(bind, "map:");
}

static bool skip_mask(struct text *bind)
{
    return text_skip(bind, "mask_gpu:") || text_skip(bind, "mask:");
}

/* Slurm reads both kinds of item as C reads a number. */
static uint64_t item_number(struct text item)
{
    char digits[32];

    text_copy(digits, sizeof digits, item);
    return strtoull(digits, NULL, 0);
}

/* The one GPU that an item names, or MAX_GPUS. */
static unsigned mapped_gpu(struct text item, bool is_mask)
{
    uint64_t number = item_number(item);

    if (!is_mask)
        return (unsigned)MIN(number, MAX_GPUS);
    return __builtin_popcountll(number) == 1 ? (unsigned)__builtin_ctzll(number) : MAX_GPUS;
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

static struct core_span part_around(const struct plan *plan, unsigned at, enum part part)
{
    const struct topology *topology = &plan->facts.machine->topology;
    const struct core_span near = pool_near(plan, at);

    if (near.count == 0 || part == PART_WIRED)
        return near;
    return part == PART_NUMA ? topology_numa_span(topology, near)
                             : socket_span(topology, near.first);
}

/* Slurm's socket is the widest part of the node whose GPUs are all in this rank's list. */
static struct idset closest_cpus(const struct plan *plan)
{
    const struct node_gpus node = node_gpus_list(plan);
    struct idset cpus = {0};

    for (enum part part = 0; part < PART_COUNT; part++) {
        struct core_span span = part_around(plan, plan->pool.gpus.at[0], part);
        unsigned gpus = 0;

        for (unsigned place = 0; place < node.count; place++)
            gpus += span_has(span, node.near[place].first);
        if (gpus == plan->pool.listed) {
            topology_add_cpus(&plan->facts.machine->topology, span, &cpus);
            break;
        }
    }
    return cpus;
}

/* How many ranks have a CPU in the part around each of this rank's GPUs. */
static unsigned count_close_to_all(const struct plan *plan, enum part part)
{
    const struct job *job = plan->facts.job;
    struct slurm_list masks = {.whole = job->step.cpu_masks};
    unsigned count = 0;

    for (unsigned rank = 0; rank < job->ranks; rank++) {
        struct idset mask;
        bool close = idset_parse_hex(slurm_list_next(&masks), &mask);

        for (unsigned i = 0; close && i < plan->pool.gpus.count; i++) {
            struct idset near = {0};

            topology_add_cpus(&plan->facts.machine->topology,
                              part_around(plan, plan->pool.gpus.at[i], part), &near);
            idset_intersect(&near, &mask);
            close = idset_count(&near) > 0;
        }
        count += close;
    }
    return count;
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
    /* Were Slurm's sockets narrower, only the ranks that lie across them would have this list. */
    for (enum part part = 0; part < PART_COUNT; part++) {
        unsigned across = count_close_to_all(plan, part);

        if (across > 0 && across < circle->ranks)
            return false;
    }
    return true;
}

/* A rank that lies across the sockets is closest to every GPU, though its neighbours are not. */
static bool closest_gave_all(const struct plan *plan)
{
    for (enum part part = PART_COUNT; part-- > 0;) {
        unsigned count = count_close_to_all(plan, part);

        if (count > 0)
            return count == plan->facts.job->ranks;
    }
    return true;
}

static bool masks_gave_all(const struct job *job, struct text list)
{
    struct slurm_list items = {.whole = list};
    unsigned count = 0;

    for (unsigned rank = 0; rank < job->ranks; rank++)
        count +=
            (unsigned)__builtin_popcountll(item_number(slurm_list_next(&items))) >= job->step.gpus;
    return count == 0 || count == job->ranks;
}

/* A binding that cannot have given this rank all the GPUs is an outer step's. */
bool dealt_slurm_gave_all(const struct plan *plan)
{
    const struct job *job = plan->facts.job;
    struct text bind = job->step.gpu_bind;

    if (plan->pool.listed < job->step.gpus)
        return false;
    if (job->step.gpus > 1 && text_is(bind, "closest"))
        return closest_gave_all(plan);
    return job->step.gpus == 1 || !skip_mask(&bind) || masks_gave_all(job, bind);
}

struct circle dealt_slurm_find_circle(struct plan *plan)
{
    const struct job *job = plan->facts.job;
    const unsigned listed = plan->pool.listed;
    struct text bind = job->step.gpu_bind, map = bind;
    struct circle circle = {CIRCLE_KNOWN, .keeps_list = !text_is(bind, "closest")};
    bool is_mask = skip_mask(&map), known = false;

    if (text_matches(bind, "per_task:*")) {
        circle.ranks = circle.densest = 1;
        known = (uint64_t)listed * job->ranks <= job->step.gpus;
    } else if (is_mask || skip_map(&map)) {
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
