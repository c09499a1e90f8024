#include "job/job.h"

#include "base/env.h"
#include "job/mark.h"
#include "job/resources.h"
#include "job/slurm.h"

#include <string.h>

enum { MAX_LAUNCHERS = 32 };

/* Launchers whose variables are here, in the table's order, but those that give a size first. */
static size_t list_candidates(char *const *env, const struct launcher **candidates)
{
    size_t count = 0, with_size = 0;

    for (const struct launcher *row = launchers; row < launchers + launcher_count; row++) {
        if (!env_find(env, row->rank_var) || (row->imitated && slurm_started(env, row->rank_var)))
            continue;
        if (row->find_size || env_find(env, row->size_var)) {
            for (size_t later = count++; later > with_size; later--)
                candidates[later] = candidates[later - 1];
            candidates[with_size++] = row;
        } else if (!row->proof_var) {
            candidates[count++] = row;
        }
    }
    return count;
}

/* The innermost launcher, or NULL. The outer ones' variables are still here, and stale. */
static const struct launcher *find_launcher(char *const *env, struct ancestry *ancestry)
{
    const struct launcher *candidates[MAX_LAUNCHERS];
    size_t count = list_candidates(env, candidates);

    if (count == 0)
        return NULL;
    bool in_slurm = env_find(env, launcher_slurm->rank_var);
    *ancestry =
        ancestry_find(candidates, count, in_slurm ? (pid_t)env_number(env, "SLURM_TASK_PID") : 0);
    if (ancestry->launcher)
        return ancestry->launcher;
    for (size_t i = 0; i < count; i++)
        if (!candidates[i]->proof_var || env_find(env, candidates[i]->proof_var))
            return candidates[i];
    return candidates[0];
}

static bool read_launcher_rank(struct job *job, const struct launcher *launcher, struct error *err)
{
    job->launcher = launcher->name;
    job->picks_device = launcher->picks_device;
    job->ranks = RANKS_UNKNOWN;
    return env_read_number(job->env, launcher->rank_var, 0, MAX_RANKS - 1, &job->rank, err) &&
           (!launcher->size_var ||
            env_read_number(job->env, launcher->size_var, 1, MAX_RANKS, &job->ranks, err));
}

/* The node also has the parents of a spawned rank, and nothing says how many. */
static bool read_spawned_rank(struct job *job, const struct launcher *launcher, struct error *err)
{
    if (!env_find(job->env, launcher->spawned_var))
        return true;
    job->ranks = RANKS_UNKNOWN;
    return !launcher->node_rank_var ||
           env_read_number(job->env, launcher->node_rank_var, 0, MAX_RANKS - 1, &job->rank, err);
}

static bool read_launcher(struct job *job, const struct launcher *launcher, pid_t launcher_pid,
                          struct job_override override, struct error *err)
{
    if (!read_launcher_rank(job, launcher, err) ||
        (!override.ranks && !read_spawned_rank(job, launcher, err)))
        return false;
    /* An outer gpurun may have asked already, and by now the program may be talking to it. */
    if (launcher->is_asked) {
        mark_read(job, launcher_pid);
        if (job->placed || (override.has_rank && override.ranks))
            return true;
    }
    return !launcher->find_size || launcher->find_size(job->env, launcher_pid, &job->ranks, err);
}

static bool check_rank(const struct job *job, const char *rank_source, const char *size_source,
                       struct error *err)
{
    return job->ranks == RANKS_UNKNOWN || job->rank < job->ranks ||
           fail(err, "%s is %u, but %s says this node has %u rank%s, counted from 0", rank_source,
                job->rank, size_source, job->ranks, plural(job->ranks));
}

static bool read_ranks(struct job *job, const struct launcher *launcher, pid_t launcher_pid,
                       struct job_override override, unsigned *launched, struct error *err)
{
    const char *rank_source = "the rank", *size_source = "the lack of a launcher";
    bool overridden = override.has_rank && override.ranks;
    struct error ignored;

    if (launcher) {
        if (!read_launcher(job, launcher, launcher_pid, override, overridden ? &ignored : err) &&
            !overridden)
            return false;
        rank_source = launcher->rank_var;
        size_source = launcher->size_var ? launcher->size_var : launcher->name;
    }
    *launched = job->ranks;
    if (override.has_rank && (override.rank != job->rank || !launcher))
        job->launcher = "--rank";
    if (override.has_rank) {
        job->rank = override.rank;
        rank_source = "--rank";
        if (job->ranks == 1)
            job->ranks = RANKS_UNKNOWN;
    }
    if (override.ranks) {
        job->ranks = override.ranks;
        size_source = "--ranks";
    }
    return check_rank(job, rank_source, size_source, err);
}

bool job_read(struct job *job, char **env, struct job_override override, struct error *err)
{
    struct ancestry ancestry = {0};
    const struct launcher *launcher = find_launcher(env, &ancestry);
    AUTO(words) command = {0};
    unsigned launched;

    *job = (struct job){.env = env, .launcher = "none", .ranks = 1};
    if (!read_ranks(job, launcher, ancestry.pid, override, &launched, err))
        return false;
    if (launcher == launcher_slurm)
        job->step = slurm_read_step(env);
    else
        words_add_commands(&command, &ancestry);
    if (launcher && launcher->correct_rank && !override.has_rank)
        launcher->correct_rank(job, &command);
    mark_read(job, ancestry.pid);
    /* With --ranks the user has said who shares, but Slurm knows better about its own tasks. */
    if (launched == job->ranks || launched == RANKS_UNKNOWN)
        job->lists = resources_read_lists(job, launcher, &ancestry, &command);
    if (override.ranks && !override.only_counts && job->lists != LISTS_SLURM)
        job->lists = LISTS_COMMON;
    resources_read_cpus(job, launcher, launched, &ancestry, &command);
    return resources_read_ctest(job, err);
}

void job_imagine(struct job *job, char **env, unsigned ranks, const struct idset *cpus)
{
    *job = (struct job){
        .env = env,
        .launcher = "none",
        .ranks = ranks,
        .own_cpus = *cpus,
        .pool_cpus = *cpus,
        .pool_source = "the machine's description",
    };
}

bool job_is_launcher(char *const *argv)
{
    for (size_t i = 0; i < launcher_count; i++)
        if (text_matches(text_of(basename(argv[0])), launchers[i].commands))
            return true;
    return false;
}
