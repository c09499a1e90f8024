/* The GPUs' part of --check. */
#pragma once

#include "check_verdict.h"
#include "plan/placement.h"

/* Asks the runtime, and adds what it reports and where that differs from the plan. */
void check_gpus(const struct placement *placement, struct verdict *verdict);
