/* The rules that match a program to a GPU: targets, XNACK and zero-copy. As pure as the planner. */
#pragma once

#include "plan/placement.h"

/* FIT_UNKNOWN also stands for a program without GPU code. */
enum fit { FIT_NO, FIT_UNKNOWN, FIT_YES };

enum fit offload_fit(const struct facts *facts, const struct gpu *gpu);

/* OpenMP's number for the GPU at that place among those shown. LLVM's runtime leaves out those that
 * the program has no code for, and orders the others by their images first. */
unsigned offload_device_number(const struct facts *facts, const struct gpu_list *shown,
                               unsigned place);

/* Adds to plan->notes what the program, --xnack and --zero-copy mean on the rows' GPUs. */
void offload_review(struct plan *plan);

/* Sets HSA_XNACK, the variables of --zero-copy and, under --strict, OMP_TARGET_OFFLOAD. */
void offload_set_variables(struct placement *placement);
