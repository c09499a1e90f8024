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

/* Fills the zeroed space with the choices that can matter to the line on this node. If there are
 * `tries`, which it borrows, they take the place of all choices but the count of ranks. False if
 * the line's options or a try are wrong, or if there is nothing to choose. */
bool choices_find(struct space *space, char *const *line, const char *const *tries,
                  unsigned try_count, struct error *err);
