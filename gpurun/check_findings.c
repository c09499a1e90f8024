/* Puts a planned placement before the judge. */
#include "check.h"

#include "base/env.h"
#include "job/daemon.h"
#include "job/steps.h"
#include "vendor/usage.h"
#include "vendor/vendor.h"

static bool add_threads(struct rank_evidence *rank, const struct idset *cpus, char *const *env,
                        struct error *err)
{
    const struct thread_evidence threads = {
        *cpus, MAX(launch_read_threads(env_get(env, "OMP_NUM_THREADS")), 1), NO_CPU, UNMEASURED};

    return idset_count(cpus) == 0 || evidence_add_threads(rank, &threads, err);
}

/* Ranks that keep their CPUs do not know each other's, unless the launcher tells. */
static bool add_other_rank(struct evidence *evidence, const struct job *job, unsigned need,
                           struct error *err)
{
    struct rank_evidence *rank = evidence_add_rank(evidence, err);
    const uint16_t *gpus;
    unsigned cores;
    const struct idset cpus = job->plan.ranks[need].core_count > 0
                                  ? job_cpus(job, need, &cores)
                                  : launch_rank_cpus(&job->facts->launch, need);

    if (!rank)
        return false;
    for (unsigned nth = job_gpus(job, need, &gpus); nth-- > 0;)
        idset_add(&rank->gpus, gpus[nth]);
    return add_threads(rank, &cpus, job->facts->env, err);
}

/* NULL where only fewer ranks help. */
static const char *find_sharing_cure(const struct job *job, const struct gpu *gpu)
{
    const struct vendor_usage *usage = vendors[gpu->vendor]->usage;

    switch (job_daemon_use(job, job->problem.own_need)) {
    case DAEMON_OWN:
        return "mend what kept the daemon from starting, which a warning names unless -q is given";
    case DAEMON_NONE:
        return usage && job->pool.takes_turns ? usage->sharing_cure : NULL;
    default:
        return NULL;
    }
}

static void count_sharers(struct evidence *evidence, const struct job *job, bool has_daemon)
{
    const unsigned sharers =
        job->facts->lease_slots ? 1 : job->plan.ranks[job->problem.own_need].sharers;
    const bool takes_turns =
        !has_daemon &&
        (job->pool.takes_turns || job_daemon_use(job, job->problem.own_need) == DAEMON_OVERFULL);

    IDSET_FOREACH (at, &evidence->ranks->gpus) {
        const struct gpu *gpu = &evidence->machine->gpus[at];
        unsigned listed = 0;

        /* The plan counts those with the same set, and in a map two sets can overlap. */
        for (unsigned i = 0; i < evidence->rank_count; i++)
            listed += idset_has(&evidence->ranks[i].gpus, at);
        evidence->gpus[at] = (struct gpu_evidence){
            .processes = MAX(sharers, listed),
            .max_processes = takes_turns ? 1 : gpu->max_processes,
            .sharing_cure = find_sharing_cure(job, gpu),
        };
    }
}

/* The own rank comes first. */
static bool describe_node(struct evidence *evidence, const struct job *job,
                          const struct rank_evidence *own, struct error *err)
{
    const struct facts *facts = job->facts;
    const struct problem *problem = &job->problem;
    const struct idset cpus = evidence_cpus(own);
    struct rank_evidence *first = evidence_add_rank(evidence, err);

    if (!first || !add_threads(first, &cpus, environ, err))
        return false;
    first->gpus = own->gpus;
    first->policy_nodes = own->policy_nodes;
    evidence->is_whole_job = !problem->others.exist && !facts->lease_slots &&
                             !facts->launch.outer.placed && problem->need_count <= MAX_JUDGED_RANKS;
    for (unsigned need = 0; evidence->is_whole_job && need < problem->need_count; need++)
        if (need != problem->own_need && !add_other_rank(evidence, job, need, err))
            return false;
    /* Some parts of a job may use no GPU. */
    evidence->is_whole_job &= job->parts == PARTS_ONE;
    evidence->is_mapped = facts->settings->gpu_map.length > 0;
    evidence->job_gpus = gpu_list_members(&job->pool.gpus);
    return true;
}

bool check_judge(const struct job *job, const struct rank_evidence *own, bool has_daemon,
                 struct findings *findings, struct error *err)
{
    AUTO(evidence)
    evidence = {.machine = job->facts->machine,
                .expected_gpus = job->facts->settings->expected_gpus};
    AUTO(findings) all = {0};

    if (!describe_node(&evidence, job, own, err))
        return false;
    count_sharers(&evidence, job, has_daemon);
    if (!judge(&evidence, &all, err))
        return false;
    /* Where a name stands for some GPU of its kind, nothing is known of where that is. */
    for (const struct finding *finding = all.items; finding < all.items + all.count; finding++)
        if (idset_has(&finding->ranks, 0) &&
            !(job->pool.anonymous &&
              (finding->kind == FINDING_FAR_GPU || finding->kind == FINDING_FAR_MEMORY)))
            findings_add(findings, finding->kind, IDSET_OF(0), finding->cure, "%s", finding->text);
    return !*findings->fault.text || fail_memory(err);
}
