/* The CPUs that the job owns on this node. */
#include "launch/launcher.h"

#include "base/kernel.h"

#include <errno.h>
#include <string.h>

const struct idset *reader_cpuset(struct reader *reader, struct launch *launch)
{
    if (!reader->has_cpuset && !kernel_get_allowed_cpus(&reader->cpuset)) {
        reader->cpuset = launch->own_cpus;
        launch->keep_reason = "the kernel does not tell the cpuset";
    }
    reader->has_cpuset = true;
    return &reader->cpuset;
}

struct idset launch_rank_cpus(const struct launch *launch, unsigned rank)
{
    struct idset cpus = {0};

    if (rank < launch->mask_count)
        memcpy(cpus.words, &launch->rank_masks[rank * launch->mask_words],
               launch->mask_words * sizeof *cpus.words);
    return cpus;
}

static void unite_rank_masks(struct reader *reader, struct launch *launch)
{
    bool own_is_listed = false;

    launch->job_cpus = (struct idset){0};
    launch->cpus_source = "srun's masks";
    for (unsigned rank = 0; rank < launch->mask_count; rank++) {
        struct idset mask = launch_rank_cpus(launch, rank);

        idset_intersect(&mask, reader_cpuset(reader, launch));
        idset_unite(&launch->job_cpus, &mask);
        own_is_listed |= idset_equal(&mask, &launch->own_cpus);
    }
    launch->is_pinned &= own_is_listed;
    if (!own_is_listed)
        launch->keep_reason = "the rank was bound again after srun";
}

static void review_parents_cpus(struct reader *reader, struct launch *launch, bool may_be_bound)
{
    const struct launcher *launcher = reader->launcher;
    struct idset given;

    launch->cpus_source = "the launcher's affinity";
    if (idset_equal(&launch->job_cpus, &launch->own_cpus))
        return;
    if (!may_be_bound ||
        (launcher->parent_is_bound && !launcher->parent_is_bound(reader, &launch->job_cpus)) ||
        (kernel_get_cpus(reader->task, &given) && !idset_equal(&given, &launch->own_cpus)))
        launch->keep_reason = "the rank was bound by something other than the launcher";
    /* Open MPI binds without regard to its own mask, so own_cpus is no part of the job's. */
    idset_intersect(&launch->job_cpus, reader_cpuset(reader, launch));
    if (idset_count(&launch->job_cpus) == 0)
        launch->keep_reason = "the rank is in another cpuset than the launcher";
}

static void read_launchers_cpus(struct reader *reader, struct launch *launch)
{
    const struct launcher *launcher = reader->launcher;
    bool may_be_bound = env_find(reader->env, launcher->bound_vars);

    launch->cpus_per_rank = env_number(reader->env, launcher->cpus_var);
    if (launch->mask_count > 0)
        unite_rank_masks(reader, launch);
    else if (launcher->parent_has_cpus && reader->pids[0] &&
             kernel_get_cpus(reader->pids[0], &launch->job_cpus))
        review_parents_cpus(reader, launch, may_be_bound);
    else if (!launch->keep_reason && may_be_bound && reader->launched != 1 &&
             !idset_equal(reader_cpuset(reader, launch), &launch->own_cpus))
        launch->keep_reason = "the launcher bound the rank and does not tell the job's CPUs";
    if (launcher->read_requests)
        launcher->read_requests(reader, launch);
}

/* Sites that run mpibind set this to keep jobs off the system's cores. To mpibind, whatever is not
 * a list is the name of a file. */
static void read_site_restriction(char *const *env, struct launch *launch)
{
    struct text restriction = env_text(env, "MPIBIND_RESTRICT");
    struct idset cpus;

    if (restriction.length == 0)
        return;
    if (text_is(env_text(env, "MPIBIND_RESTRICT_TYPE"), "mem") ||
        !idset_parse_list(restriction, &cpus)) {
        if (!idset_parse_list(restriction, &cpus) &&
            access(env_get(env, "MPIBIND_RESTRICT"), F_OK) != 0)
            error_set(&launch->bad_restriction,
                      "MPIBIND_RESTRICT='%.*s' is neither a list of numbers nor a file, so ranks "
                      "keep their CPUs",
                      TEXT_QUOTE(restriction));
        launch->keep_reason = "MPIBIND_RESTRICT names NUMA nodes or a file";
        return;
    }
    idset_intersect(&launch->job_cpus, &cpus);
    if (idset_count(&launch->job_cpus) == 0)
        launch->keep_reason = "MPIBIND_RESTRICT leaves none of the job's CPUs";
}

unsigned launch_read_threads(const char *value)
{
    struct text levels = text_of(value), outermost;
    unsigned threads = 0;

    text_split(&levels, ',', &outermost);
    text_to_unsigned(outermost, &threads);
    return threads;
}

/* A wrapper, or one part of the job, may have set another number for each rank. */
static void read_threads(struct reader *reader, struct launch *launch)
{
    static const char name[] = "OMP_NUM_THREADS";

    launch->threads_are_common =
        launch->ranks == 1 || (reader->override.ranks && !reader->override.only_counts);
    if (launch->threads_are_common)
        return;
    struct mentions given = mentions_find(reader, reader_command, name);

    if (!given.value || launch->parts != PARTS_ONE)
        given = mentions_find(reader, reader_environment, name);
    launch->launchers_threads = launch_read_threads(given.value);
    launch->threads_are_common =
        launch->launchers_threads == launch_read_threads(env_get(reader->env, name));
}

void cpus_read(struct reader *reader, struct launch *launch)
{
    if (!kernel_get_cpus(0, &launch->own_cpus))
        launch->affinity_error = errno;
    launch->job_cpus = launch->own_cpus;
    launch->cpus_source = "this process's affinity";
    launch->granted_cpus = slurm_count_cpus(reader->env);
    if (launch->affinity_error) {
        launch->keep_reason = "the kernel does not tell the affinity";
        return;
    }
    if (reader->launcher)
        read_launchers_cpus(reader, launch);
    read_threads(reader, launch);
    read_site_restriction(reader->env, launch);
}
