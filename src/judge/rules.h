/* The judge's rules. Each adds the findings of its kind. */
#pragma once

#include "judge/judge.h"

/* locality.c */
void rule_far_gpu(const struct evidence *evidence, struct findings *findings);
void rule_far_memory(const struct evidence *evidence, struct findings *findings);

/* threads.c */
void rule_moved_threads(const struct evidence *evidence, struct findings *findings);
void rule_crowded_threads(const struct evidence *evidence, struct findings *findings);
void rule_shared_cores(const struct evidence *evidence, struct findings *findings);

/* gpus.c */
void rule_other_gpu(const struct evidence *evidence, struct findings *findings);
void rule_gpu_unused(const struct evidence *evidence, struct findings *findings);
void rule_idle_gpu(const struct evidence *evidence, struct findings *findings);
void rule_uneven_gpus(const struct evidence *evidence, struct findings *findings);
void rule_expected_gpus(const struct evidence *evidence, struct findings *findings);
void rule_time_sliced(const struct evidence *evidence, struct findings *findings);

/* "CPU 3" or "CPUs 0-7", in a buffer that lasts to the end of the block. */
#define NAMED(noun, set) rules_name_set(&STRBUF(100), noun, set)
const char *rules_name_set(struct strbuf *text, const char *noun, const struct idset *set);

/* "GPU 3" or "GPUs 0-1", for places in the machine. */
#define NAMED_GPUS(machine, gpus) rules_name_gpus(&STRBUF(100), machine, gpus)
const char *rules_name_gpus(struct strbuf *text, const struct machine *machine,
                            const struct idset *gpus);

#define CURE_PLACE                                                                                 \
    "give the launcher no list of CPUs (srun --cpu-bind=none, mpirun --bind-to none) and run: "    \
    "gpurun PROGRAM"
