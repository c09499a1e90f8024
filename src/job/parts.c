/* Jobs whose parts are seen to differ, as in `mpirun A : B`. */
#include "job/steps.h"

enum parts parts_find(const struct facts *facts)
{
    const struct launch *launch = &facts->launch;

    if (settings_have_roles(facts->settings))
        return PARTS_ONE;
    /* Counts of cores that all know plan the whole node, but do not say who uses a GPU. */
    return launch->parts == PARTS_FIXED && facts->settings->cores.length > 0 &&
                   !launch->differing_option
               ? PARTS_MOVABLE
               : launch->parts;
}

/* In turn, ranks that do not run gpurun can make those that do meet on a few GPUs. The ones too
 * many take the GPUs with the fewest, unless that may be another rank's own. Fills in each rank's
 * set, and returns whether this rank is one too many. */
static bool spread_ranks(const struct job *job, unsigned *set_of)
{
    const struct launch *launch = &job->facts->launch;
    const unsigned sets = job->problem.sets.count;
    unsigned loads[MAX_GPUS] = {0}, seen[MAX_GPUS] = {0}, users = 0;
    bool may_be_own[MAX_GPUS];
    bool own_is_extra = false;

    for (unsigned rank = 0; rank < launch->ranks; rank++) {
        loads[rank % sets] += launch->runs_gpurun[rank];
        users += launch->runs_gpurun[rank];
    }
    for (unsigned set = 0; set < sets; set++)
        may_be_own[set] = loads[set] == 1 || howmany(launch->ranks - set, sets) == 1;
    for (unsigned rank = 0, most = howmany(users, sets); rank < launch->ranks; rank++) {
        unsigned set = rank % sets;
        const bool is_extra = launch->runs_gpurun[rank] && ++seen[set] > most;

        for (unsigned other = 0; is_extra && other < sets; other++)
            if (loads[other] < MIN(most, loads[set]) && !may_be_own[other])
                set = other;
        loads[rank % sets]--;
        loads[set_of[rank] = set]++;
        own_is_extra |= is_extra && rank == launch->rank;
    }
    return own_is_extra;
}

/* Each set has one need so far. Its second and later ranks get their own, and so cores of their
 * own. False if memory runs out. */
static bool add_needs(struct job *job, const unsigned *set_of)
{
    const struct launch *launch = &job->facts->launch;
    struct problem *problem = &job->problem;
    struct need *needs = reallocarray(problem->needs, launch->ranks + MAX_GPUS, sizeof *needs);
    bool is_taken[MAX_GPUS] = {0};

    if (!needs)
        return false;
    problem->needs = needs;
    for (unsigned rank = 0; rank < launch->ranks; rank++) {
        if (!launch->runs_gpurun[rank])
            continue;
        const unsigned set = set_of[rank], need = is_taken[set] ? problem->need_count++ : set;

        is_taken[set] = true;
        needs[need] = needs[set];
        if (rank == launch->rank)
            problem->own_need = need;
    }
    return true;
}

bool parts_list_needs(struct job *job, struct error *err)
{
    const struct launch *launch = &job->facts->launch;
    const uint64_t all_masks = (uint64_t)idset_count(&launch->own_cpus) * launch->ranks;
    const unsigned sets = job->problem.sets.count;

    if (job->parts == PARTS_ONE || !launch->runs_gpurun || !job->peers.are_all ||
        launch->outer.placed || sets == 0 || launch->ranks <= sets)
        return true;
    AUTO_FREE unsigned *set_of = calloc(launch->ranks, sizeof *set_of);

    if (!set_of)
        return fail_memory(err);
    const bool is_extra = spread_ranks(job, set_of);

    /* Its cores must be able to follow, which they can if no rank has a mask to itself. */
    job->leaves_turn = set_of[launch->rank] != launch->rank % sets && job->parts == PARTS_FIXED &&
                       job->visible != VISIBLE_ALL && !job->keep_reason &&
                       all_masks >= 2 * (uint64_t)idset_count(&launch->job_cpus);
    if (!job->leaves_turn)
        set_of[launch->rank] = launch->rank % sets;
    if (is_extra && !job->leaves_turn)
        notes_add(&job->notes, NOTE_WARNING, SPEAKER_SELF,
                  "the rank shares its GPU, since ranks that do not run gpurun may use the others; "
                  "name those that use one with --gpu-ranks");
    return job->parts != PARTS_FIXED || add_needs(job, set_of) || fail_memory(err);
}

void review_parts(struct job *job)
{
    const struct launch *launch = &job->facts->launch;
    /* Where this rank's own part seems to lack gpurun, scripts run it. */
    const bool some_stay = launch->some_lack_gpurun && launch->parts != PARTS_ONE &&
                           (!launch->runs_gpurun || launch->runs_gpurun[launch->rank]);
    AUTO(core_pool) own = {0};

    if (launch->outer.placed)
        return;
    if (text_matches(text_of(launch->differing_option), "--gpu*"))
        note_warning(&job->notes,
                     "the job's parts differ in %s, so ranks may share GPUs and cores; give every "
                     "gpurun the same --gpu-ranks or --gpu-map",
                     launch->differing_option);
    if (some_stay && job->parts != PARTS_FIXED && !job->keep_reason &&
        core_pool_make(&own, &job->facts->machine->topology, &launch->own_cpus) && own.count == 1 &&
        job->problem.cores.count > 1)
        note_warning(&job->notes,
                     "ranks that do not run gpurun stay bound to single cores, which other ranks "
                     "may get; run gpurun in every part, or give the launcher --bind-to none");
}
