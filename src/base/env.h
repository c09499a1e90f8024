/* An environment as a value: the NULL-terminated "NAME=value" array that main() is given. */
#pragma once

#include "base/text.h"

/* The value, or NULL if the variable is unset. Here and below, a NULL name is never set. */
const char *env_get(char *const *env, const char *name);

/* The value, trimmed. Its length is 0 if the variable is unset or blank. */
struct text env_text(char *const *env, const char *name);

/* The first of the blank-separated `names` that is set and not blank, as "NAME=value", or NULL. */
const char *env_find(char *const *env, const char *names);

/* Takes the variable out of the array. */
void env_remove(char **env, const char *name);

/* A copy that setenv() cannot change, in one block for free(); NULL if memory runs out. */
char **env_copy(char *const *env);

/* Fails, naming `name`, if the value is not a number from `least` to `most`. */
bool number_parse(const char *name, struct text value, unsigned least, unsigned most,
                  unsigned *number, struct error *err);

/* Likewise for a variable; leaves *number alone if it is unset or blank. */
bool env_read_number(char *const *env, const char *name, unsigned least, unsigned most,
                     unsigned *number, struct error *err);

/* The number, or 0 if there is none: for hints that no launch depends on. */
unsigned env_number(char *const *env, const char *name);
