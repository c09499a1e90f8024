/* The pool of CPUs: what the job owns on this node. */
#include "job/resources.h"

#include "base/env.h"
#include "base/kernel.h"
#include "job/slurm.h"
#include "job/wishes.h"

#include <errno.h>
#include <string.h>

/* The cpuset cgroup's CPUs: the kernel trims any wider wish to them. */
static struct idset read_ceiling(const struct idset *own)
{
    struct idset ceiling;

    memset(&ceiling, 0xff, sizeof ceiling);
    if (!kernel_set_cpus(0, &ceiling) || !kernel_get_cpus(0, &ceiling))
        ceiling = *own;
    kernel_set_cpus(0, own);
    return ceiling;
}

static void read_slurm_masks(struct job *job, unsigned tasks)
{
    struct slurm_list masks = {.whole = job->step.cpu_masks};
    struct idset mask, pool = {0}, ceiling = read_ceiling(&job->own_cpus);
    bool own_is_listed = false;

    for (unsigned task = 0; task < tasks; task++) {
        if (!idset_parse_hex(slurm_list_next(&masks), &mask)) {
            job->keep_reason = "SLURM_CPU_BIND_LIST is not a list of masks";
            return;
        }
        idset_intersect(&mask, &ceiling);
        idset_unite(&pool, &mask);
        own_is_listed |= idset_equal(&mask, &job->own_cpus);
    }
    if (!own_is_listed)
        job->keep_reason = "the rank was bound again after srun";
    job->pool_cpus = pool;
    job->pool_source = "srun's masks";
}

/* A launcher that is unbound, like whatever started it, also has the CPUs of other jobs. */
static bool launcher_bound_itself(const struct job *job, const struct ancestry *ancestry)
{
    const char *sign = ancestry->launcher->pool_var;
    struct idset above;

    return !sign ||
           (env_find(job->env, sign) && !env_find(job->env, ancestry->launcher->plugin_vars)) ||
           (kernel_get_cpus(ancestry->parent, &above) && !idset_equal(&above, &job->pool_cpus));
}

static void read_launcher_mask(struct job *job, const struct ancestry *ancestry, bool may_be_bound)
{
    struct idset given;

    if (idset_equal(&job->pool_cpus, &job->own_cpus))
        return;
    if (!may_be_bound || !launcher_bound_itself(job, ancestry) ||
        (kernel_get_cpus(ancestry->task, &given) && !idset_equal(&given, &job->own_cpus)))
        job->keep_reason = "the rank was bound by something other than the launcher";
    /* Open MPI binds without regard to its own mask, so own_cpus is no part of the pool. */
    struct idset ceiling = read_ceiling(&job->own_cpus);
    idset_intersect(&job->pool_cpus, &ceiling);
    if (idset_count(&job->pool_cpus) == 0)
        job->keep_reason = "the rank is in another cpuset than the launcher";
}

static void read_pool(struct job *job, const struct launcher *launcher, unsigned launched,
                      const struct ancestry *ancestry)
{
    bool may_be_bound = env_find(job->env, launcher->bound_vars);

    if (job->step.cpu_masks.length > 0 && launched > 1) {
        read_slurm_masks(job, launched);
    } else if (launcher->parent_has_pool && ancestry->pid &&
               kernel_get_cpus(ancestry->pid, &job->pool_cpus)) {
        job->pool_source = "the launcher's affinity";
        read_launcher_mask(job, ancestry, may_be_bound);
    } else if (may_be_bound && launched != 1) {
        struct idset ceiling = read_ceiling(&job->own_cpus);

        if (!idset_equal(&ceiling, &job->own_cpus))
            job->keep_reason = "the launcher bound the rank and does not tell the job's CPUs";
    }
}

/* A job that has the whole node may have asked for any number of CPUs. */
static unsigned infer_cpus_per_rank(const struct job *job)
{
    struct idset ceiling = read_ceiling(&job->own_cpus);

    return job->ranks == RANKS_UNKNOWN || idset_equal(&ceiling, &job->pool_cpus)
               ? 0
               : idset_count(&job->pool_cpus) / job->ranks;
}

static void grant_wishes(struct job *job, const struct ancestry *ancestry,
                         const struct words *command)
{
    AUTO(words) launcher_env = {0};
    bool narrowed = !idset_equal(&job->pool_cpus, &job->own_cpus);

    if (narrowed)
        words_add_environments(&launcher_env, ancestry);
    struct wishes wishes = wishes_read(job->env, &launcher_env, command);
    job->cores_per_rank = MIN(wishes.cores_per_rank, IDSET_LIMIT);
    /* A rank on all the launcher's CPUs was not bound, whatever the words say. */
    if (!wishes.names_cpus || (ancestry->pid && !narrowed))
        return;
    if (!wishes.divides && wishes.set_size > 0 && idset_count(&job->own_cpus) >= wishes.set_size) {
        job->pool_cpus = job->own_cpus;
        job->pool_source = "the set of CPUs that the launcher was given";
        job->keep_reason = NULL;
    } else {
        job->keep_reason = "the launcher was given a list of CPUs";
    }
}

/* Sites that run mpibind set this to keep jobs off the system's cores. To mpibind, whatever is not
 * a list is the name of a file. */
static void read_site_fence(struct job *job)
{
    struct text fence = env_text(job->env, "MPIBIND_RESTRICT");
    struct idset cpus;

    if (fence.length == 0)
        return;
    if (text_is(env_text(job->env, "MPIBIND_RESTRICT_TYPE"), "mem") ||
        !idset_parse_list(fence, &cpus)) {
        job->keep_reason = "MPIBIND_RESTRICT names NUMA nodes or a file";
        return;
    }
    idset_intersect(&job->pool_cpus, &cpus);
    if (idset_count(&job->pool_cpus) == 0)
        job->keep_reason = "MPIBIND_RESTRICT leaves none of the job's CPUs";
}

void resources_read_cpus(struct job *job, const struct launcher *launcher, unsigned launched,
                         const struct ancestry *ancestry, const struct words *command)
{
    if (!kernel_get_cpus(0, &job->own_cpus))
        job->affinity_error = errno;
    job->pool_cpus = job->own_cpus;
    job->pool_source = "this process's affinity";
    job->granted_cpus = env_number(job->env, "SLURM_CPUS_ON_NODE");
    if (job->affinity_error) {
        job->keep_reason = "the kernel does not tell the affinity";
        return;
    }
    if (launcher) {
        job->cpus_per_rank = env_number(job->env, launcher->cpus_var);
        read_pool(job, launcher, launched, ancestry);
        if (launcher->sizes_pool)
            job->cpus_per_rank = infer_cpus_per_rank(job);
        if (launcher->takes_wishes)
            grant_wishes(job, ancestry, command);
    }
    read_site_fence(job);
}
