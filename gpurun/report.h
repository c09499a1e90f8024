/* Messages on stderr. Many ranks share it, so each message is one write. */
#pragma once

#include "plan/placement.h"

/* Writes "gpurun: ", the text made printable, and a newline. */
void report(const char *format, ...) PRINTF(1);

/* The RANK line of AMD's script, and its CMD line if there is a program. */
void report_rank(const struct placement *placement, char *const *argv);
