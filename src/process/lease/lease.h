/* Turns on a GPU for processes that know nothing of each other. */
#pragma once

#include "machine/machine.h"
#include "settings/settings.h"

struct lease_slot {
    const uint16_t *gpus; /* places in machine->gpus; at least one */
    unsigned gpu_count, slot;
};

/* Takes one of the `count` slots and stores its place among them in *taken. If it must wait, it
 * first calls announce_wait, which may be NULL. `overlap` is how many slots each CU of a GPU
 * serves, or 0 if it is not divided. The lock stays with this process across exec, and the kernel
 * frees it. For a process of one thread: it changes the umask for a moment. */
bool lease_take(const struct machine *machine, const struct settings *settings,
                const struct lease_slot *slots, unsigned count, unsigned overlap,
                void (*announce_wait)(const char *text), unsigned *taken, struct error *err);

/* Names this process as the holder of a lease, in digits and '_', for those that inherit it. */
enum { LEASE_HOLDER_SIZE = 32 };
const char *lease_name_holder(char holder[LEASE_HOLDER_SIZE]);

/* Whether the lease of that holder still keeps others out: the holder lives, or some process has
 * its descriptor. Only a process that asks for a lease needs to know. */
bool lease_is_held(const struct settings *settings, struct text holder);
