/* Messages on stderr. Many ranks share it, so each message is one write. */
#pragma once

#include "base/common.h"

/* Writes "gpurun: ", the text made printable, and a newline. */
void report(const char *format, ...) PRINTF(1);
