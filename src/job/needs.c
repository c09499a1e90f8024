/* What each rank needs of the pools: its GPUs and its cores. */
#include "job/steps.h"

#include <string.h>

bool settings_have_roles(const struct settings *settings)
{
    return settings->gpu_ranks.range_count > 0 || settings->gpu_map.length > 0;
}

static unsigned count_gpus_per_rank(struct job *job)
{
    const struct launch *launch = &job->facts->launch;
    const unsigned asked = job->facts->settings->gpus_per_rank, have = job->pool.gpus.count;

    if (launch->outer.placed || asked == ALL_GPUS ||
        (asked == 0 && job->peers.keep_list && job->visible != VISIBLE_ALL))
        return have;
    if (asked > have && have > 0)
        note_warning(&job->notes, "%u GPUs for each rank were asked for, but there %s only %u",
                     asked, have == 1 ? "is" : "are", have);
    return MIN(MAX(asked, 1), have);
}

/* Finds or adds the set of the GPUs at these places in the pool. */
static bool add_mapped_set(struct job *job, const uint16_t *places, unsigned count, unsigned *set,
                           struct error *err)
{
    const struct gpu_list *pool = &job->pool.gpus;
    struct gpu_sets *sets = &job->problem.sets;
    uint16_t gpus[MAX_GPUS_PER_RANK];

    for (unsigned nth = 0; nth < count; nth++) {
        if (places[nth] >= pool->count)
            return fail(err, "--gpu-map names GPU %u, but the job has %u here, counted from 0",
                        places[nth], pool->count);
        gpus[nth] = pool->at[places[nth]];
    }
    for (*set = 0; *set < sets->count; ++*set)
        if (sets->at[*set].count == count &&
            memcmp(&sets->members.at[sets->at[*set].first], gpus, count * sizeof *gpus) == 0)
            return true;
    if (sets->members.count + count > MAX_GPUS)
        return fail(err, "--gpu-map's different items name more than %d GPUs together", MAX_GPUS);
    sets->at[sets->count++] = (struct gpu_set){(uint16_t)sets->members.count, (uint16_t)count, 0};
    for (unsigned nth = 0; nth < count; nth++)
        gpu_list_add(&sets->members, gpus[nth]);
    return true;
}

static bool follow_map(struct job *job, struct error *err)
{
    struct rank_list map = job->facts->settings->gpu_map;
    uint16_t places[MAX_GPUS_PER_RANK];
    unsigned count;

    job->problem.sets = (struct gpu_sets){0};
    for (struct need *need = job->problem.needs; gpu_map_next(&map, places, &count); need++) {
        need->gpu_set = NO_GPUS;
        if (count > 0 && !add_mapped_set(job, places, count, &need->gpu_set, err))
            return false;
    }
    return true;
}

static bool uses_gpus(const struct job *job, unsigned rank)
{
    const struct rank_set *ranks = &job->facts->settings->gpu_ranks;

    return rank_set_has(ranks, ranks->job_wide ? job->facts->launch.job_ranks[rank] : rank);
}

/* Where GPUs are taken in turn, only the ranks that use them count. */
static void choose_sets(struct job *job)
{
    const struct settings *settings = job->facts->settings;
    struct problem *problem = &job->problem;
    const unsigned sets = problem->sets.count, slots = job->facts->lease_slots;
    const bool by_role = settings->gpu_ranks.range_count > 0 && !job->facts->launch.outer.placed;

    /* A bias is meant to keep two jobs apart, which spreading each over the node would undo. */
    job->in_turn = settings->order == ORDER_MODULO || job->visible == VISIBLE_ALL ||
                   job->parts != PARTS_ONE || (settings->biased && problem->need_count < sets);
    problem->cyclic = settings->order == ORDER_CYCLIC || job->in_turn;
    for (unsigned i = 0, turn = 0; i < problem->need_count; i++) {
        unsigned *set = &problem->needs[i].gpu_set;

        if (sets == 0 || (by_role && !uses_gpus(job, i)))
            *set = NO_GPUS;
        else if (!slots && !job->in_turn)
            *set = ANY_GPUS;
        else if (problem->cyclic)
            *set = (job->visible == VISIBLE_ALL ? i : turn++) % sets;
        else
            *set = i / slots;
    }
}

