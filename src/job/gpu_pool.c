/* Which GPUs the ranks may be given. */
#include "job/steps.h"

#include "vendor/variables.h"

#include <ctype.h>
#include <string.h>

struct gpu_list gpu_list_of_vendor(const struct machine *machine, unsigned vendor)
{
    struct gpu_list list = {0};

    for (unsigned at = 0; at < machine->gpu_count; at++)
        if (machine->gpus[at].vendor == vendor)
            gpu_list_add(&list, at);
    return list;
}

void gpu_pool_read(struct gpu_pool *pool, unsigned vendor, const struct list_reading *reading)
{
    pool->vendor = vendor;
    pool->gpus = pool->runtime_gpus = gpu_list_of_vendor(reading->machine, vendor);
    vendors[vendor]->variables->read_pool(reading, pool);
    pool->listed = pool->gpus.count;
    pool->listed_gpus = pool->gpus;
}

void gpu_pool_warn_of_item(const struct list_reading *reading, unsigned vendor, const char *name,
                           struct text item, const char *fault, unsigned kept)
{
    const unsigned hidden = reading->machine->hidden_gpus[vendor];
    const unsigned usable = gpu_list_of_vendor(reading->machine, vendor).count;
    struct strbuf renumbering = STRBUF(128);
    unsigned number;

