#include "job/daemon.h"

#include "base/env.h"
#include "vendor/daemon.h"
#include "vendor/vendor.h"

static bool has_daemon(const struct job *job)
{
    return job->gpus_per_rank > 0 && vendors[job->pool.vendor]->daemon;
}

/* A daemon that one rank has to itself does no harm, so a doubt counts as sharing. */
static bool may_share(const struct job *job, unsigned need)
{
    const struct launch *launch = &job->facts->launch;

    return job->plan.ranks[need].sharers > 1 || job->peers.crowded ||
           (launch->ranks != 1 && (launch->outer.placed || job->peers.ranks == RANKS_UNKNOWN ||
                                   (launch->lists == LISTS_UNKNOWN && !job->peers.are_all)));
}

static unsigned most_clients(const struct job *job, unsigned need)
{
    const uint16_t *gpus;

    return job_gpus(job, need, &gpus) ? job->facts->machine->gpus[*gpus].max_processes : 0;
}

enum daemon_use job_daemon_use(const struct job *job, unsigned need)
{
    const bool asked = job->facts->settings->daemon == DAEMON_WANTED;
    const uint16_t *gpus;

    if (!has_daemon(job) || job_gpus(job, need, &gpus) == 0)
        return DAEMON_NONE;
    if (asked && most_clients(job, need) > 0 &&
        job->plan.ranks[need].sharers > most_clients(job, need))
        return DAEMON_OVERFULL;
    if (!job->pool.takes_turns)
        return DAEMON_FOUND;
    return asked && may_share(job, need) ? DAEMON_OWN : DAEMON_NONE;
}

void job_review_daemon(struct job *job)
{
    if (job->facts->settings->daemon != DAEMON_WANTED || !has_daemon(job))
        return;
    const char *name = vendors[job->pool.vendor]->daemon->name;
    bool warned = false;

    for (unsigned need = 0; need < job->problem.need_count; need++) {
        const enum daemon_use use = job_daemon_use(job, need);

        if (use == DAEMON_OWN)
            note_reason(&job->notes, "each shared GPU gets an %s daemon of its own", name);
        if (use == DAEMON_FOUND)
            note_reason(&job->notes, "the %s daemon that runs already is used", name);
        if (use == DAEMON_OVERFULL && !warned)
            notes_add(&job->notes, NOTE_WARNING, job->problem.others.exist ? need : SPEAKER_NODE,
                      "a GPU has %u ranks, but %s takes only %u, so they are time-sliced",
                      job->plan.ranks[need].sharers, name, most_clients(job, need));
        warned |= use == DAEMON_OVERFULL;
    }
}

bool job_lacks_daemon(const struct job *job)
{
    const struct facts *facts = job->facts;
    bool shared = job->peers.crowded;

    if (!job->pool.takes_turns || !has_daemon(job) || facts->settings->daemon != DAEMON_DEFAULT ||
        facts->lease_slots || facts->launch.outer.placed)
        return false;
    for (unsigned need = 0; need < job->problem.need_count; need++)
        shared |= job->plan.ranks[need].sharers > 1;
    return shared;
}

/* Mixes in the values of the blank-separated variables. False if none is set. */
static bool hash_variables(uint64_t *hash, char *const *env, const char *names)
{
    struct text rest = text_of(names);
    char name[64];

    for (struct text item; text_split(&rest, ' ', &item);) {
        text_copy(name, sizeof name, item);
        const char *entry = env_find(env, name);

        *hash = hash_string(*hash, entry ? entry : "");
    }
    return env_find(env, names);
}

/* A scheduler kills all processes of a step when it ends, so two steps must not share a daemon; and
 * a fault of one launch should not reach another. But leases are taken by unrelated launches. */
uint64_t job_daemon_scope(const struct job *job)
{
    const struct launch *launch = &job->facts->launch;
    uint64_t hash = HASH_START;

    hash_variables(&hash, job->facts->env,
                   "SLURM_JOB_ID SLURM_STEP_ID FLUX_JOB_ID PBS_JOBID LSB_JOBID PALS_APID");
    /* A rank's own Python wrapper can pass for the launcher's process, so variables come first. */
    if (!job->facts->lease_slots &&
        !hash_variables(&hash, job->facts->env,
                        "PMIX_NAMESPACE TORCHELASTIC_RUN_ID MASTER_PORT "
                        "HOROVOD_GLOO_RENDEZVOUS_PORT"))
        hash = hash_bytes(hash, &launch->outer.launcher_pid, sizeof launch->outer.launcher_pid);
    return hash;
}
