/* The public interface, as a thin layer over facts, job and placement. */
#include "gpurun.h"

#include "base/env.h"
#include "process/apply.h"

#include <pthread.h>

struct gpurun_machine {
    struct machine machine;
};

struct gpurun_plan {
    struct settings settings;
    struct facts facts;
    struct job job;
};

struct gpurun_placement {
    const struct facts *facts;
    struct placement placement;
};

static void tell(gpurun_error *error, const char *text)
{
    if (error)
        snprintf(error->text, sizeof error->text, "%s", text);
}

/* Adds the options that the flags stand for. */
static bool spell_flags(unsigned flags, struct strbuf *options, gpurun_error *error)
{
    static const char *const by_bit[] = {"--bind all",
                                         "--bind keep",
                                         "--no-smt",
                                         "-m",
                                         "-l",
                                         "--order cyclic",
                                         "--no-cu-mask",
                                         "--visible all",
                                         "--visible first",
                                         "--visible hip",
                                         "--strict"};
    static const unsigned exclusive[] = {
        GPURUN_BIND_ALL | GPURUN_BIND_KEEP,
        GPURUN_MEMORY_BIND | GPURUN_MEMORY_LOCAL,
        GPURUN_VISIBLE_ALL | GPURUN_VISIBLE_FIRST | GPURUN_VISIBLE_HIP,
    };
    struct error err = {0};

    _Static_assert(GPURUN_STRICT == 1 << (LENGTH(by_bit) - 1), "each flag has its option");
    for (size_t bit = 0; bit < LENGTH(by_bit); bit++)
        if (flags >> bit & 1)
            strbuf_add(options, " ", "%s", by_bit[bit]);
    for (size_t i = 0; i < LENGTH(exclusive); i++)
        if (__builtin_popcount(flags & exclusive[i]) > 1)
            error_set(&err, "the flags %#x contradict each other", flags & exclusive[i]);
    if (flags >> LENGTH(by_bit))
        error_set(&err, "the flags %#x hold one that this version does not know", flags);
    if (*err.text)
        tell(error, err.text);
    return !*err.text;
}

static bool load(gpurun_machine *loaded, const char *file, struct error *err)
{
    if (!loaded)
        return fail_memory(err);
    if (file)
        return machine_file_load(&loaded->machine, file, err);
    AUTO_FREE char **env = env_copy(environ);
    return (env || fail_memory(err)) && machine_read(&loaded->machine, env, err) &&
           machine_read_details(&loaded->machine, "", err);
}

gpurun_machine *gpurun_machine_load(const char *file, gpurun_error *error)
{
    /* A load forks, and its child would hang on a lock that another load held in dlopen(). */
    static pthread_mutex_t loading = PTHREAD_MUTEX_INITIALIZER;
    struct error err;

    pthread_mutex_lock(&loading);
    gpurun_machine *machine = calloc(1, sizeof *machine);
    const bool loaded = load(machine, file, &err);

    pthread_mutex_unlock(&loading);
    if (loaded)
        return machine;
    tell(error, err.text);
    gpurun_machine_free(machine);
    return NULL;
}

void gpurun_machine_free(gpurun_machine *machine)
{
    if (machine)
        machine_free(&machine->machine);
    free(machine);
}

static bool make(gpurun_plan *made, const gpurun_machine *machine, int rank, int ranks,
                 const char *options, struct error *err)
{
    static char *const no_program[] = {NULL};

    if (!machine)
        return fail(err, "there is no machine to plan for");
    if (ranks < 1 || ranks > MAX_RANKS || rank < 0 || rank >= ranks)
        return fail(err, "rank %d of %d: there must be 1 to %d ranks, counted from 0", rank, ranks,
                    MAX_RANKS);
    if (!made)
        return fail_memory(err);
    if (!settings_add(&made->settings, options ? options : "", err))
        return false;
    if (made->settings.has_rank || made->settings.ranks)
        return fail(err, "--rank and --ranks are arguments of the call, not options");
    if (made->settings.daemon == DAEMON_WANTED || made->settings.wrap || made->settings.watch)
        return fail(err, "%s works only with the command, which starts the program",
                    made->settings.wrap    ? "--wrap"
                    : made->settings.watch ? "--watch"
                                           : "--mps");
    made->settings.argv = no_program;
    made->settings.has_rank = true;
    made->settings.rank = (unsigned)rank;
    made->settings.ranks = (unsigned)ranks;
    return facts_read(&made->facts, &made->settings, &machine->machine, err) &&
           job_plan(&made->job, &made->facts, err);
}

gpurun_plan *gpurun_plan_make_with(const gpurun_machine *machine, int rank, int ranks,
                                   const char *options, gpurun_error *error)
{
    gpurun_plan *plan = calloc(1, sizeof *plan);
    struct error err;

    if (make(plan, machine, rank, ranks, options, &err))
        return plan;
    tell(error, err.text);
    gpurun_plan_free(plan);
    return NULL;
}

