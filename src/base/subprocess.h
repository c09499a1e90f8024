/* Work for a child process: a command, or a call into a library that may crash, hang or print. */
#pragma once

#include "base/common.h"

struct subprocess {
    /* Fills the zeroed result. If it is NULL, `argv` runs in `env`, and its output is the result.
     */
    bool (*work)(const void *input, void *result, struct error *err);
    const void *input;
    char *const *argv, *const *env;
    unsigned seconds; /* of silence, after which the child is killed */
    bool silent;      /* its stderr is dropped, as the stdout of `work` always is */
};

/* Zeroed memory that a child can fill. Only what is touched costs anything. */
struct shared {
    void *memory;
    size_t size;
};

/* Leaves a result of up to `size` bytes in *result, for shared_free(), also after a failure. A
 * command's output is terminated, and an exit status other than 0 is a failure. */
bool subprocess_share(struct subprocess child, struct shared *result, size_t size,
                      struct error *err);
void shared_free(struct shared *shared);

/* Likewise, into the caller's memory. */
bool subprocess_run(struct subprocess child, void *result, size_t size, struct error *err);

/* As fork(), but the new process is in a session of its own, is not the caller's child, and has all
 * signals blocked. Returns 0 there; in the caller 1, or -1 with errno set. */
int subprocess_detach(void);

/* For such a process: closes all descriptors above stderr but `kept`, and leads stdin and stdout to
 * /dev/null. */
void subprocess_close_files(int kept);
