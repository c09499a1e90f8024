/* The number that a run prints about itself. */
#pragma once

#include "base/common.h"

#include <regex.h>

struct metric {
    const char *pattern; /* NULL until it is compiled */
    regex_t regex;
};

/* The pattern is a POSIX extended regular expression, and is borrowed. */
bool metric_compile(struct metric *metric, const char *pattern, struct error *err);
void metric_free(struct metric *metric);

/* Reads the last line of the file that matches. The number is the one in the pattern's first group
 * or, without a group, the first in or after the match. It must be above 0. *matches counts the
 * lines that match. */
bool metric_read(const struct metric *metric, const char *path, double *value, unsigned *matches,
                 struct error *err);
