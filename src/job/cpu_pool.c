/* Which CPUs the ranks may divide, or why each keeps its own. */
#include "job/steps.h"

#include "base/env.h"

unsigned job_own_threads(const struct job *job)
{
    return launch_read_threads(env_get(job->facts->env, "OMP_NUM_THREADS"));
}

unsigned job_common_threads(const struct job *job)
{
    const struct launch *launch = &job->facts->launch;

    return launch->threads_are_common ? job_own_threads(job) : launch->launchers_threads;
}

unsigned job_own_cores(const struct job *job)
{
    struct rank_list counts = job->facts->settings->cores;
    unsigned cores = 0;

    for (unsigned rank = 0; counts.length > 0 && rank <= job->facts->launch.rank; rank++)
        core_counts_next(&counts, &cores);
    return cores;
}

static bool openmp_names_cpus(char *const *env)
{
    for (unsigned i = 0; i < PLACE_VARIABLES; i++) {
        const struct places places = places_read(env, i);

        if (idset_count(&places.cpus) > 0)
            return true;
    }
    return false;
}

static const char *find_keep_reason(const struct job *job)
{
    const struct settings *settings = job->facts->settings;
    const struct launch *launch = &job->facts->launch;
    const struct topology_counts node = job->facts->machine->topology.count;

    if (launch->outer.placed)
        return "an outer gpurun has placed this rank";
    if (settings->bind == BIND_KEEP)
        return "--bind keep says so";
    if (launch->keep_reason)
        return launch->keep_reason;
    if (openmp_names_cpus(job->facts->env))
        return "OMP_PLACES, GOMP_CPU_AFFINITY or KMP_AFFINITY lists CPUs by number";
    if (launch->ranks == RANKS_UNKNOWN &&
        (job->pool.gpus.count == 0 || !idset_equal(&launch->own_cpus, &launch->job_cpus)))
        return "the number of ranks on this node is not known";
    if (launch->granted_cpus > 0 && launch->granted_cpus < node.cpus &&
        launch->granted_cpus != node.cores /* some sites count cores */ &&
        idset_count(&launch->job_cpus) >= node.cpus && idset_count(&settings->cpus) == 0)
        return "Slurm gave the job a part of this node, but does not say which";
    return NULL;
}

static struct idset first_threads(const struct topology *topology, const struct idset *cpus)
{
    struct idset firsts = {0};

    for (const struct core *core = topology->cores; core < topology->cores + topology->count.cores;
         core++)
        for (unsigned thread = core->first_thread; thread < core->first_thread + core->threads;
             thread++)
            if (idset_has(cpus, topology->os_cpus[thread])) {
                idset_add(&firsts, topology->os_cpus[thread]);
                break;
            }
    return firsts;
}

/* Applies --cpus; false if that would leave none. */
static bool keep_named(const struct settings *settings, struct idset *cpus)
{
    struct idset named = settings->cpus;

    idset_intersect(&named, cpus);
    if (idset_count(&named) > 0)
        *cpus = named;
    return idset_count(&named) > 0 || idset_count(&settings->cpus) == 0;
}

static struct idset reserved_cpus(const struct topology *topology, unsigned per_group)
{
    struct idset cpus = {0};

    for (unsigned at = 0, nth = 0; at < topology->count.cores; at++) {
        const struct core *core = &topology->cores[at];

        nth = at > 0 && core->l3 == core[-1].l3 ? nth + 1 : 0;
        if (nth < per_group)
            topology_add_cpus(topology, (struct core_span){(uint16_t)at, 1}, &cpus);
    }
    return cpus;
}

/* Takes what --reserve-cores and --cpus ^LIST name out of *cpus, unless none would be left. */
static void leave_out_reserved(struct job *job, struct idset *cpus)
{
    const struct settings *settings = job->facts->settings;
    struct idset left = *cpus;
    char list[128];

    if (settings->reserved_cores == 0 && idset_next(&settings->excluded_cpus, 0) == IDSET_LIMIT)
        return;
    struct idset out = reserved_cpus(&job->facts->machine->topology, settings->reserved_cores);

    idset_unite(&out, &settings->excluded_cpus);
    idset_subtract(&left, &out);
    /* These are a site's defaults, which must not stop a job that was given just such CPUs. */
    if (idset_count(&left) > 0)
        *cpus = left;
    else
        note_warning(&job->notes, "%s is passed over: it would leave none of CPUs %s",
                     idset_includes(&settings->excluded_cpus, cpus) ? "--cpus ^LIST"
                                                                    : "--reserve-cores",
                     idset_format(cpus, list, sizeof list));
}

