/* XNACK, which lets an AMD GPU fault pages in, and OpenMP's zero-copy, which rests on it. */
#pragma once

#include "plan/placement.h"

/* Adds the notes for one GPU, with that row as their speaker. */
void xnack_review(struct plan *plan, const struct gpu *gpu, unsigned row);

void xnack_set_variables(struct placement *placement);
