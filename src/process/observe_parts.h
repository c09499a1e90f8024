/* What observe_node() and a watch are both made of. A `family` is the processes that make up one
 * rank. */
#pragma once

#include "process/observe.h"
#include "vendor/usage.h"

/* Seconds since the boot, the clock of a process's birth. */
double observe_now(void);
void observe_sleep(double seconds);

/* observe_threads.c: the counters of a rank's threads at one moment. */
struct thread_counters {
    struct thread_counter *threads;
    unsigned count;
    double time;
    bool has_waiting;
};

bool thread_counters_read(struct thread_counters *counters, const struct pids *family,
                          struct error *err);
void thread_counters_free(struct thread_counters *counters);

/* Replaces the rank's threads with those that were busy in between. If none was, it sleeps. */
bool observe_threads(struct rank_evidence *rank, const struct thread_counters *before,
                     const struct thread_counters *after, struct error *err);

/* observe_memory.c. Counting pages takes about 8 ms for each GiB, so it is left out where no rule
 * could use it. */
bool observe_pages(struct rank_evidence *rank, const struct pids *family,
                   const struct topology *topology, struct error *err);
void observe_peak_memory(struct rank_evidence *rank, const struct pids *family);

/* observe_gpus.c: what all drivers tell. */
struct gpu_survey {
    struct error fault; /* why some GPUs are unread */
    struct gpu_clients clients;
};

/* Fills a zeroed survey, in this process. */
void gpu_survey_read(struct gpu_survey *survey, const struct machine *machine);

/* Fills evidence->gpus. */
void gpu_survey_count(const struct gpu_survey *survey, struct evidence *evidence);

/* Whether the process runs kernels; or may do so, where the drivers' lists cannot tell. */
bool gpu_survey_suspects(const struct gpu_survey *survey, const struct machine *machine, pid_t pid);

/* Adds the family's GPUs to the rank at that place. False, with a gap noted, if it shows none and
 * the survey cannot prove that. */
bool observe_gpus(struct observation *observation, unsigned at, const struct pids *family,
                  const struct gpu_survey *survey);

/* False if the process surely has no device file of a GPU open. */
bool observe_may_use_gpu(const struct machine *machine, pid_t pid);
