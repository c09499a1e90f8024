/* Groups a pool of GPUs into the sets that ranks take. */
#include "plan/problem.h"

enum level { SAME_DEVICE, SAME_PACKAGE, SAME_NUMA, SAME_SOCKET, ANYWHERE, LEVEL_COUNT };

struct forming {
    const struct machine *machine;
    const struct gpu_list *pool;
    unsigned size;
    bool used[MAX_GPUS];           /* by place in the pool */
    uint16_t members[MAX_GPUS];    /* places in the pool, set by set */
    unsigned char level[MAX_GPUS]; /* by set */
    unsigned count;
};

static enum level level_between(const struct machine *machine, unsigned at_a, unsigned at_b)
{
    const struct gpu *a = &machine->gpus[at_a], *b = &machine->gpus[at_b];
    const struct core *core_a = &machine->topology.cores[a->near.first];
    const struct core *core_b = &machine->topology.cores[b->near.first];

    if (a->physical == b->physical)
        return pci_compare(a->pci, b->pci) == 0 ? SAME_DEVICE : SAME_PACKAGE;
    if (a->near.count == 0 || b->near.count == 0)
        return ANYWHERE;
    return core_a->numa == core_b->numa       ? SAME_NUMA
           : core_a->socket == core_b->socket ? SAME_SOCKET
                                              : ANYWHERE;
}

/* Grows a set from `seed`, always by the free GPU closest to a member, so that packages and NUMA
 * nodes are used up one at a time. It is kept if it gets full without passing `limit`. */
static void try_set(struct forming *forming, unsigned seed, enum level limit)
{
    const unsigned pool_count = forming->pool->count;
    uint16_t *members = &forming->members[forming->count * forming->size];
    enum level closeness[MAX_GPUS];
    unsigned count = 0;

    for (unsigned place = 0; place < pool_count; place++)
        closeness[place] = LEVEL_COUNT;
    for (unsigned next = seed; next < pool_count;) {
        unsigned added = next;

        members[count++] = (uint16_t)added;
        forming->used[added] = true;
        if (count == forming->size) {
            forming->level[forming->count++] = (unsigned char)limit;
            return;
        }
        next = pool_count;
        for (unsigned place = 0; place < pool_count; place++) {
            if (forming->used[place])
                continue;
            enum level level =
                level_between(forming->machine, forming->pool->at[added], forming->pool->at[place]);
            closeness[place] = MIN(closeness[place], level);
            if (closeness[place] <= limit &&
                (next == pool_count || closeness[place] < closeness[next]))
                next = place;
        }
    }
    while (count > 0)
        forming->used[members[--count]] = false;
}

void gpu_sets_form(struct gpu_sets *sets, const struct machine *machine,
                   const struct gpu_list *pool, unsigned size)
{
    struct forming forming = {.machine = machine, .pool = pool, .size = size};

    *sets = (struct gpu_sets){0};
    if (size == 1 || size == pool->count) {
        sets->members = *pool;
        for (uint16_t first = 0; first < pool->count; first += (uint16_t)size)
            sets->at[sets->count++] = (struct gpu_set){first, (uint16_t)size, 0};
        return;
    }
    for (enum level limit = 0; limit < LEVEL_COUNT; limit++)
        for (unsigned seed = 0; seed < pool->count; seed++)
            if (!forming.used[seed] && (forming.count + 1) * size <= pool->count)
                try_set(&forming, seed, limit);
    /* In the order of their first GPUs. */
    for (unsigned place = 0; place < pool->count; place++)
        for (unsigned set = 0; set < forming.count; set++)
            if (forming.members[set * size] == place) {
                sets->at[sets->count++] = (struct gpu_set){(uint16_t)sets->members.count,
                                                           (uint16_t)size, forming.level[set]};
                for (unsigned nth = 0; nth < size; nth++)
                    gpu_list_add(&sets->members, pool->at[forming.members[set * size + nth]]);
            }
}
