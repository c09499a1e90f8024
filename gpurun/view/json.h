/* JSON values. */
#pragma once

#include "base/idset.h"

#include <stdio.h>

/* Any bytes give valid JSON; NULL gives null. */
void json_string(FILE *out, const char *string);

/* An array of the members. */
void json_idset(FILE *out, const struct idset *set);
