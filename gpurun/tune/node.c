#include "tune/node.h"

#include "job/job.h"
#include "vendor/daemon.h"

static void node_describe(struct node *node, const struct job *job)
{
    const struct core_pool *cores = &job->problem.cores;
    const bool has_gpus = job->gpus_per_rank > 0;
    struct idset numas = {0};

    for (unsigned i = 0; i < cores->count; i++)
        idset_add(&numas, cores->topology->cores[cores->cores[i]].numa);
    *node = (struct node){
        .gpus = has_gpus ? job->pool.gpus.count / job->gpus_per_rank : 0,
        .cores = cores->count,
        .numas = idset_count(&numas),
        .has_smt = cores->most_threads > 1,
        .has_daemon = has_gpus && vendors[job->pool.vendor]->daemon,
        .takes_turns = job->pool.takes_turns,
        .is_masked = has_gpus && job->facts->machine->gpus[*job->pool.gpus.at].grain > 0,
    };
}

/* Only what shapes the pools. */
static struct settings settings_for_plan(const struct settings *settings, unsigned ranks)
{
    static char *const no_program[] = {NULL};

    return (struct settings){.action = ACTION_PLAN,
                             .plan_ranks = ranks,
                             .argv = no_program,
                             .cpus = settings->cpus,
                             .excluded_cpus = settings->excluded_cpus,
                             .reserved_cores = settings->reserved_cores,
                             .gpus_per_rank = settings->gpus_per_rank,
                             .device_types = settings->device_types};
}

bool node_read(struct node *node, const struct settings *settings, struct error *err)
{
    struct settings one_rank = settings_for_plan(settings, 1);
    AUTO(facts) facts = {0};
    AUTO(job) job = {0};

    /* Else a lone process would keep a whole list as its one set. */
    one_rank.gpus_per_rank = MAX(one_rank.gpus_per_rank, 1);
    if (!facts_read(&facts, &one_rank, NULL, err) || !job_plan(&job, &facts, err))
        return false;
    node_describe(node, &job);
    return true;
}

unsigned node_count_sharers(const struct settings *settings, unsigned ranks)
{
    struct settings planned = settings_for_plan(settings, ranks);
    AUTO(facts) facts = {0};
    AUTO(job) job = {0};
    struct error ignored;
    unsigned most = 1;

    planned.gpu_map = settings->gpu_map;
    planned.cores = settings->cores;
    /* Some node of the job may have only ranks with GPUs. */
    if (!settings->gpu_ranks.job_wide)
        planned.gpu_ranks = settings->gpu_ranks;
    if (!facts_read(&facts, &planned, NULL, &ignored) || !job_plan(&job, &facts, &ignored))
        return 0;
    for (unsigned need = 0; need < job.problem.need_count; need++)
        if (job.plan.ranks[need].gpu_set != NO_GPUS)
            most = MAX(most, job.plan.ranks[need].sharers);
    return most;
}

bool node_end_work(pid_t pid, struct error *err)
{
    for (unsigned vendor = 0; vendor < vendor_count; vendor++)
        if (vendors[vendor]->daemon && !vendors[vendor]->daemon->end_work(pid, err))
            return false;
    return true;
}

bool node_is_daemon(const char *name)
{
    for (unsigned vendor = 0; vendor < vendor_count; vendor++)
        if (vendors[vendor]->daemon &&
            text_matches(text_of(name), vendors[vendor]->daemon->processes))
            return true;
    return false;
}
