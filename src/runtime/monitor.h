/* What a vendor's management library says of the GPUs. It may print, wait on a lock that all users
 * share, or crash, so ask in a process that can be given up. */
#pragma once

#include "machine/machine.h"

enum { UNREAD = -1 };

/* Strings are printable, and empty where unknown. */
struct reading {
    struct pci_address pci;
    unsigned partition; /* AMD */
    char instance[64];  /* NVIDIA: a MIG instance's name, as in gpu->uuid */

    unsigned number; /* the library's own, as its command shows it */
    char name[64];
    char target[16];
    unsigned cus;                      /* or 0 */
    int64_t load;                      /* per cent, or UNREAD */
    int64_t memory_used, memory_total; /* bytes, or UNREAD */
};

/* It holds no pointers, so it can lie in memory that processes share. */
struct readings {
    unsigned count;
    struct reading at[2 * MAX_GPUS]; /* instances, and the GPUs that hold them */
};

struct monitor {
    const char *name;
    unsigned patience; /* seconds after which it can be taken for stuck */

    /* Fills the zeroed *readings. */
    bool (*read)(char *const *env, struct readings *readings, struct error *err);
};

extern const struct monitor smi_monitor, nvml_monitor;

const struct monitor *monitor_of(enum vendor vendor);

/* For the libraries: appends a reading in which nothing is known yet. NULL if there is no room. */
struct reading *readings_add(struct readings *readings, unsigned number);

/* The GPU's reading; for a partition that has none, that of its package; else NULL. */
const struct reading *readings_find(const struct readings *readings, const struct gpu *gpu);
