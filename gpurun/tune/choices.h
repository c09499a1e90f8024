/* Which choices can matter to a launch line on this node. */
#pragma once

#include "tune/space.h"

/* Fills the zeroed space. If there are `tries`, which it borrows, they take the place of all
 * choices but the count of ranks. False if the line's options or a try are wrong, or if there is
 * nothing to choose. */
bool choices_find(struct space *space, char *const *line, const char *const *tries,
                  unsigned try_count, struct error *err);
