/* The variables whose values follow from one placement. A program hands them on to the ranks and
 * jobs that it starts, where they must not pass for the user's. So the mark holds a hash of each
 * value that gpurun chose. */
#pragma once

#include "job/job.h"

enum { DERIVED_COUNT = 10, DERIVED_TEXT_SIZE = DERIVED_COUNT * sizeof "4294967295," };

/* Notes in the job which of them still have the values that the outer gpurun gave them. */
void derived_read(struct job *job, struct text hashes);

/* Takes those that do not hold for this job out of job->env. */
void derived_forget(struct job *job);

/* The name of the nth variable if it was forgotten, or else NULL. */
const char *derived_forgotten(const struct job *job, unsigned nth);

/* The hashes for the mark, once the process has its new variables. Returns `buffer`. */
const char *derived_format(const struct job *job, char buffer[static DERIVED_TEXT_SIZE]);
