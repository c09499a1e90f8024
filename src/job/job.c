/* Turns the facts into the planner's problem. */
#include "job/steps.h"

#include "base/env.h"
#include "job/daemon.h"

static enum visible choose_visible(const struct facts *facts)
{
    const struct settings *settings = facts->settings;

    if (settings->visible != VISIBLE_DEFAULT)
        return settings->visible;
    return facts->launch.picks_device && settings->gpus_per_rank <= 1 && !facts->lease_slots
               ? VISIBLE_ALL
               : VISIBLE_OWN;
}

static unsigned count_gpus_per_rank(struct job *job)
{
    const struct launch *launch = &job->facts->launch;
    const unsigned asked = job->facts->settings->gpus_per_rank, have = job->pool.gpus.count;
    bool granted = launch->ranks == 1 && idset_count(&launch->granted_gpus) > 0;

    if (launch->outer.placed || asked == ALL_GPUS ||
        (asked == 0 && (job->peers.keep_list || granted) && job->visible != VISIBLE_ALL))
        return have;
    if (asked > have && have > 0)
        note_warning(&job->notes, "%u GPUs for each rank were asked for, but there %s only %u",
                     asked, have == 1 ? "is" : "are", have);
    return MIN(MAX(asked, 1), have);
}

static void form_sets(struct job *job)
{
    struct gpu_sets *sets = &job->problem.sets;

    job->gpus_per_rank = count_gpus_per_rank(job);
    gpu_sets_form(sets, job->facts->machine, &job->pool.gpus, job->gpus_per_rank);
    for (unsigned i = 0; i < sets->members.count; i++)
        sets->near[i] = gpu_pool_near(job, sets->members.at[i]);
}

/* A lease has a need for each slot. Where it is not known who else is there, each set of GPUs has
 * one, and ranks take them in turn. */
static bool list_needs(struct job *job, struct error *err)
{
    const struct settings *settings = job->facts->settings;
    const struct launch *launch = &job->facts->launch;
    struct problem *problem = &job->problem;
    const unsigned sets = problem->sets.count, slots = job->facts->lease_slots;
    const unsigned cpus = MAX(omp_threads(job->facts->env), launch->cpus_per_rank);
    const struct core_request request = {(uint16_t)MIN(cpus, UINT16_MAX),
                                         (uint16_t)launch->cores_per_rank};
    const unsigned count = slots || job->peers.ranks == RANKS_UNKNOWN ? MAX(sets * MAX(slots, 1), 1)
                                                                      : job->peers.ranks;

    /* A bias is meant to keep two jobs apart, which spreading each over the node would undo. */
    job->in_turn = settings->order == ORDER_MODULO || job->visible == VISIBLE_ALL ||
                   (settings->biased && count < sets);
    problem->cyclic = settings->order == ORDER_CYCLIC || job->in_turn;
    problem->need_count = count;
    problem->own_need = job->peers.rank % count;
    if (!(problem->needs = calloc(count, sizeof *problem->needs)))
        return fail_memory(err);
    for (unsigned i = 0; i < count; i++)
        problem->needs[i] = (struct need){sets == 0                 ? NO_GPUS
                                          : !slots && !job->in_turn ? ANY_GPUS
                                          : problem->cyclic         ? i % sets
                                                                    : i / slots,
                                          request};
    return true;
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
    problem->uses_all_cores = settings->bind == BIND_ALL;
    gpu_pool_choose(job);
    if (!cpu_pool_choose(job, err))
        return false;
    peers_find(job);
    form_sets(job);
    problem->assigns_nics = settings->nic && can_assign_nics(job);
    return list_needs(job, err);
}

bool job_plan(struct job *job, const struct facts *facts, struct error *err)
{
    *job = (struct job){.facts = facts, .visible = choose_visible(facts)};
    if (!pose_problem(job, err) || !plan_make(&job->plan, &job->problem, err))
        return false;
    if (job->plan.division == DIVISION_UNSAFE &&
        !cpu_pool_keep(job, "moving it nearer to its GPU could put it on another rank's cores",
                       err))
        return false;
    site_review_gpus(job);
    review_gpus(job);
    job_review_daemon(job);
    if (!review_sharing(job, err))
        return false;
    review_cores(job);
    review_targets(job);
    if (facts->settings->strict && notes_warning(&job->notes, 0))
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

struct cu_share job_cu_share(const struct job *job, unsigned need, const struct gpu *gpu)
{
    const struct rank_plan *rank = &job->plan.ranks[need];

    if (!job->splits || rank->sharers < 2)
        return (struct cu_share){0};
    return cu_share(
        gpu, (struct sharing){rank->slot, rank->sharers, job->overlap, job->problem.weights});
}
