/* The GPUs' part of --check. */
#pragma once

#include "check_verdict.h"
#include "plan/placement.h"
#include "runtime/runtime.h"

/* Asks the runtime, and adds what it reports and where that differs from the plan. */
void check_gpus(const struct placement *placement, struct verdict *verdict);

/* Whether a program that picks its devices in the usual way arrives at the rank's GPUs, and sees
 * the others that --visible promises. */
void check_order(const struct placement *placement, const struct devices *devices,
                 struct verdict *verdict);

/* Whether the runtime's device is that GPU. MIG instances of one GPU cannot be told apart. */
bool check_is_gpu(const struct device *device, const struct gpu *gpu);

/* The runtime's device for that GPU, or NULL. */
const struct device *check_find(const struct devices *devices, const struct gpu *gpu);
