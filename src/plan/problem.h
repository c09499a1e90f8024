/* The planner's whole input: the pools, what each rank needs, and what is already fixed. It holds
 * no variable and no launcher's or vendor's text. */
#pragma once

#include "machine/machine.h"

enum { NOWHERE = UINT16_MAX, MAX_WEIGHTS = 64 };

/* GPUs by their places in machine->gpus. */
struct gpu_list {
    unsigned count;
    uint16_t at[MAX_GPUS];
};

/* Where the GPU is in the list, or list->count. */
static inline unsigned gpu_list_find(const struct gpu_list *list, unsigned at)
{
    unsigned place = 0;

    while (place < list->count && list->at[place] != at)
        place++;
    return place;
}

static inline bool gpu_list_has(const struct gpu_list *list, unsigned at)
{
    return gpu_list_find(list, at) < list->count;
}

static inline void gpu_list_add(struct gpu_list *list, unsigned at)
{
    list->at[list->count++] = (uint16_t)at;
}

/* Those of the list that are in the set, in the list's order. */
static inline struct gpu_list gpu_list_keep(const struct gpu_list *list, const struct idset *chosen)
{
    struct gpu_list kept = {0};

    for (unsigned place = 0; place < list->count; place++)
        if (idset_has(chosen, list->at[place]))
            gpu_list_add(&kept, list->at[place]);
    return kept;
}

static inline struct idset gpu_list_members(const struct gpu_list *list)
{
    struct idset members = {0};

    for (unsigned place = 0; place < list->count; place++)
        idset_add(&members, list->at[place]);
    return members;
}

/* The GPUs that one rank takes together: `count` of the members from `first` on. */
struct gpu_set {
    uint16_t first, count;
    uint8_t looseness; /* 0 if they are parts of one; more if further apart */
};

/* The pool of GPUs, in the sets that ranks take. */
struct gpu_sets {
    unsigned count;
    struct gpu_set at[MAX_GPUS];
    struct gpu_list members;
    struct core_span near[MAX_GPUS]; /* the cores that each member is wired to, if that is known */
};

/* Forms as many sets of `size` close GPUs as the list holds. All members' `near` is unknown. */
void gpu_sets_form(struct gpu_sets *sets, const struct machine *machine,
                   const struct gpu_list *pool, unsigned size);

/* The cores that have one of some CPUs, in the topology's order. */
struct core_pool {
    const struct topology *topology;
    struct idset cpus;
    unsigned count;
    unsigned most_threads; /* that one core has among the CPUs */
    uint16_t *cores;
};

/* Replaces the pool, which is zeroed or was made before. False if memory runs out. */
bool core_pool_make(struct core_pool *pool, const struct topology *topology,
                    const struct idset *cpus);
void core_pool_free(struct core_pool *pool);

/* How many of the core's CPUs are in the pool. */
unsigned core_pool_threads(const struct core_pool *pool, unsigned core);

/* What a rank asks for. Unless that is exact, it also gets a part of what is left. */
struct core_request {
    uint16_t cpus, cores;
    uint16_t is_exact;
};

/* The fewest of the pool's cores that can meet it. */
unsigned core_request_count(struct core_request request, const struct core_pool *pool);

enum { ANY_GPUS = MAX_GPUS, NO_GPUS };

/* One rank. */
struct need {
    unsigned gpu_set; /* a place in the sets, ANY_GPUS or NO_GPUS */
    struct core_request request;
    /* Where it stays. Either all ranks keep their CPUs, and this is its first core; or it has no
     * GPUs, and is to have just these cores. Otherwise it is empty. */
    struct core_span pinned;
};

/* Every GPU of the node, hidden or not, in an order that all ranks agree on. */
struct node_gpus {
    unsigned count;
    struct core_span near[MAX_GPUS];
    uint16_t place_of[MAX_GPUS]; /* by place in the machine, or NOWHERE */
};

/* Ranks of the node that the needs do not list. They plan from facts of their own, so this rank
 * takes cores and a network card only by rules that cannot give them to two. */
struct other_ranks {
    bool exist;
    unsigned own_rank, ranks; /* on the node; ranks is 0 if nobody knows */
    struct node_gpus gpus;
    unsigned most_per_set; /* ranks on any one set of GPUs, or 0 if that is not known to all */
    bool use_all_gpus;     /* the job has every GPU of the node */
    bool are_misplaced;    /* whichever GPUs they have, some are far from them */
    bool are_placed;       /* their CPUs, like this rank's, were chosen for their GPUs */
};

struct problem {
    const struct machine *machine;
    struct need *needs;
    unsigned need_count, own_need;
    struct other_ranks others;

    struct gpu_sets sets;
    bool cyclic;             /* ranks take turns on the sets, where else neighbours share one */
    const unsigned *weights; /* of each GPU's first rank, its second and so on; NULL if equal */

    struct core_pool cores;
    bool keeps_cpus;     /* the cores are this rank's own, and are not divided */
    bool uses_all_cores; /* also those that are near no GPU */
    /* How many cores the own rank would like. The others may not know of that, so it gets more only
     * from its part of the idle cores, and can only give up far ones. */
    unsigned own_cores;
    bool own_cores_are_exact; /* it gives up near ones too */
    bool assigns_nics;
};

/* The set at that place; an empty one for NO_GPUS. */
static inline struct gpu_set problem_set(const struct problem *problem, unsigned place)
{
    return place == NO_GPUS ? (struct gpu_set){0} : problem->sets.at[place];
}
