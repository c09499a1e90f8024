/* What a job owns on this node, and what was dealt to this rank before gpurun started. */
#pragma once

#include "job/ancestry.h"

/* Fill the job's CPUs and its `lists`. The job has its rank and step; `launcher` may be NULL, and
 * `launched` is the launcher's own count of ranks. */
void resources_read_cpus(struct job *job, const struct launcher *launcher, unsigned launched,
                         const struct ancestry *ancestry, const struct words *command);
enum gpu_lists resources_read_lists(const struct job *job, const struct launcher *launcher,
                                    const struct ancestry *ancestry, const struct words *command);

/* The GPUs of the resource groups that CTest granted. */
bool resources_read_ctest(struct job *job, struct error *err);