/* Threads get a core each as far as there is room, and double up on cores beyond that. */
static struct core_request find_common_request(const struct job *job)
{
    const struct launch *launch = &job->facts->launch;
    const struct problem *problem = &job->problem;
    const unsigned threads = MIN(job_common_threads(job), UINT16_MAX);
    const unsigned room = problem->others.exist && problem->others.ranks > 0
                              ? 0
                              : problem->cores.count / problem->need_count;
    struct core_request request = {
        .cpus = (uint16_t)MIN(MAX(threads, launch->cpus_per_rank), UINT16_MAX),
        .cores = (uint16_t)MAX(launch->cores_per_rank, MIN(threads, room)),
    };

    /* How many cores hold some CPUs depends on --no-smt, which may be one part's alone. */
    if (launch->parts != PARTS_ONE)
        request.cpus = 0;
    return request;
}

/* The first `count` neighbouring cores that each have one of the CPUs, or none. */
static struct core_span find_cores(const struct topology *topology, const struct idset *cpus,
                                   uint16_t count)
{

    for (unsigned core = 0, found = 0; core < topology->count.cores; core++) {
        found = topology_count_threads(topology, core, cpus) > 0 ? found + 1 : 0;
        if (found == count)
            return (struct core_span){(uint16_t)(core + 1 - count), count};
    }
    return (struct core_span){0};
}

static bool masks_are_private(const struct launch *launch)
{
    uint64_t cpus = 0;

    for (unsigned rank = 0; rank < launch->mask_count; rank++) {
        struct idset mask = launch_rank_cpus(launch, rank);

        idset_intersect(&mask, &launch->job_cpus);
        cpus += idset_count(&mask);
    }
    return launch->mask_count == launch->ranks && cpus <= idset_count(&launch->job_cpus);
}

/* A rank without a GPU may not run gpurun, and then stays in the mask that the launcher gave it.
 * So that is where its cores are, if the mask is known to be its own and has enough. */
static void pin_ranks_without_gpus(struct job *job)
{
    const struct launch *launch = &job->facts->launch;
    struct problem *problem = &job->problem;

    if (problem->keeps_cpus || !masks_are_private(launch))
        return;
    for (unsigned rank = 0; rank < problem->need_count; rank++) {
        struct need *need = &problem->needs[rank];
        struct idset mask = launch_rank_cpus(launch, rank);

        idset_intersect(&mask, &problem->cores.cpus);
        if (need->gpu_set == NO_GPUS)
            need->pinned = find_cores(problem->cores.topology, &mask, need->request.cores);
    }
}

static bool request_cores(struct job *job, struct error *err)
{
    const struct settings *settings = job->facts->settings;
    const struct core_request common = find_common_request(job);
    struct problem *problem = &job->problem;
    struct rank_list counts = settings->cores;
    uint64_t asked = 0;

    for (unsigned i = 0; i < problem->need_count; i++) {
        struct need *need = &problem->needs[i];
        const struct idset cpus =
            job->follows_cpus ? launch_rank_cpus(&job->facts->launch, i) : (struct idset){0};
        unsigned count = settings_have_roles(settings) && need->gpu_set == NO_GPUS;

        if (counts.length > 0 && !job->facts->launch.differing_option &&
            core_counts_next(&counts, &count))
            asked += count;
        need->request = count ? (struct core_request){0, (uint16_t)count, true} : common;
        if (job->follows_cpus)
            need->pinned = find_cores(problem->cores.topology, &cpus, 1);
    }
    if (settings_have_roles(settings) && !job->facts->launch.outer.placed)
        pin_ranks_without_gpus(job);
    if (problem->others.exist && problem->others.ranks > 0)
        asked = (uint64_t)problem->needs->request.cores * problem->others.ranks * (asked > 0);
    if (problem->keeps_cpus || asked <= problem->cores.count)
        return true;
    struct strbuf product = STRBUF(64);

    if (settings->cores.for_all && asked > job_own_cores(job))
        strbuf_add(&product, "", "; that is %u for each of %u %s", job_own_cores(job),
                   (unsigned)(asked / job_own_cores(job)),
                   job->facts->lease_slots ? "slots" : "ranks");
    return fail(err, "--cores asks for %llu cores in all, but the job has %u here%s",
                (unsigned long long)asked, problem->cores.count, product.text);
}

