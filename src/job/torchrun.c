#include "job/torchrun.h"

#include "base/env.h"

void torchrun_correct_rank(struct job *job, const struct words *command)
{
    bool is_virtual = env_number(job->env, "PET_VIRTUAL_LOCAL_RANK");

    for (const char *word = NULL; (word = words_next(command, word));)
        is_virtual |= text_matches(text_of(word), "--virtual-local-rank --virtual_local_rank");
    /* A node's workers have consecutive global ranks, so the remainders differ. */
    if (is_virtual && job->rank == 0 && job->ranks != RANKS_UNKNOWN)
        job->rank = env_number(job->env, "RANK") % job->ranks;
}
