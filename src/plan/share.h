/* Divides a GPU's compute units among the ranks on it. */
#pragma once

#include "plan/plan.h"

struct cu_range {
    unsigned first, count;
};

/* The poorest shader engine sets a kernel's speed, so whole rows are dealt first and the grains
 * that are left after them. */
struct cu_share {
    struct cu_range rows, rest;
    unsigned count; /* 0 if the GPU has fewer grains than there are ranks */
};

/* The share of rank `slot` of `sharers`. `weights` has one for each, or is NULL for equal shares.
 */
struct cu_share cu_share(const struct gpu *gpu, unsigned slot, unsigned sharers,
                         const unsigned *weights);

/* The share that a row has of `gpu`; its count is 0 if the row's GPU is not split. */
struct cu_share cu_share_of_row(const struct plan *plan, unsigned row, const struct gpu *gpu);
