/* The launchers' numeric variables. */
#pragma once

#include "base/error.h"

/* Leaves *number alone if the variable is unset or blank, and fails if it is not a number from
 * `least` to `most`. */
bool variable_read(char *const *env, const char *name, unsigned least, unsigned most,
                   unsigned *number, struct error *err);

/* The number, or 0 if there is none: for hints that no launch depends on. `name` may be NULL. */
unsigned variable_hint(char *const *env, const char *name);
