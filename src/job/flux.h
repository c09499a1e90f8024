/* Flux exports no count of a node's tasks. */
#pragma once

#include "base/common.h"
#include "base/text.h"

/* Finds it exactly or leaves it unknown, and never fails. */
bool flux_find_size(char *const *env, pid_t launcher_pid, unsigned *ranks, struct error *err);

/* How many tasks share a node with task `rank` in a task map (Flux RFC 34), or 0. */
unsigned flux_count_neighbours(const char *taskmap, unsigned rank);