/* Where the whole job is known to be here, a rank that it lacks is a mistake. A plan's node may be
 * the first of many. */
static bool check_named_ranks(const struct job *job, struct error *err)
{
    const struct rank_set *set = &job->facts->settings->gpu_ranks;
    const struct launch *launch = &job->facts->launch;

    if (launch->has_other_nodes || !launch->job_ranks || *launch->job_ranks > 0 ||
        (set->job_wide && !launch->has_other_ranks))
        return true;
    for (unsigned i = 0; i < set->range_count; i++) {
        const unsigned last =
            set->ranges[i].last == UINT_MAX ? set->ranges[i].first : set->ranges[i].last;

        if (last >= launch->ranks)
            return fail(err, "--gpu-ranks names rank %u, but the ranks are 0 to %u", last,
                        launch->ranks - 1);
    }
    return true;
}

/* A list that counts the node's ranks needs a plan of the whole node. */
static bool check_lists(const struct job *job, struct error *err)
{
    const struct settings *settings = job->facts->settings;
    const struct launch *launch = &job->facts->launch;
    const char *option = settings->gpu_map.length > 0                             ? "--gpu-map"
                         : settings->gpu_ranks.range_count > 0                    ? "--gpu-ranks"
                         : settings->cores.length > 0 && !settings->cores.for_all ? "--cores"
                                                                                  : NULL;
    unsigned users = 0;

    if (!option)
        return true;
    if (launch->ranks == RANKS_UNKNOWN)
        return fail(err,
                    "%s counts the node's ranks, but %s does not say how many there are; add "
                    "--ranks N",
                    option, launch->launcher);
    if (!job->peers.are_all)
        return fail(err,
                    "%s needs all ranks to have one list of GPUs, but this rank's may be its "
                    "own; give the GPUs to the job and not to each task%s",
                    option,
                    launch->job_gpus ? "" : ", or say with --ranks N that the list is common");
    if (settings->gpu_ranks.job_wide && !launch->job_ranks)
        return fail(err,
                    "--gpu-ranks counts over the job, but %s does not say which of its ranks "
                    "this node has; count over the node's",
                    launch->launcher);
    for (unsigned rank = 0; rank < launch->ranks; rank++)
        users += uses_gpus(job, rank);
    /* The last node of a job may well have fewer ranks than a range names. */
    if (users == 0 && !settings->gpu_ranks.job_wide && !launch->has_other_nodes)
        return fail(err, "--gpu-ranks names none of the node's ranks, which are 0 to %u",
                    launch->ranks - 1);
    return check_named_ranks(job, err) &&
           rank_list_check_length(&settings->gpu_map, "--gpu-map", launch->ranks, err) &&
           rank_list_check_length(&settings->cores, "--cores", launch->ranks, err);
}

/* A lease has a need for each slot. Where it is not known who else is there, each set of GPUs has
 * one, and ranks take them in turn. */
static unsigned count_needs(const struct job *job)
{
    const unsigned sets = job->problem.sets.count, ranks = job->facts->launch.ranks;

    if (job->facts->lease_slots)
        return MAX(sets * job->facts->lease_slots, 1);
    if (job->peers.ranks != RANKS_UNKNOWN)
        return job->peers.ranks;
    return MAX(job->peers.are_all && ranks != RANKS_UNKNOWN ? MIN(sets, ranks) : sets, 1);
}

bool needs_list(struct job *job, struct error *err)
{
    const bool placed = job->facts->launch.outer.placed;
    struct problem *problem = &job->problem;

    if (!placed && !check_lists(job, err))
        return false;
    job->gpus_per_rank = count_gpus_per_rank(job);
    gpu_sets_form(&problem->sets, problem->machine, &job->pool.gpus, job->gpus_per_rank);
    problem->need_count = count_needs(job);
    problem->own_need = job->peers.rank % problem->need_count;
    if (!(problem->needs = calloc(problem->need_count, sizeof *problem->needs)))
        return fail_memory(err);
    choose_sets(job);
    if (!placed && job->facts->settings->gpu_map.length > 0 && !follow_map(job, err))
        return false;
    for (unsigned i = 0; i < problem->sets.members.count; i++)
        problem->sets.near[i] = gpu_pool_near(job, problem->sets.members.at[i]);
    return request_cores(job, err);
}
