/* torchrun's --virtual-local-rank gives every worker the local rank 0. */
#pragma once

#include "job/ancestry.h"

/* Tells such workers apart. The job has its rank and the count of ranks. */
void torchrun_correct_rank(struct job *job, const struct words *command);
