/* What main() can be asked to do. Each returns the exit status; if that is not 0 and *err has a
 * text, the text is the cause. */
#pragma once

#include "options.h"

enum { EXIT_MISMATCH = 1, EXIT_GPURUN = 125, EXIT_CANNOT_RUN = 126, EXIT_NOT_FOUND = 127 };

/* A launch, -dryrun and --check. A launch comes back only if the program could not be run. */
int command_launch(struct options *options, char **env, struct error *err);

/* --plan, --topo and --save. */
int command_look(const struct options *options, char **env, struct error *err);

/* For --plan and --check, if the program that they were given is no executable file. */
int command_refuse_program(const char *name, struct error *err);
