/* What there is to say of a plan: its reasons, its faults, and settings that will undo it. */
#include "job/steps.h"

#include "base/env.h"
#include "vendor/variables.h"

/* The first GPU of a need, or NULL. */
static const struct gpu *first_gpu(const struct job *job, unsigned need)
{
    const uint16_t *gpus;

    return job_gpus(job, need, &gpus) ? &job->facts->machine->gpus[*gpus] : NULL;
}

static bool pool_is_uniform(const struct job *job)
{
    const struct gpu *gpus = job->facts->machine->gpus, *first = &gpus[*job->pool.gpus.at];

    for (unsigned i = 1; i < job->pool.gpus.count; i++)
        if (gpus[job->pool.gpus.at[i]].device_id != first->device_id ||
            gpus[job->pool.gpus.at[i]].cus != first->cus)
            return false;
    return true;
}

/* The ranks of the fullest GPU set the pace of the whole job. */
static void warn_of_uneven_gpus(struct job *job, unsigned speaker)
{
    unsigned ranks = 0, most = 0, least = UINT_MAX;

    for (unsigned need = 0; need < job->problem.need_count; need++) {
        const struct rank_plan *rank = &job->plan.ranks[need];

        if (rank->gpu_set == NO_GPUS)
            continue;
        ranks++;
        most = MAX(most, rank->sharers);
        least = MIN(least, rank->sharers);
    }
    if (least < most && job->gpus_per_rank == 1 && pool_is_uniform(job))
        notes_add(&job->notes, NOTE_WARNING, speaker,
                  "%u ranks do not divide evenly among %u equal GPUs: some have %u and others %u",
                  ranks, job->pool.gpus.count, most, least);
}

/* A scheduler tells how many GPUs all ranks have, but a rank sees only those of its own list. */
static void warn_of_uneven_lists(struct job *job)
{
    const struct launch *launch = &job->facts->launch;

    if (launch->job_gpus == 0 || launch->lists == LISTS_MAPPED || job->peers.are_all)
        return;
    if (launch->ranks > launch->job_gpus && launch->ranks % launch->job_gpus > 0 &&
        pool_is_uniform(job))
        note_warning(&job->notes, "%u ranks do not divide evenly among %u equal GPUs",
                     launch->ranks, launch->job_gpus);
    else if (job->peers.ranks != RANKS_UNKNOWN)
        warn_of_uneven_gpus(job, 0);
}

/* A daemon serves the ranks of one set. */
static void warn_of_overlapping_sets(struct job *job)
{
    const struct gpu_list *members = &job->problem.sets.members;
    const struct settings *settings = job->facts->settings;

    if (!job->pool.takes_turns ||
        (settings->daemon != DAEMON_WANTED && settings->daemon != DAEMON_DEFAULT))
        return;
    for (unsigned i = 0; i < members->count; i++)
        if (gpu_list_find(members, members->at[i]) < i)
            note_warning(&job->notes,
                         "ranks share a GPU without dividing it: different items of --gpu-map name "
                         "it, so its ranks are time-sliced, even with --mps");
}

void review_gpus(struct job *job)
{
    const unsigned sets = job->problem.sets.count;
    unsigned ranks = job->problem.need_count;
    const char *what = job->gpus_per_rank > 1 ? "set of GPUs" : "GPU";
    const char *several = job->gpus_per_rank > 1 ? "sets of GPUs" : "GPUs";

    if (sets > 0 && job->parts != PARTS_ONE)
        note_reason(&job->notes,
                    "the job's parts may differ, so GPUs are taken in turn and no CUs are "
                    "split; --gpu-ranks or --gpu-map tells which ranks use them");
    if (sets > 0)
        warn_of_uneven_lists(job);
    if (sets == 0 || job->problem.others.exist || job->parts != PARTS_ONE)
        return;
    if (job->facts->settings->gpu_map.length > 0) {
        note_reason(&job->notes, "the GPUs are those of --gpu-map");
        warn_of_overlapping_sets(job);
        return;
    }
    warn_of_uneven_gpus(job, SPEAKER_NODE);
    for (unsigned need = 0; need < job->problem.need_count; need++)
        ranks -= job->plan.ranks[need].gpu_set == NO_GPUS;
    if (job->follows_cpus && !job->in_turn)
        note_reason(&job->notes, "ranks are pinned, so each takes the GPU next to its CPUs");
    else if (job->visible == VISIBLE_ALL)
        note_reason(&job->notes, "all %u GPUs stay visible, and the program takes GPU rank mod %u",
                    sets, sets);
    else if (job->in_turn)
        note_reason(&job->notes, "rank r gets %s r mod %u, as in AMD's scripts", what, sets);
    else if (ranks == sets)
        note_reason(&job->notes, "there is one %s for each rank, in the runtime's order", what);
    else if (ranks < sets)
        note_reason(&job->notes,
                    "%u of %u %s get a rank: those with allowed cores near them come first, spread "
                    "over packages, NUMA nodes and sockets",
                    ranks, sets, several);
    else
        note_reason(&job->notes, "%u ranks share %u %s, assigned %s by the CUs of each", ranks,
                    sets, sets == 1 ? what : several,
                    job->problem.cyclic ? "in turn" : "in blocks");
}

