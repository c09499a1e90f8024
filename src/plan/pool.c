#include "plan/pool.h"

#include "base/env.h"
#include "plan/offload.h"
#include "plan/vendors.h"

#include <ctype.h>
#include <string.h>

struct gpu_list gpu_list_of_vendor(const struct machine *machine, enum vendor vendor)
{
    struct gpu_list list = {0};

    for (unsigned at = 0; at < machine->gpu_count; at++)
        if (machine->gpus[at].vendor == vendor)
            gpu_list_add(&list, at);
    return list;
}

unsigned gpu_list_find(const struct gpu_list *list, unsigned at)
{
    unsigned place = 0;

    while (place < list->count && list->at[place] != at)
        place++;
    return place;
}

void pool_warn_of_item(struct notes *notes, char *const *env, const char *name, struct text item,
                       const char *fault, unsigned kept)
{
    note_warning(notes, "%s='%.*s' is cut short at '%.*s', which %s; %u GPU%s left", name,
                 TEXT_QUOTE(env_text(env, name)), TEXT_QUOTE(item), fault, kept,
                 kept == 1 ? " is" : "s are");
}

typedef bool gpu_test(const struct facts *facts, const struct gpu *gpu);

static struct gpu_list those_that(gpu_test *pass, const struct facts *facts,
                                  const struct gpu_list *list)
{
    struct gpu_list passed = {0};

    for (unsigned i = 0; i < list->count; i++)
        if (pass(facts, &facts->machine->gpus[list->at[i]]))
            gpu_list_add(&passed, list->at[i]);
    return passed;
}

static bool is_discrete(const struct facts *facts, const struct gpu *gpu)
{
    (void)facts;
    return !gpu->integrated;
}

static bool runs_program(const struct facts *facts, const struct gpu *gpu)
{
    return offload_fit(facts, gpu) == FIT_YES;
}

static bool is_of_named_type(const struct facts *facts, const struct gpu *gpu)
{
    const char *at = facts->request->device_types;

    for (; *gpu->target && (at = strcasestr(at, gpu->target)); at++)
        if (!isalnum((unsigned char)at[strlen(gpu->target)]))
            return true;
    return false;
}

/* Several ranks may run different programs, and must still agree on the pool. */
static bool follows_program(const struct facts *facts)
{
    return facts->job->ranks == 1 && facts->program->target_count > 0;
}

/* How strongly the facts speak for a vendor; each line outweighs all below it. */
static unsigned vendor_merit(const struct facts *facts, enum vendor vendor)
{
    struct gpu_list gpus = gpu_list_of_vendor(facts->machine, vendor);
    bool alone_listed = env_find(facts->job->env, vendor_rules(vendor)->list_vars);
    unsigned merit = gpus.count > 0;

    for (enum vendor other = 0; other < VENDOR_COUNT; other++)
        alone_listed &=
            other == vendor || !env_find(facts->job->env, vendor_rules(other)->list_vars);
    merit = merit * 2 +
            (facts->request->device_types && those_that(is_of_named_type, facts, &gpus).count);
    merit = merit * 2 + alone_listed;
    merit = merit * 2 + (follows_program(facts) && those_that(runs_program, facts, &gpus).count);
    return merit * (MAX_GPUS + 1) + those_that(is_discrete, facts, &gpus).count;
}

static enum vendor choose_vendor(struct plan *plan)
{
    const struct machine *machine = plan->facts.machine;
    enum vendor best = machine->gpu_count ? machine->gpus[0].vendor : VENDOR_AMD;

    if (machine->gpu_count == 0 || machine->gpus[machine->gpu_count - 1].vendor == best)
        return best;
    for (enum vendor vendor = 0; vendor < VENDOR_COUNT; vendor++)
        if (vendor_merit(&plan->facts, vendor) > vendor_merit(&plan->facts, best))
            best = vendor;
    note_reason(&plan->notes, "the node has GPUs of two vendors, and %s's are used",
                vendor_name(best));
    return best;
}

/* A wish that no GPU meets is dropped. */
static void prefer(struct plan *plan, gpu_test *pass, const char *reason)
{
    struct gpu_list passed = those_that(pass, &plan->facts, &plan->pool.gpus);

    if (passed.count == 0 || passed.count == plan->pool.gpus.count)
        return;
    plan->pool.gpus = passed;
    note_reason(&plan->notes, "%s", reason);
}

static void keep_granted(struct plan *plan)
{
    const struct idset *granted = &plan->facts.job->granted_gpus;
    struct gpu_list *gpus = &plan->pool.gpus, kept = {0};

    IDSET_FOREACH (place, granted) {
        if (place < gpus->count)
            gpu_list_add(&kept, gpus->at[place]);
        else
            note_warning(&plan->notes, "CTest granted GPU %u, but only %u are visible", place,
                         gpus->count);
    }
    *gpus = kept;
    note_reason(&plan->notes, "the GPUs are those of CTest's resource groups");
}

static void rotate(struct gpu_list *list, unsigned by)
{
    const struct gpu_list old = *list;

    for (unsigned i = 0; i < old.count; i++)
        list->at[i] = old.at[(i + by % old.count) % old.count];
}