static bool make_pool(struct job *job, struct idset cpus, struct error *err)
{
    const struct topology *topology = &job->facts->machine->topology;

    /* In this order, the sibling of a CPU that is left out does not take its place. */
    if (job->facts->settings->no_smt)
        cpus = first_threads(topology, &cpus);
    leave_out_reserved(job, &cpus);
    return core_pool_make(&job->problem.cores, topology, &cpus) || fail_memory(err);
}

static bool cpu_pool_keep(struct job *job, const char *reason, struct error *err)
{
    struct idset cpus = job->facts->launch.own_cpus;

    job->keep_reason = reason;
    job->problem.keeps_cpus = true;
    job->cpus_passed_over = !keep_named(job->facts->settings, &cpus);
    return make_pool(job, cpus, err);
}

bool cpu_pool_choose(struct job *job, struct error *err)
{
    const struct settings *settings = job->facts->settings;
    const char *reason = find_keep_reason(job);
    struct idset cpus = job->facts->launch.job_cpus;
    char asked[128], owned[128];

    if (reason)
        return cpu_pool_keep(job, reason, err);
    if (!keep_named(settings, &cpus))
        return fail(err, "--cpus %s names none of the job's CPUs, which are %s",
                    idset_format(&settings->cpus, asked, sizeof asked),
                    idset_format(&cpus, owned, sizeof owned));
    return make_pool(job, cpus, err) && (job->problem.cores.count > 0 ||
                                         cpu_pool_keep(job, "the topology has none of them", err));
}

/* Ranks whose lists or programs are their own may each decide otherwise, and some stay where the
 * launcher bound them. So a rank changes only a mask that it shares, and only for what serves it.
 * It leaves that mask only if there are so many ranks that none has a mask to itself. */
static const char *find_reason_to_stay(const struct job *job)
{
    const struct launch *launch = &job->facts->launch;
    const struct problem *problem = &job->problem;
    const uint64_t all_masks = (uint64_t)idset_count(&launch->own_cpus) * launch->ranks;
    const uint64_t pool = idset_count(&launch->job_cpus);
    unsigned cores;
    const struct idset cpus = job_cpus(job, problem->own_need, &cores);

    if (idset_includes(&launch->own_cpus, &cpus)
            ? all_masks <= pool
            : all_masks < 2 * pool || (job->parts != PARTS_ONE && !job->leaves_turn))
        return "other ranks may stay on the CPUs that the launcher gave them";
    if (job->plan.ranks[problem->own_need].is_far)
        return "the cores of its number are far from its GPU";
    return job_own_threads(job) > MAX(cores, problem->cores.count / launch->ranks)
               ? "its part of the cores is too small for its threads"
               : NULL;
}

bool cpu_pool_confine(struct job *job, struct error *err)
{
    const struct launch *launch = &job->facts->launch;
    const bool may_differ =
        job->parts == PARTS_FIXED || (!job->peers.are_all && job->peers.ranks == RANKS_UNKNOWN);
    /* With --cores, all ranks that were not bound take the cores of their numbers. */
    const bool must_narrow =
        job_own_cores(job) > 0 && idset_equal(&launch->own_cpus, &launch->job_cpus);
    const char *reason = NULL;

    if (job->plan.division == DIVISION_UNSAFE)
        reason = "moving it nearer to its GPU could put it on another rank's cores";
    else if (may_differ && !job->keep_reason && launch->ranks > 1 && !must_narrow)
        reason = find_reason_to_stay(job);
    if (!reason)
        return true;
    job->plan.ranks[job->problem.own_need].core_count = 0;
    job->plan.ranks[job->problem.own_need].is_far = false;
    return cpu_pool_keep(job, reason, err);
}
