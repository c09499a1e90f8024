/* Work for a child process. A vendor's library may crash, hang or print, and the command must still
 * say what happened. */
#pragma once

#include "base/error.h"

struct errand {
    bool (*work)(const void *input, void *result, struct error *err);
    const void *input;
    size_t result_size;
    unsigned seconds; /* after which the child is killed */
    bool silent;      /* its stderr is dropped, as its stdout always is */
};

/* The work is given a zeroed result, which is copied to `result` if it succeeds. */
bool errand_run(struct errand errand, void *result, struct error *err);
