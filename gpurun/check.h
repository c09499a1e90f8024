/* The parts of --check. */
#pragma once

#include "judge/judge.h"
#include "vendor/runtime.h"

/* Asks the runtime, and adds what it reports and where that differs from the plan. */
void check_gpus(struct check *check);

/* For --as-is: where the runtime numbers the GPUs in another way than the job assumed, gives the
 * job those that the numbers really lead to. */
void check_follow_runtime(struct job *job);

/* Adds the findings that concern this rank, as those of rank 0 of an evidence. *own has its CPUs,
 * GPUs and memory policy; the other ranks are taken from the plan, as far as that knows them. */
bool check_judge(const struct job *job, const struct rank_evidence *own, struct findings *findings,
                 struct error *err);
