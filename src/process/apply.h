/* Gives this process a placement. */
#pragma once

#include "job/placement.h"

/* Sets the calling thread's affinity and memory policy, then the variables. If the kernel refuses
 * a call, *refusal says so and the rest is still applied; otherwise its text is empty. Under
 * --strict a refusal is a failure, and leaves the process as it was. */
bool apply_placement(const struct placement *placement, const struct facts *facts,
                     struct error *refusal, struct error *err);

/* For the command: sets GPURUN_RANK and its like. If the program starts a container, also hands
 * those and the placement's variables to it, which would otherwise be lost to --cleanenv. */
bool export_placement(const struct placement *placement, const struct job *job, struct error *err);