gpurun_plan *gpurun_plan_make(const gpurun_machine *machine, int rank, int ranks, unsigned flags,
                              gpurun_error *error)
{
    struct strbuf options = STRBUF(256);

    return spell_flags(flags, &options, error)
               ? gpurun_plan_make_with(machine, rank, ranks, options.text, error)
               : NULL;
}

void gpurun_plan_free(gpurun_plan *plan)
{
    if (plan) {
        job_free(&plan->job);
        facts_free(&plan->facts);
        settings_free(&plan->settings);
    }
    free(plan);
}

const char *gpurun_plan_warning(const gpurun_plan *plan, size_t index)
{
    return notes_warning(&plan->job.notes, index);
}

static bool get(gpurun_placement *got, const gpurun_plan *plan, int rank, struct error *err)
{
    if (!plan)
        return fail(err, "there is no plan");
    const struct launch *launch = &plan->facts.launch;
    const struct problem *problem = &plan->job.problem;

    if (rank < 0 || (unsigned)rank >= launch->ranks)
        return fail(err, "rank %d is not one of the plan's %u", rank, launch->ranks);
    if (problem->others.exist && (unsigned)rank != launch->rank)
        return fail(err, "rank %u was given its GPUs before, and cannot know those of rank %d",
                    launch->rank, rank);
    if (!got)
        return fail_memory(err);
    got->facts = &plan->facts;
    return placement_make(&got->placement, &plan->job,
                          problem->others.exist ? problem->own_need : (unsigned)rank, err);
}

gpurun_placement *gpurun_placement_get(const gpurun_plan *plan, int rank, gpurun_error *error)
{
    gpurun_placement *placement = calloc(1, sizeof *placement);
    struct error err;

    if (get(placement, plan, rank, &err))
        return placement;
    tell(error, err.text);
    gpurun_placement_free(placement);
    return NULL;
}

void gpurun_placement_free(gpurun_placement *placement)
{
    if (placement)
        placement_free(&placement->placement);
    free(placement);
}

static size_t list_members(const struct idset *set, int *out, size_t size)
{
    size_t count = 0;

    IDSET_FOREACH (id, set)
        if (count++ < size)
            out[count - 1] = (int)id;
    return count;
}

size_t gpurun_placement_cpus(const gpurun_placement *placement, int *out, size_t size)
{
    return list_members(&placement->placement.cpus, out, size);
}

size_t gpurun_placement_numa_nodes(const gpurun_placement *placement, int *out, size_t size)
{
    return list_members(&placement->placement.nodes, out, size);
}

size_t gpurun_placement_gpus(const gpurun_placement *placement, int *out, size_t size)
{
    const struct gpu_list *gpus = &placement->placement.gpus;

    for (unsigned nth = 0; nth < MIN(gpus->count, size); nth++)
        out[nth] = (int)placement->facts->machine->gpus[gpus->at[nth]].index;
    return gpus->count;
}

size_t gpurun_placement_cu_mask(const gpurun_placement *placement, int *out, size_t size)
{
    const struct idset *cus = placement_cu_mask(&placement->placement, 0);

    return cus ? list_members(cus, out, size) : 0;
}

const char *gpurun_placement_variable(const gpurun_placement *placement, size_t index,
                                      const char **value)
{
    if (index >= placement->placement.variable_count)
        return NULL;
    *value = placement->placement.variables[index].value;
    return placement->placement.variables[index].name;
}

static bool apply(const struct placement *placement, const struct facts *facts,
                  struct error *refusal, struct error *err)
{
    if (facts->machine->described)
        return fail(err, "the plan is for a described machine, not for this node");
    if (placement->rank != facts->launch.rank)
        return fail(err, "the placement is rank %u's, but the plan was made by rank %u",
                    placement->rank, facts->launch.rank);
    return apply_placement(placement, facts, refusal, err);
}

int gpurun_placement_apply(const gpurun_placement *placement, gpurun_error *error)
{
    struct error refusal, err;
    bool applied = apply(&placement->placement, placement->facts, &refusal, &err);

    tell(error, applied ? refusal.text : err.text);
    return applied ? *refusal.text != '\0' : -1;
}

int gpurun_bind_with(int rank, int ranks, const char *options, gpurun_error *error)
{
    gpurun_machine *machine = gpurun_machine_load(NULL, error);
    gpurun_plan *plan =
        machine ? gpurun_plan_make_with(machine, rank, ranks, options, error) : NULL;
    gpurun_placement *placement = plan ? gpurun_placement_get(plan, rank, error) : NULL;
    int result = placement ? gpurun_placement_apply(placement, error) : -1;

    if (result == 0 && gpurun_plan_warning(plan, 0)) {
        tell(error, gpurun_plan_warning(plan, 0));
        result = 1;
    }
    gpurun_placement_free(placement);
    gpurun_plan_free(plan);
    gpurun_machine_free(machine);
    return result;
}

int gpurun_bind(int rank, int ranks, unsigned flags, gpurun_error *error)
{
    struct strbuf options = STRBUF(256);

    return spell_flags(flags, &options, error) ? gpurun_bind_with(rank, ranks, options.text, error)
                                               : -1;
}
