/* Turns on a GPU for processes that know nothing of each other. */
#pragma once

#include "machine/machine.h"
#include "settings/settings.h"

struct lease_slot {
    const uint16_t *gpus; /* places in machine->gpus; at least one */
    unsigned gpu_count, slot;
};

/* Takes one of the `count` slots and stores its place among them in *taken. If it must wait, it
 * first calls announce_wait, which may be NULL. `splits` tells that the slots of a GPU are separate
 * parts of it. The lock stays with this process across exec, and the kernel frees it. For a process
 * of one thread: it changes the umask for a moment. */
bool lease_take(const struct machine *machine, const struct settings *settings,
                const struct lease_slot *slots, unsigned count, bool splits,
                void (*announce_wait)(const char *text), unsigned *taken, struct error *err);
