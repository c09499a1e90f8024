/* The steps of job_plan(), in their order. */
#pragma once

#include "base/idset.h"
#include "job/job.h"
#include "vendor/code.h"

/* Fills job->pool, and warns if it is empty. */
void gpu_pool_choose(struct job *job);

/* The cores that the GPU at this place in the machine is wired to, as far as the pool knows. */
struct core_span gpu_pool_near(const struct job *job, unsigned at);

/* Fills the problem's cores, with the rank's own if there is a reason to keep them. Fails if
 * --cpus leaves nothing. */
bool cpu_pool_choose(struct job *job, struct error *err);

/* Leaves the rank its own CPUs where the plan's could be another's, or no better. */
bool cpu_pool_confine(struct job *job, struct error *err);

/* The threads that this rank asks for, and that all are known to ask for; or 0. */
unsigned job_own_threads(const struct job *job);
unsigned job_common_threads(const struct job *job);

/* The cores that --cores gives this rank, or 0. */
unsigned job_own_cores(const struct job *job);

/* Whether a process that has the node to itself is to keep all the GPUs of its list. */
bool gpu_pool_is_kept(const struct job *job);

/* Fills job->peers and the problem's other ranks. */
void peers_find(struct job *job);

/* Whether options say which ranks use GPUs, which makes it the same for all parts of the job. */
bool settings_have_roles(const struct settings *settings);

/* What is left of the launch's parts, given what the options say of each rank. */
enum parts parts_find(const struct facts *facts);

/* Fills the problem's sets of GPUs and its needs. Fails if a list of them does not fit the job. */
bool needs_list(struct job *job, struct error *err);

/* Adds what is known of who runs gpurun, where some ranks may not. */
bool parts_list_needs(struct job *job, struct error *err);

/* Why that set of GPUs is not split where others are, or NULL. */
const char *job_obstacle_on_set(const struct job *job, unsigned set);

/* Who tells of a fault in a variable: a wrapper may have set it for this rank alone. */
static inline unsigned job_speaker_of_variables(const struct job *job)
{
    return job->facts->launch.runs_alike ? SPEAKER_NODE : SPEAKER_SELF;
}

/* Each adds the notes on one part of the plan. */
void review_gpu_count(struct job *job);
void review_parts(struct job *job);
void review_gpus(struct job *job);
bool review_sharing(struct job *job, struct error *err);
void review_cores(struct job *job);
void review_threads(struct job *job);
void review_targets(struct job *job);

void advise_on_threads(struct job *job);

/* Whether the program or an option may need something of a GPU. */
bool targets_matter(const struct facts *facts);

/* In the order of OMP_PLACES, GOMP_CPU_AFFINITY and KMP_AFFINITY. */
enum { PLACE_VARIABLES = 3 };

struct places {
    const char *name, *value;
    struct idset cpus; /* IDSET_LIMIT - 1 stands for all beyond it; empty if it names none */
};

/* The CPUs that one of those variables names by number. */
struct places places_read(char *const *env, unsigned variable);
