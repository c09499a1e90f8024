/* Turns the facts into the planner's problem. */
#include "job/steps.h"

#include "base/env.h"
#include "job/daemon.h"

static enum visible choose_visible(const struct facts *facts)
{
    const struct settings *settings = facts->settings;

    if (settings->visible != VISIBLE_DEFAULT)
        return settings->visible;
    return facts->launch.picks_device && settings->gpus_per_rank <= 1 && !facts->lease_slots &&
                   settings->gpu_map.length == 0
               ? VISIBLE_ALL
               : VISIBLE_OWN;
}

/* Any of these is a choice of cards, which a second one could contradict. Cray MPICH's count cards
 * by number, and it aborts if FI_CXI_DEVICE_NAME has hidden the one they name. */
static bool can_assign_nics(struct job *job)
{
    static const char *const presets[] = {
        [NIC_INFINIBAND] = "UCX_NET_DEVICES FI_VERBS_DEVICE_NAME FI_VERBS_IFACE",
        [NIC_SLINGSHOT] = "FI_CXI_DEVICE_NAME MPICH_OFI_NIC_POLICY MPICH_OFI_NIC_MAPPING "
                          "MPICH_OFI_NUM_NICS",
    };
    const struct machine *machine = job->facts->machine;
    const char *preset = env_find(job->facts->env, presets[nic_fabric(machine)]);

    if (machine->nic_count == 0)
        note_warning(&job->notes, "--nic finds no InfiniBand port or Slingshot card that is up");
    else if (preset)
        note_reason(&job->notes, "--nic yields to %s", preset);
    return machine->nic_count > 0 && !preset;
}

static bool pose_problem(struct job *job, struct error *err)
{
    const struct settings *settings = job->facts->settings;
    const struct launch *launch = &job->facts->launch;
    struct problem *problem = &job->problem;

    _Static_assert((int)MAX_SHARES <= (int)MAX_WEIGHTS, "the planner takes all of --cu-shares");
    if (launch->ranks > 1)
        note_reason(&job->notes, "the node has %u ranks (launcher: %s)", launch->ranks,
                    launch->launcher);
    if (launch->outer.narrowed && launch->ranks > 1)
        note_warning(&job->notes,
                     "an outer gpurun placed the launcher of these ranks as one process, so they "
                     "have only its GPU and cores; put gpurun after the launcher alone");
    problem->machine = job->facts->machine;
    problem->weights = settings->share_count ? settings->shares : NULL;
    /* In a job of parts, the option may be this one's alone. */
    problem->uses_all_cores = settings->bind == BIND_ALL && launch->parts == PARTS_ONE;
    gpu_pool_choose(job);
    if (!cpu_pool_choose(job, err))
        return false;
    peers_find(job);
    job->follows_cpus = (launch->is_pinned || settings->bind == BIND_KEEP) &&
                        !problem->others.exist && launch->mask_count == launch->ranks &&
                        settings->order == ORDER_BLOCK;
    if (!launch->threads_are_common)
        problem->own_cores =
            job_own_threads(job) ? MAX(job_own_threads(job), launch->cores_per_rank) : 0;
    if (settings->bind == BIND_ALL && !problem->uses_all_cores)
        problem->own_cores = IDSET_LIMIT;
    if (launch->differing_option && job_own_cores(job)) {
        problem->own_cores = job_own_cores(job);
        /* Ranks that are not told apart would all take the same few. */
        problem->own_cores_are_exact = !problem->others.exist;
    }
    problem->assigns_nics = settings->nic && can_assign_nics(job);
    return needs_list(job, err) && parts_list_needs(job, err);
}

/* Ranks without GPUs may not run gpurun at all. */
static unsigned find_speaker(const struct job *job)
{
    for (unsigned need = 0;
         !job->problem.others.exist && !job->facts->lease_slots && need < job->problem.need_count;
         need++)
        if (job->plan.ranks[need].gpu_set != NO_GPUS)
            return need;
    return job->parts == PARTS_FIXED ? job->facts->launch.rank : 0;
}

bool job_plan(struct job *job, const struct facts *facts, struct error *err)
{
    *job = (struct job){
        .facts = facts,
        .parts = parts_find(facts),
        .visible = choose_visible(facts),
    };
    if (!pose_problem(job, err) || !plan_make(&job->plan, &job->problem, err) ||
        !cpu_pool_confine(job, err))
        return false;
    job->speaker = find_speaker(job);
    review_gpu_count(job);
    review_parts(job);
    review_gpus(job);
    job_review_daemon(job);
    if (!review_sharing(job, err))
        return false;
    review_cores(job);
    review_threads(job);
    review_targets(job);
    /* --check fails after its verdict, which says more. */
    if (facts->settings->strict && facts->settings->action != ACTION_CHECK &&
        notes_warning(&job->notes, 0))
        return fail(err, "%s (--strict)", notes_warning(&job->notes, 0));
    return !job->notes.incomplete || fail_memory(err);
}

void job_free(struct job *job)
{
    free(job->problem.needs);
    core_pool_free(&job->problem.cores);
    plan_free(&job->plan);
    notes_free(&job->notes);
}

struct idset job_cpus(const struct job *job, unsigned need, unsigned *cores)
{
    const struct rank_plan *rank = &job->plan.ranks[need];
    const struct core_pool *pool = &job->problem.cores;
    struct idset cpus = rank->core_count ? (struct idset){0} : pool->cpus;

    *cores = rank->core_count ? rank->core_count : pool->count;
    for (unsigned i = 0; i < rank->core_count; i++)
        topology_add_cpus(pool->topology,
                          (struct core_span){job->plan.cores[rank->first_core + i], 1}, &cpus);
    idset_intersect(&cpus, &pool->cpus);
    return cpus;
}

const char *job_obstacle_on_set(const struct job *job, unsigned set)
{
    const struct gpu_sets *sets = &job->problem.sets;
    const unsigned gpu = sets->members.at[sets->at[set].first];
    unsigned holders = 0;

    for (unsigned i = 0; i < sets->members.count; i++)
        holders += sets->members.at[i] == gpu;
    if (sets->at[set].count > 1 || holders > 1)
        return "a rank has several GPUs";
    return job->peers.first_has_others && gpu == *job->pool.listed_gpus.at
               ? "the scheduler may also give it to ranks that are near no GPU"
               : NULL;
}

struct cu_share job_cu_share(const struct job *job, unsigned need, const struct gpu *gpu)
{
    const struct rank_plan *rank = &job->plan.ranks[need];

    if (!job->splits || rank->sharers < 2 || job_obstacle_on_set(job, rank->gpu_set))
        return (struct cu_share){0};
    return cu_share(
        gpu, (struct sharing){rank->slot, rank->sharers, job->overlap, job->problem.weights});
}
