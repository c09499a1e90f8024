/* --check: what the runtime and the kernel really give this rank. */
#pragma once

#include "plan/placement.h"

/* Starts the GPU runtime in a child of this process, which already has the placement, and prints
 * one line on stdout. Returns whether all that is reported agrees with the plan. */
bool check_placement(const struct placement *placement);
