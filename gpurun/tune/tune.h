/* --tune: runs a launch line under several choices, and prints the best. */
#pragma once

#include "tune/space.h"

struct tune_request {
    char *const *line;
    const struct space *space;
    const char *preset; /* the user's GPURUN_OPTIONS, or NULL */
    const char *metric; /* a pattern, or NULL for wall time */
    bool lowest, json, quiet;
};

/* Prints what it has found unless the default never ran. False, with the cause, if it could not go
 * on. *stop_signal is the signal that ended it early, or 0. */
bool tune(const struct tune_request *request, int *stop_signal, struct error *err);
