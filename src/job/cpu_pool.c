/* Which CPUs the ranks may divide, or why each keeps its own. */
#include "job/steps.h"

#include "base/env.h"

#include <ctype.h>
#include <string.h>

unsigned omp_threads(char *const *env)
{
    struct text levels = env_text(env, "OMP_NUM_THREADS"), outermost;
    unsigned threads = 0;

    text_split(&levels, ',', &outermost);
    text_to_unsigned(outermost, &threads);
    return threads;
}

static bool openmp_names_cpus(char *const *env)
{
    struct text places = env_text(env, "OMP_PLACES");
    const char *affinity = env_get(env, "KMP_AFFINITY");

    return (places.length > 0 && !isalpha((unsigned char)*places.start)) ||
           env_find(env, "GOMP_CPU_AFFINITY") || (affinity && strcasestr(affinity, "proclist"));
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

static bool make_pool(struct job *job, struct idset cpus, struct error *err)
{
    const struct topology *topology = &job->facts->machine->topology;

    site_leave_out_cpus(job, &cpus);
    if (job->facts->settings->no_smt)
        cpus = first_threads(topology, &cpus);
    return core_pool_make(&job->problem.cores, topology, &cpus) || fail_memory(err);
}

bool cpu_pool_keep(struct job *job, const char *reason, struct error *err)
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
