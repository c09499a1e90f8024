/* The variables whose values follow from one placement. A program hands them on to the ranks and
 * jobs that it starts, where they must not pass for the user's. So the mark holds a hash of each
 * value that gpurun chose. */
#pragma once

#include "job/job.h"

enum { DERIVED_COUNT = 12, DERIVED_TEXT_SIZE = (DERIVED_COUNT + 1) * sizeof "4294967295," };

/* The options with which this gpurun will choose more of them. */
struct derived_options {
    bool omp_bind, nic;
};

const char *derived_name(unsigned nth);

/* Notes in the job which of them still have the values that the outer gpurun gave them. */
void derived_read(struct job *job, struct text hashes, bool same_host, bool same_job);

/* Takes those that do not hold for this job out of job->env, and notes them in job->forgotten. */
void derived_forget(struct job *job, struct derived_options options);

/* The hashes for the mark of a program that gets these values. Returns `buffer`. */
const char *derived_format(const struct job *job, const char *const values[static DERIVED_COUNT],
                           char buffer[static DERIVED_TEXT_SIZE]);
