/* The parts of --check. */
#pragma once

#include "judge/judge.h"
#include "vendor/runtime.h"

/* Asks the runtime, and adds what it reports and where that differs from the plan. Returns whether
 * it is the client of a daemon, under which processes share a GPU at the same time. */
bool check_gpus(struct check *check);

/* The GPUs that the runtime lists in the places of the expected ones; these, if it cannot tell. */
struct gpu_list check_runtime_list(const struct job *job, const struct gpu_list *expected);

/* For --as-is: where the runtime numbers the GPUs in another way than the job assumed, gives the
 * job those that the numbers really lead to. */
void check_follow_runtime(struct job *job);

/* Adds the findings that concern this rank, as those of rank 0 of an evidence. *own has its CPUs,
 * GPUs and memory policy; the other ranks are taken from the plan, as far as that knows them. */
bool check_judge(const struct job *job, const struct rank_evidence *own, bool has_daemon,
                 struct findings *findings, struct error *err);
