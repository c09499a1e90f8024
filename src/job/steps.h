/* The steps of job_plan(), in their order. */
#pragma once

#include "job/job.h"
#include "vendor/code.h"

/* Fills job->pool, and warns if it is empty. */
void gpu_pool_choose(struct job *job);

/* The cores that the GPU at this place in the machine is wired to, as far as the pool knows. */
struct core_span gpu_pool_near(const struct job *job, unsigned at);

/* Fills the problem's cores, with the rank's own if there is a reason to keep them. Fails if
 * --cpus leaves nothing. */
bool cpu_pool_choose(struct job *job, struct error *err);
bool cpu_pool_keep(struct job *job, const char *reason, struct error *err);

/* Takes what --reserve-cores and --cpus ^LIST name out of *cpus, unless none would be left. */
void site_leave_out_cpus(struct job *job, struct idset *cpus);

/* The first number in OMP_NUM_THREADS, or 0. */
unsigned omp_threads(char *const *env);

/* Fills job->peers and the problem's other ranks. */
void peers_find(struct job *job);

/* Each adds the notes on one part of the plan. */
void site_review_gpus(struct job *job);
void review_gpus(struct job *job);
bool review_sharing(struct job *job, struct error *err);
void review_cores(struct job *job);
void review_targets(struct job *job);

/* Whether the program or an option may need something of a GPU. */
bool targets_matter(const struct facts *facts);
