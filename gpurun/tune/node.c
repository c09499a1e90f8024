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
        .takes_turns = job->pool.takes_turns,
        .is_masked = has_gpus && job->facts->machine->gpus[*job->pool.gpus.at].grain > 0,
    };
}

bool node_read(struct node *node, const struct settings *settings, struct error *err)
{
    /* Only what shapes the pools: a list for each rank would not fit a plan of one. */
    struct settings one_rank = {.action = ACTION_PLAN,
                                .plan_ranks = 1,
                                .argv = (char *[]){NULL},
                                .cpus = settings->cpus,
                                .excluded_cpus = settings->excluded_cpus,
                                .reserved_cores = settings->reserved_cores,
                                .gpus_per_rank = settings->gpus_per_rank,
                                .device_types = settings->device_types};
    AUTO(facts) facts = {0};
    AUTO(job) job = {0};

    /* Else a lone process would keep a whole list as its one set. */
    one_rank.gpus_per_rank = MAX(one_rank.gpus_per_rank, 1);
    if (!facts_read(&facts, &one_rank, NULL, err) || !job_plan(&job, &facts, err))
        return false;
    node_describe(node, &job);
    return true;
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
