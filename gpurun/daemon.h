/* --mps, and the line that suggests it. */
#pragma once

#include "job/placement.h"

/* After the placement is applied, brings the rank under its daemon if it is to have one. If that
 * fails the program is to run without; only under --strict is this false. */
bool daemon_join(const struct job *job, unsigned need, const struct placement *placement,
                 struct error *err);
