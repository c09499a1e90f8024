/* The locks that leases are made of, and their directory. A lock is a FIFO that its owner keeps
 * open for writing and locked; no data passes. When the last descriptor goes, the kernel drops the
 * lock and then hangs up on those who watch, so one poll() waits for any number of locks, with
 * neither threads nor signals. The locks and hang-ups of a FIFO are also the node's own, where a
 * network file system would send a plain file's locks to its server or refuse them. */
#pragma once

#include "base/common.h"

#include <limits.h>
#include <sys/types.h>

/* The lock that a process holds while it reads or changes the others. */
#define LOCK_GATE "gate"

/* It is named after the node's boot, inside the user's own or the one that a group shares. */
struct lock_directory {
    int fd;
    char path[PATH_MAX]; /* for messages */
};

/* Makes what is missing; `named` is NULL for the user's own. The caller closes fd, unless it is -1,
 * also after a failure. */
bool lock_directory_open(struct lock_directory *directory, const char *named, struct error *err);

/* Words errno as the reason why the directory is of no use, and is false. */
bool lock_directory_fail(const struct lock_directory *directory, struct error *err);

/* Each call below fails with -1 or false, and errno set. Descriptors are close-on-exec. */

/* Holds the lock until the descriptor is closed. EAGAIN: it is someone else's. */
int lock_take(int directory, const char *name);

/* A descriptor that polls POLLHUP once the lock is free. ESRCH: nobody holds it. */
int lock_watch(int directory, const char *name);

/* A held lock can be tagged with numbers, which its watchers can ask for. */
bool lock_tag(int held, off_t number);
bool lock_has_tag(int watched, off_t number);