    if (hidden > 0 && (!text_to_unsigned(item, &number) || number >= usable))
        strbuf_add(
            &renumbering, "",
            " (a device cgroup or a container hides %u, and numbers count the other %u from 0)",
            hidden, usable);
    note_warning(reading->notes, "%s='%.*s' is cut short at '%.*s', which %s%s; %u GPU%s left",
                 name, TEXT_QUOTE(env_text(reading->env, name)), TEXT_QUOTE(item), fault,
                 renumbering.text, kept, kept == 1 ? " is" : "s are");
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

static bool is_strong(const struct facts *facts, const struct gpu *gpu)
{
    (void)facts;
    return !gpu->weak;
}

static bool runs_program(const struct facts *facts, const struct gpu *gpu)
{
    return targets_match(facts, gpu).images;
}

static bool is_of_named_type(const struct facts *facts, const struct gpu *gpu)
{
    const char *at = facts->settings->device_types;

    for (; *gpu->target && (at = strcasestr(at, gpu->target)); at++)
        if (!isalnum((unsigned char)at[strlen(gpu->target)]))
            return true;
    return false;
}

/* Several ranks may run different programs, and must still agree on the pool. */
static bool follows_program(const struct facts *facts)
{
    return facts->launch.ranks == 1 && facts->program.target_count > 0;
}

/* How strongly the facts speak for a vendor; each line outweighs all below it. */
static unsigned vendor_merit(const struct facts *facts, unsigned vendor)
{
    struct gpu_list gpus = gpu_list_of_vendor(facts->machine, vendor);
    bool alone_listed = env_find(facts->env, vendors[vendor]->variables->lists);
    unsigned merit = gpus.count > 0;

    for (unsigned other = 0; other < vendor_count; other++)
        alone_listed &= other == vendor || !env_find(facts->env, vendors[other]->variables->lists);
    merit = merit * 2 +
            (facts->settings->device_types && those_that(is_of_named_type, facts, &gpus).count);
    merit = merit * 2 + alone_listed;
    merit = merit * 2 + (follows_program(facts) && those_that(runs_program, facts, &gpus).count);
    return merit * (MAX_GPUS + 1) + those_that(is_discrete, facts, &gpus).count;
}

static unsigned choose_vendor(struct job *job)
{
    const struct machine *machine = job->facts->machine;
    unsigned best = machine->gpus[0].vendor;

    if (machine->gpus[machine->gpu_count - 1].vendor == best)
        return best;
    for (unsigned vendor = 0; vendor < vendor_count; vendor++)
        if (vendor_merit(job->facts, vendor) > vendor_merit(job->facts, best))
            best = vendor;
    note_reason(&job->notes, "the node has GPUs of two vendors, and %s's are used",
                vendors[best]->name);
    return best;
}

/* A preference that no GPU meets is dropped. */
static void prefer(struct job *job, gpu_test *pass, const char *reason)
{
    struct gpu_list passed = those_that(pass, job->facts, &job->pool.gpus);

    if (passed.count == 0 || passed.count == job->pool.gpus.count)
        return;
    job->pool.gpus = passed;
    note_reason(&job->notes, "%s", reason);
}

static void keep_granted(struct job *job)
{
    const struct idset *granted = &job->facts->launch.granted_gpus;
    struct gpu_list *gpus = &job->pool.gpus, kept = {0};

    IDSET_FOREACH (place, granted) {
        if (place < gpus->count)
            gpu_list_add(&kept, gpus->at[place]);
        else
            note_warning(&job->notes, "CTest granted GPU %u, but only %u are visible", place,
                         gpus->count);
    }
    *gpus = kept;
    note_reason(&job->notes, "the GPUs are those of CTest's resource groups");
}

/* A device cgroup renumbers the GPUs, and has then done the scheduler's work. */
static void keep_scheduled(struct job *job)
{
    const struct launch *launch = &job->facts->launch;
    struct gpu_pool *pool = &job->pool;
    struct gpu_list kept = {0};

    if (!launch->schedulers_grant || pool->has_list ||
        job->facts->machine->hidden_gpus[pool->vendor] > 0)
        return;
    IDSET_FOREACH (index, &launch->schedulers_gpus)
        if (index < pool->gpus.count)
            gpu_list_add(&kept, pool->gpus.at[index]);
    if (kept.count == 0 || kept.count < idset_count(&launch->schedulers_gpus)) {
        note_warning(&job->notes,
                     "%.100s does not name GPUs of this node by number, so all %u are used",
                     launch->schedulers_grant, pool->gpus.count);
        return;
    }
    pool->gpus = pool->listed_gpus = kept;
    pool->listed = kept.count;
    pool->has_list = true;
    note_reason(&job->notes, "the GPUs are those of %.100s", launch->schedulers_grant);
}

bool gpu_pool_is_kept(const struct job *job)
{
    const struct launch *launch = &job->facts->launch;
    const struct settings *settings = job->facts->settings;
    /* A cgroup that holds just the job's GPUs is a list too. */
    const bool has_list =
        job->pool.has_list || job->facts->machine->hidden_gpus[job->pool.vendor] > 0;

    return launch->ranks == 1 && !job->facts->lease_slots && settings->gpus_per_rank == 0 &&
           (idset_count(&launch->granted_gpus) > 0 ||
            (has_list && !launch->is_remainder && !settings->biased &&
             settings->order != ORDER_MODULO));
}

static void rotate(struct gpu_list *list, unsigned by)
{
    const struct gpu_list old = *list;

    for (unsigned i = 0; i < old.count; i++)
        list->at[i] = old.at[(i + by % old.count) % old.count];
}

/* Runs that are kept apart by OpenMP's default device must not all land on the first GPU. */
static bool follow_default_device(struct job *job)
{
    const struct facts *facts = job->facts;
    struct gpu_pool *pool = &job->pool;
    const struct gpu_list *devices = &pool->runtime_gpus;
    unsigned device;

    if (facts->launch.ranks != 1 || facts->lease_slots || facts->settings->gpus_per_rank > 1 ||
        job->visible != VISIBLE_OWN ||
        !text_to_unsigned(env_text(facts->env, "OMP_DEFAULT_DEVICE"), &device) || device == 0 ||
        device >= devices->count || !gpu_list_has(&pool->gpus, devices->at[device]))
        return false;
    pool->gpus = (struct gpu_list){1, {devices->at[device]}};
    note_reason(&job->notes, "OMP_DEFAULT_DEVICE=%u names the GPU", device);
    return true;
}

static void narrow(struct job *job)
{
    const struct facts *facts = job->facts;
    struct gpu_pool *pool = &job->pool;

    if (idset_count(&facts->launch.granted_gpus) > 0) {
        keep_granted(job);
        return;
    }
    if (facts->settings->device_types) {
        pool->gpus = those_that(is_of_named_type, facts, &pool->gpus);
        if (pool->gpus.count == 0)
            note_warning(&job->notes, "no GPU is of a type in GPURUN_VISIBLE_DEVICE_TYPES='%.100s'",
                         facts->settings->device_types);
    }
    /* The program counts the whole list. */
    if (job->visible == VISIBLE_ALL || gpu_pool_is_kept(job) || follow_default_device(job))
        return;
    if (follows_program(facts) && !pool->anonymous)
        prefer(job, runs_program, "GPUs that the program has no code for are left out");
    if (!pool->has_list) {
        prefer(job, is_discrete, "the integrated GPU is left out, since there is a discrete one");
        prefer(job, is_strong, "the small display card is left out, since there is a larger GPU");
    }
    rotate(&pool->gpus, facts->settings->device_bias);
}

static void keep_placed(struct job *job)
{
    const struct machine *machine = job->facts->machine;
    AUTO(notes) said_before = {0};
    struct gpu_list placed = {0};

    IDSET_FOREACH (at, &job->facts->launch.outer.gpus)
        if (at < machine->gpu_count)
            gpu_list_add(&placed, at);
    if (placed.count > 0)
        gpu_pool_read(
            &job->pool, machine->gpus[*placed.at].vendor,
            &(struct list_reading){machine, job->facts->env, &said_before, .literal = false});
    job->pool.gpus = placed;
}

static void warn_of_no_gpu(struct job *job)
{
    const struct machine *machine = job->facts->machine;
    unsigned hidden = machine_count_hidden(machine);

    if (*machine->gpu_fault)
        note_warning(&job->notes, "no GPU can be used: %s", machine->gpu_fault);
    else if (hidden > 0)
        note_warning(&job->notes, "no GPU can be used: a device cgroup or a container hides all %u",
                     hidden);
    else
        note_warning(&job->notes, "no GPU was found on this node");
}

void gpu_pool_choose(struct job *job)
{
    const struct facts *facts = job->facts;

    if (facts->launch.outer.placed) {
        keep_placed(job);
    } else if (facts->machine->gpu_count == 0) {
        warn_of_no_gpu(job);
    } else {
        const unsigned vendor = choose_vendor(job), first_note = job->notes.count;

        gpu_pool_read(
            &job->pool, vendor,
            &(struct list_reading){facts->machine, facts->env, &job->notes, false, job->visible});
        if (facts->launch.lists != LISTS_COMMON)
            notes_claim(&job->notes, first_note);
        const unsigned first_of_narrowing = job->notes.count;

        keep_scheduled(job);
        if (job->pool.listed > 0)
            narrow(job);
        if (job_speaker_of_variables(job) == SPEAKER_SELF)
            notes_claim(&job->notes, first_of_narrowing);
    }
}

struct core_span gpu_pool_near(const struct job *job, unsigned at)
{
    const struct machine *machine = job->facts->machine;
    struct core_span near = machine->gpus[at].near;

    for (unsigned other = 0; job->pool.anonymous && other < machine->gpu_count; other++)
        if (memcmp(&machine->gpus[other].near, &near, sizeof near) != 0)
            return (struct core_span){0};
    return near;
}
