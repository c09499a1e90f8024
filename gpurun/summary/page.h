/* The summary as text. */
#pragma once

#include "summary/overview.h"

enum { PAGE_COLUMNS = 80, PAGE_ROWS = 23 };

/* Unless `whole` is set, it is shortened until it fits that screen, and then says so. Lines are not
 * broken, so that a host range or a cure can be copied. False if memory runs out. */
bool page_write(FILE *out, const struct overview *overview, bool whole);
