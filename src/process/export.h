/* What the command tells a program that it has placed, besides the placement itself. */
#pragma once

#include "job/placement.h"

/* Sets GPURUN_RANK and its like. If the program starts a container, also hands those and the
 * placement's variables to it, which would otherwise be lost to --cleanenv. */
bool export_placement(const struct placement *placement, const struct job *job, struct error *err);
