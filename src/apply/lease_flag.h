/* What leases are made of. A flag is a FIFO that its owner keeps open for writing and locked; no
 * data passes. When the last descriptor goes, the kernel drops the lock and then hangs up on those
 * who watch, so one poll() waits for any number of flags, with neither threads nor signals. The
 * locks and hang-ups of a FIFO are also the node's own, where a network file system would send a
 * plain file's locks to its server or refuse them. */
#pragma once

#include "base/common.h"

#include <sys/types.h>

/* Each call that can fail returns -1 or false, with errno set. Descriptors are close-on-exec. */

/* Makes the flag, lowered, unless it exists. Only the directory decides who can reach it. */
bool flag_make(int directory, const char *name);

/* Makes the flag and raises it until the descriptor is closed. EAGAIN: it is someone else's. */
int flag_raise(int directory, const char *name);

/* A descriptor that polls POLLHUP once the flag is lowered. ESRCH: it is not raised. */
int flag_watch(int directory, const char *name);

/* A raised flag can bear numbers, which its watchers can ask for. */
bool flag_mark(int raised, off_t number);
bool flag_is_marked(int watched, off_t number);
