/* All that --topo knows of each GPU. */
#pragma once

#include "runtime/monitor.h"

struct topo_row {
    const struct gpu *gpu;
    bool monitored;             /* reading.number holds */
    struct reading reading;     /* with the name, target and CUs from whichever source has them */
    struct idset nodes, cpus;   /* empty if the locality is unknown */
    const char *nics[MAX_NICS]; /* the nearest cards, each once whatever its ports */
    unsigned nic_count;
};

struct topo {
    struct topo_row *rows; /* one for each of the machine's GPUs */
    unsigned count;
    struct error notes[2 * VENDOR_COUNT + 2]; /* what is missing, and why */
    unsigned note_count;
};

/* The caller frees *topo with topo_free(), also after a failure. */
bool topo_gather(struct topo *topo, const struct machine *machine, struct error *err);
void topo_free(struct topo *topo);
