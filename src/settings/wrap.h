/* --wrap RANKS:COMMAND, which may be given several times. */
#pragma once

#include "settings/settings.h"

bool wrap_check(const char *value, struct error *err);

/* Leaves in *argv the last tool that was named for this rank, followed by the program and its
 * arguments, in one block for free(); or NULL if there is no such tool. `job_rank` counts over the
 * whole job, and is UINT_MAX if unknown. */
bool wrap_program(const struct settings *settings, unsigned job_rank, char ***argv,
                  struct error *err);
