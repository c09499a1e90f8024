/* Which GPUs the runtime lists, and which of them a program arrives at. */
#pragma once

#include "check_verdict.h"
#include "plan/placement.h"
#include "runtime/runtime.h"

/* Where the rank's nth GPU should be in the runtime's list. */
unsigned order_place(const struct placement *placement, unsigned nth);

/* How many of the devices a HIP or CUDA program will see. */
unsigned order_count_visible(enum vendor vendor, const struct devices *devices);

/* Adds a fault unless the list is the planned one, and leads HIP, CUDA and OpenMP to the rank's
 * GPUs. MIG instances of one GPU cannot be told apart. */
void order_check(const struct placement *placement, const struct devices *devices,
                 struct verdict *verdict);
