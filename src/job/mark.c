#include "job/mark.h"

#include "base/env.h"
#include "job/derived.h"
#include "job/variable.h"

#include <stdio.h>

enum { ORIGIN, LAUNCHER, RANK, LAUNCHER_PID, RANKS, GPUS, LEASE, FIELD_COUNT };

/* sbatch hands the mark to a new job, which may start on the same host. */
static bool is_from_here(struct text origin, const char *host, unsigned slurm_job)
{
    struct text name;
    unsigned marked_job = 0;

    text_split(&origin, ':', &name);
    text_to_unsigned(origin, &marked_job);
    return text_is(name, host) && (marked_job == 0 || slurm_job == 0 || marked_job == slurm_job);
}

void mark_read(struct job *job, pid_t launcher_pid)
{
    struct text mark = env_text(job->env, MARK_VARIABLE), fields[FIELD_COUNT];
    char host[HOST_NAME_MAX + 1] = "";
    unsigned slurm_job = variable_hint(job->env, "SLURM_JOB_ID"), rank, pid, ranks;

    gethostname(host, sizeof host);
    snprintf(job->identity, sizeof job->identity, "%s:%u/%s/%u/%d", host, slurm_job, job->launcher,
             job->rank, launcher_pid);
    for (size_t i = 0; i < FIELD_COUNT; i++)
        if (!text_split(&mark, '/', &fields[i]))
            return;
    derived_read(job, mark);
    job->nested = is_from_here(fields[ORIGIN], host, slurm_job);
    if (!job->nested || !text_to_unsigned(fields[RANK], &rank) ||
        !text_to_unsigned(fields[LAUNCHER_PID], &pid) || !text_to_unsigned(fields[RANKS], &ranks) ||
        ranks > MAX_RANKS || (ranks != RANKS_UNKNOWN && rank >= ranks))
        return;
    job->leased = text_is(fields[LEASE], "lease");
    /* A container between the two hides the launcher's process. */
    job->placed = text_is(fields[LAUNCHER], job->launcher) && rank == job->rank &&
                  (launcher_pid == 0 || pid == (unsigned)launcher_pid) &&
                  (job->ranks == RANKS_UNKNOWN || ranks == job->ranks) &&
                  idset_parse_list(fields[GPUS], &job->placed_gpus);
    job->narrowed = !job->placed && !job->leased && ranks == 1;
    if (job->placed)
        job->ranks = ranks;
}

const char *mark_format(const struct job *job, const struct idset *gpus, bool leased, char *buffer,
                        size_t size)
{
    char list[1024], hashes[DERIVED_TEXT_SIZE];

    snprintf(buffer, size, "%s/%u/%s/%s/%s", job->identity, job->ranks,
             idset_format(gpus, list, sizeof list), leased ? "lease" : "",
             derived_format(job, hashes));
    return buffer;
}