static bool check_weights(struct job *job, unsigned sharers, struct error *err)
{
    const unsigned parts = job->facts->settings->share_count;

    if (parts > 0 && sharers > parts)
        return fail(err, "--cu-shares has %u part%s, but %u ranks share a GPU", parts,
                    plural(parts), sharers);
    if (sharers < parts)
        note_warning(&job->notes,
                     "--cu-shares has %u parts, but a GPU has only %u rank%s; the last parts are "
                     "not used there",
                     parts, sharers, plural(sharers));
    return true;
}

static void review_masks(struct job *job, unsigned need)
{
    const struct gpu *gpu = first_gpu(job, need);
    const char *obstacle = job_obstacle_on_set(job, job->plan.ranks[need].gpu_set);

    if (obstacle)
        note_advice(&job->notes, "ranks share a GPU without dividing it: %s", obstacle);
    else if (gpu->grain == 0)
        note_advice(&job->notes, "no CUs are split where their layout is not known");
    else if (job_cu_share(job, need, gpu).count == 0)
        note_advice(
            &job->notes, "no CUs are split among %u ranks on a GPU that has only %u grain%s",
            job->plan.ranks[need].sharers, gpu->cus / gpu->grain, plural(gpu->cus / gpu->grain));
    else
        note_reason(&job->notes,
                    "ranks that share %u CUs get whole rows of %u first, then grains of %u",
                    gpu->cus, gpu->cu_row, gpu->grain);
}

static const char *find_obstacle_to_splitting(struct job *job)
{
    const struct vendor_variables *variables = vendors[job->pool.vendor]->variables;
    const unsigned first_note = job->notes.count;
    const char *obstacle = variables->review_sharing
                               ? variables->review_sharing(job->facts, &job->pool, &job->notes)
                               : "its driver has no way to do that";

    if (!job->facts->launch.runs_alike)
        notes_claim(&job->notes, first_note);
    if (job->parts != PARTS_ONE)
        return "the job's parts may differ";
    if (job->facts->settings->overlap == OVERLAP_ALL && !job->pool.takes_turns)
        return "--overlap all or --no-cu-mask says so";
    return job->gpus_per_rank > 1 ? "a rank has several GPUs" : obstacle;
}

bool review_sharing(struct job *job, struct error *err)
{
    const struct settings *settings = job->facts->settings;
    const bool is_mapped = settings->gpu_map.length > 0;
    unsigned most = 0;

    if (job->problem.sets.count == 0 || job->facts->launch.outer.placed)
        return true;
    const char *obstacle = find_obstacle_to_splitting(job);
    const bool masks = vendors[job->pool.vendor]->variables->masks_cus;

    /* A cap that is no mask reserves nothing, so it is not the default. */
    job->overlap = settings->overlap                ? settings->overlap
                   : masks || settings->share_count ? 1
                                                    : OVERLAP_ALL;
    job->splits = !obstacle && job->overlap != OVERLAP_ALL;
    for (unsigned need = 0; need < job->problem.need_count; need++) {
        const struct rank_plan *rank = &job->plan.ranks[need];

        if (rank->slot > 0 || rank->gpu_set == NO_GPUS)
            continue;
        most = MAX(most, rank->sharers);
        if (!is_mapped && !check_weights(job, rank->sharers, err))
            return false;
        if (job->splits && masks && rank->sharers > (settings->share_count ? 1 : job->overlap))
            review_masks(job, need);
    }
    /* A map is made to give GPUs unequal numbers of ranks. */
    if (is_mapped && !check_weights(job, most, err))
        return false;
    const bool shared = most > 1;

    if (shared && job->gpus_per_rank > 1 && settings->gpus_per_rank != ALL_GPUS &&
        !job->facts->lease_slots)
        note_warning(&job->notes, "%u ranks with %u GPUs each overlap on the %u that there are",
                     job->problem.need_count, job->gpus_per_rank, job->pool.gpus.count);
    else if (shared && obstacle)
        notes_add(&job->notes, settings->share_count ? NOTE_WARNING : NOTE_ADVICE, SPEAKER_NODE,
                  "ranks share a GPU without dividing it: %s", obstacle);
    return true;
}

static void warn_of_far_ranks(struct job *job, const char *cpus)
{
    const struct problem *problem = &job->problem;
    struct idset far = {0};
    unsigned count = 0, first = 0;
    char list[64];

    for (unsigned need = 0; need < problem->need_count; need++)
        if (job->plan.ranks[need].is_far && (!problem->others.exist || need == problem->own_need)) {
            first = count++ ? first : need;
            idset_add(&far, need);
        }
    if (count > 0 && (problem->others.exist || job->facts->lease_slots))
        notes_add(&job->notes, NOTE_WARNING, problem->others.exist ? SPEAKER_SELF : first,
                  "no core near the rank's GPU is left; the job's CPUs are %s", cpus);
    else if (count > 0)
        note_warning(&job->notes, "no core near %s is left for rank%s %s; the job's CPUs are %s",
                     count > 1 ? "their GPUs" : "its GPU", plural(count),
                     idset_format(&far, list, sizeof list), cpus);
}