/* Runs that are kept apart by OpenMP's default device must not all land on the first GPU. */
static bool follow_default_device(struct plan *plan)
{
    const struct facts *facts = &plan->facts;
    struct pool *pool = &plan->pool;
    const struct gpu_list *devices = pool->agents.count ? &pool->agents : &pool->gpus;
    unsigned device;

    if (facts->job->ranks != 1 || facts->request->slots_per_gpu ||
        facts->request->gpus_per_rank > 1 || plan->visible != VISIBLE_OWN ||
        !text_to_unsigned(env_text(facts->job->env, "OMP_DEFAULT_DEVICE"), &device) ||
        device == 0 || device >= devices->count ||
        gpu_list_find(&pool->gpus, devices->at[device]) == pool->gpus.count)
        return false;
    pool->gpus = (struct gpu_list){1, {devices->at[device]}};
    note_reason(&plan->notes, "OMP_DEFAULT_DEVICE=%u names the GPU", device);
    return true;
}

static void narrow(struct plan *plan)
{
    const struct facts *facts = &plan->facts;
    struct pool *pool = &plan->pool;

    if (idset_count(&facts->job->granted_gpus) > 0) {
        keep_granted(plan);
        return;
    }
    if (facts->request->device_types) {
        pool->gpus = those_that(is_of_named_type, facts, &pool->gpus);
        if (pool->gpus.count == 0)
            note_warning(&plan->notes,
                         "no GPU is of a type in GPURUN_VISIBLE_DEVICE_TYPES='%.100s'",
                         facts->request->device_types);
    }
    /* The program counts the whole list. */
    if (plan->visible == VISIBLE_ALL || follow_default_device(plan))
        return;
    if (follows_program(facts) && !pool->anonymous)
        prefer(plan, runs_program, "GPUs that the program has no code for are left out");
    if (!env_find(facts->job->env, vendor_rules(pool->vendor)->list_vars) &&
        !env_find(facts->job->env, "CUDA_VISIBLE_DEVICES"))
        prefer(plan, is_discrete, "the integrated GPU is left out, since there is a discrete one");
    rotate(&pool->gpus, facts->request->device_bias);
}

static void keep_placed(struct plan *plan)
{
    const struct machine *machine = plan->facts.machine;
    struct pool *pool = &plan->pool;
    AUTO(notes) said_before = {0};
    struct gpu_list placed = {0};

    IDSET_FOREACH (at, &plan->facts.job->placed_gpus)
        if (at < machine->gpu_count)
            gpu_list_add(&placed, at);
    if (placed.count == 0)
        return;
    pool->vendor = machine->gpus[placed.at[0]].vendor;
    vendor_rules(pool->vendor)->read_pool(&plan->facts, pool, &said_before);
    pool->gpus = placed;
}

static void warn_of_no_gpu(struct plan *plan)
{
    const struct machine *machine = plan->facts.machine;
    unsigned hidden = machine_count_hidden(machine);

    if (*machine->gpu_fault)
        note_warning(&plan->notes, "no GPU can be used: %s", machine->gpu_fault);
    else if (hidden > 0)
        note_warning(&plan->notes,
                     "no GPU can be used: a device cgroup or a container hides all %u", hidden);
    else
        note_warning(&plan->notes, "no GPU was found on this node");
}

void pool_choose(struct plan *plan)
{
    struct pool *pool = &plan->pool;

    if (plan->facts.job->placed) {
        keep_placed(plan);
        return;
    }
    if (plan->facts.machine->gpu_count == 0) {
        warn_of_no_gpu(plan);
        return;
    }
    pool->vendor = choose_vendor(plan);
    vendor_rules(pool->vendor)->read_pool(&plan->facts, pool, &plan->notes);
    pool->listed = pool->gpus.count;
    if (pool->listed > 0)
        narrow(plan);
}

struct core_span pool_near(const struct plan *plan, unsigned at)
{
    const struct machine *machine = plan->facts.machine;
    struct core_span near = machine->gpus[at].near;

    for (unsigned other = 0; plan->pool.anonymous && other < machine->gpu_count; other++)
        if (memcmp(&machine->gpus[other].near, &near, sizeof near) != 0)
            return (struct core_span){0};
    return near;
}

struct gpu_list pool_shown(const struct plan *plan, unsigned row)
{
    const struct gpu_list *pool = &plan->pool.gpus;
    struct gpu_list shown = {0};
    bool own[MAX_GPUS] = {false};

    if (plan->visible == VISIBLE_ALL)
        return *pool;
    for (unsigned nth = 0; nth < plan->gpus_per_row; nth++) {
        gpu_list_add(&shown, plan_gpu_at(plan, row, nth));
        own[plan_gpu_at(plan, row, nth)] = true;
    }
    for (unsigned i = 0; plan->visible != VISIBLE_OWN && i < pool->count; i++)
        if (!own[pool->at[i]])
            gpu_list_add(&shown, pool->at[i]);
    return shown;
}
