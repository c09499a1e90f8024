/* Where a node's leases are kept: in a directory named after its boot, inside the user's own or the
 * one that a group shares. */
#pragma once

#include "base/common.h"

#include <limits.h>

/* The flag that a process raises while it reads or changes the others. */
#define LEASE_GATE "gate"

struct lease_directory {
    int fd;
    char path[PATH_MAX]; /* for messages */
};

/* Makes what is missing. `named` is NULL for the user's own. The caller frees *directory with
 * lease_directory_free(), also after a failure. */
bool lease_directory_open(struct lease_directory *directory, const char *named, struct error *err);
void lease_directory_free(struct lease_directory *directory);

/* Words errno as the reason why the directory is of no use, and is false. */
bool lease_directory_fail(const struct lease_directory *directory, struct error *err);
