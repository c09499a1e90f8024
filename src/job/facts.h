/* All that a placement rests on. It is gathered once, and constant afterwards. */
#pragma once

#include "launch/launch.h"
#include "program/program.h"

struct facts {
    const struct settings *settings;
    const struct machine *machine;
    char **env; /* the user's variables, without those that expired with an outer gpurun */
    struct launch launch;
    struct command command;
    struct program program; /* that command's */
    unsigned lease_slots;   /* on each GPU, or 0 if no lease is to be taken */

    struct machine read_machine; /* what `machine` points to, unless the caller had one */
    bool lacks_machine;          /* the failure was only that this node could not be read */
};

/* Reads what the settings' action needs, and completes the settings with what the site's file says
 * of this node's GPUs. `machine` is NULL for the command. The library gives the one that it has
 * loaded, and is itself the program. Both arguments must outlive *facts, which the caller frees
 * with facts_free(), also after a failure. */
bool facts_read(struct facts *facts, struct settings *settings, const struct machine *machine,
                struct error *err);
void facts_free(struct facts *facts);