static void warn_if_kept_far(struct job *job)
{
    const struct machine *machine = job->facts->machine;
    const struct idset *cpus = &job->problem.cores.cpus;
    const uint16_t *gpus;
    const unsigned count = job_gpus(job, job->problem.own_need, &gpus);
    char own[100], near[100];
    struct idset near_cpus = {0};

    if (count == 0 || job->facts->launch.outer.placed || job->facts->lease_slots ||
        job->problem.cores.count == 0)
        return;
    for (unsigned nth = 0; nth < count; nth++)
        if (topology_is_near(&machine->topology, gpu_pool_near(job, gpus[nth]), cpus))
            return;
    topology_add_cpus(&machine->topology, gpu_pool_near(job, *gpus), &near_cpus);
    notes_add(&job->notes, NOTE_WARNING, SPEAKER_SELF,
              "the rank stays on CPUs %s, far from its GPU %u, which is near CPUs %s (%s)",
              idset_format(cpus, own, sizeof own), machine->gpus[*gpus].index,
              idset_format(&near_cpus, near, sizeof near), job->keep_reason);
}

static void warn_of_other_count(struct job *job)
{
    const unsigned asked = job_own_cores(job);
    unsigned cores;

    if (asked == 0 || job->facts->launch.outer.placed)
        return;
    job_cpus(job, job->problem.own_need, &cores);
    if (cores != asked)
        notes_add(&job->notes, NOTE_WARNING, SPEAKER_SELF,
                  "--cores asks for %u, but the rank has %u core%s (%s)", asked, cores,
                  plural(cores),
                  job->keep_reason ? job->keep_reason
                                   : "the others may not know of that; give all ranks one list");
}

void review_cores(struct job *job)
{
    const struct problem *problem = &job->problem;
    const unsigned first = core_request_count(problem->needs->request, &problem->cores);
    char cpus[128];

    if (job->cpus_passed_over)
        notes_add(&job->notes, NOTE_WARNING, SPEAKER_SELF,
                  "--cpus is passed over: it names none of the CPUs that the rank keeps (%s)",
                  job->keep_reason);
    if (*job->facts->launch.bad_restriction.text)
        notes_add(&job->notes, NOTE_WARNING, job_speaker_of_variables(job), "%s",
                  job->facts->launch.bad_restriction.text);
    warn_of_other_count(job);
    if (job->keep_reason) {
        warn_if_kept_far(job);
        note_reason(&job->notes, "the rank keeps its CPUs: %s", job->keep_reason);
        return;
    }
    idset_format(&problem->cores.cpus, cpus, sizeof cpus);
    if (job->facts->settings->cores.length > 0)
        note_reason(&job->notes, "the pool is CPUs %s, from %s; each rank gets what --cores says",
                    cpus, job->facts->launch.cpus_source);
    else
        note_reason(
            &job->notes, "the pool is CPUs %s, from %s; each rank gets %u core%s first, then %s",
            cpus, job->facts->launch.cpus_source, first, plural(first),
            problem->uses_all_cores || problem->sets.count == 0 ? "its part of the rest"
                                                                : "its part of those near its GPU");
    if (job->plan.division == DIVISION_BY_GPU)
        note_reason(&job->notes, "each GPU of the node has cores of its own, whoever uses it");
    if (job->plan.division == DIVISION_BY_RANK)
        note_reason(&job->notes, "cores are split by rank, since the others' GPUs are not known");
    if (job->plan.fewest_cores > 1)
        note_reason(
            &job->notes,
            "a GPU has few of the job's cores near it, so each rank gets %u, far ones if need be",
            job->plan.fewest_cores);
    warn_of_far_ranks(job, cpus);
}

static void advise_on_processes(struct job *job)
{
    for (unsigned need = 0; !job->pool.takes_turns && need < job->problem.need_count; need++) {
        const struct rank_plan *rank = &job->plan.ranks[need];
        const struct gpu *gpu = first_gpu(job, need);

        if (gpu && rank->slot == 0 && gpu->max_processes > 0 && rank->sharers > gpu->max_processes)
            note_advice(&job->notes,
                        "a GPU has %u ranks, but its driver runs only %u processes at once",
                        rank->sharers, gpu->max_processes);
    }
}

void job_advise(struct job *job)
{
    advise_on_threads(job);
    advise_on_processes(job);
}

void review_gpu_count(struct job *job)
{
    const struct machine *machine = job->facts->machine;
    const unsigned expected = job->facts->settings->expected_gpus;
    const unsigned count = machine->gpu_count + machine_count_hidden(machine);

    if (expected > 0 && count != expected)
        note_warning(&job->notes, "this node has %u GPU%s, but --expect-gpus says %u", count,
                     plural(count), expected);
}
