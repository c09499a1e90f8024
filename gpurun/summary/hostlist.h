/* Lists of hosts as Slurm writes them: "n[001-016,020],login1". */
#pragma once

#include "base/common.h"

/* An order in which the hosts of a range are neighbours. 0 only for equal names. */
int hostlist_compare(const char *a, const char *b);

/* Writes different names, which are in that order. After about `width` bytes it ends in "...". */
void hostlist_write(FILE *out, const char *const *names, size_t count, size_t width);
