/* Numbers that users and launchers give by name. */
#pragma once

#include "base/error.h"
#include "base/text.h"

/* Fails, naming `name`, if the value is not a number from `least` to `most`. */
bool variable_parse(const char *name, struct text value, unsigned least, unsigned most,
                    unsigned *number, struct error *err);

/* Likewise for a variable; leaves *number alone if it is unset or blank. */
bool variable_read(char *const *env, const char *name, unsigned least, unsigned most,
                   unsigned *number, struct error *err);

/* The number, or 0 if there is none: for hints that no launch depends on. `name` may be NULL. */
unsigned variable_hint(char *const *env, const char *name);
