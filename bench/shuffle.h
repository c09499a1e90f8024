#pragma once

#include <stdlib.h>

/* In a fixed order each command would always start on the same CPU, and CPUs differ. */
static inline void shuffle(int *order, int count)
{
    for (int i = count - 1; i > 0; i--) {
        int other = (int)(lrand48() % (i + 1)), swapped = order[i];

        order[i] = order[other];
        order[other] = swapped;
    }
}
