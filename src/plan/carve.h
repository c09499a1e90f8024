/* Cuts a list of cores into equal pieces along the edges of its L3 groups. */
#pragma once

#include "base/common.h"

/* `l3` holds the L3 group of each of `count` cores, with equal ones next to each other. Gives each
 * core the number of one of `pieces` pieces, at most `count`, whose sizes are equal to within one
 * and of which as many as possible lie in one group. Pieces are numbered by their first cores. */
void carve(const uint16_t *l3, unsigned count, unsigned pieces, uint16_t *piece_of);
