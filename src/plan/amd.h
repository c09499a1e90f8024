/* The parts of amd_rules. */
#pragma once

#include "plan/vendors.h"

void amd_read_pool(const struct facts *facts, struct pool *pool, struct notes *notes);

/* The CUs that a preset HSA_CU_MASK gives the GPU at this place in the machine; false if none. */
bool amd_preset_mask(const struct plan *plan, unsigned at, struct idset *cus);

/* Warns of whatever the runtime would drop from a preset HSA_CU_MASK. */
void amd_review_preset_mask(struct plan *plan);
