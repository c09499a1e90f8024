/* Ranks to GPUs. */
#pragma once

#include "plan/cores.h"
#include "plan/sets.h"

/* Gives each of plan->row_count rows its set of GPUs, its slot and its sharers. GPUs with cores of
 * `near_cores` beside them are preferred, unless that is NULL. */
void seats_assign(struct plan *plan, const struct sets *sets, const struct core_pool *near_cores);
