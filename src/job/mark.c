#include "job/mark.h"

#include "base/env.h"
#include "job/derived.h"

#include <stdio.h>

enum { ORIGIN, LAUNCHER, RANK, LAUNCHER_PID, RANKS, GPUS, LEASE, FIELD_COUNT };

void mark_read(struct job *job, pid_t launcher_pid)
{
    struct text mark = env_text(job->env, MARK_VARIABLE), fields[FIELD_COUNT], marked_host;
    char host[HOST_NAME_MAX + 1] = "";
    unsigned slurm_job = env_number(job->env, "SLURM_JOB_ID"), marked_job = 0, rank, pid, ranks;

    gethostname(host, sizeof host);
    snprintf(job->identity, sizeof job->identity, "%s:%u/%s/%u/%d", host, slurm_job, job->launcher,
             job->rank, launcher_pid);
    for (size_t i = 0; i < FIELD_COUNT; i++)
        if (!text_split(&mark, '/', &fields[i]))
            return;
    text_split(&fields[ORIGIN], ':', &marked_host);
    text_to_unsigned(fields[ORIGIN], &marked_job);
    bool same_host = text_is(marked_host, host), leased = text_is(fields[LEASE], "lease");
    /* sbatch hands the mark to a new job, which may start on the same host. */
    bool same_job = slurm_job == 0 || marked_job == 0 || slurm_job == marked_job;
    /* A job that is started from outside Slurm is bound by a lease, but not by a rank's share. */
    bool entered_slurm = slurm_job != 0 && marked_job == 0;

    derived_read(job, mark, same_host, same_job && (leased || !entered_slurm));
    if (!same_host || !same_job || !text_to_unsigned(fields[RANK], &rank) ||
        !text_to_unsigned(fields[LAUNCHER_PID], &pid) || !text_to_unsigned(fields[RANKS], &ranks) ||
        ranks > MAX_RANKS || (ranks != RANKS_UNKNOWN && rank >= ranks))
        return;
    job->leased = leased;
    /* A container between the two hides the launcher's process. */
    job->placed = text_is(fields[LAUNCHER], job->launcher) && rank == job->rank &&
                  (launcher_pid == 0 || pid == (unsigned)launcher_pid) &&
                  (job->ranks == RANKS_UNKNOWN || ranks == job->ranks) &&
                  idset_parse_list(fields[GPUS], &job->placed_gpus);
    job->narrowed = !job->placed && !job->leased && ranks == 1;
    if (job->placed)
        job->ranks = ranks;
}

const char *mark_format(const struct job *job, const struct idset *gpus, bool leased,
                        const char *hashes, char *buffer, size_t size)
{
    char list[1024];

    snprintf(buffer, size, "%s/%u/%s/%s/%s", job->identity, job->ranks,
             idset_format(gpus, list, sizeof list), leased ? "lease" : "", hashes);
    return buffer;
}
