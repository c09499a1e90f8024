/* What a vendor's compute runtime gives this process. A runtime reads its variables once, starts
 * threads and is never unloaded, so ask in a process that has no other work. */
#pragma once

#include "machine/machine.h"

/* A GPU as the runtime lists it. Strings are printable. */
struct device {
    struct pci_address address; /* as gpu_address() spells it */
    char uuid[64];              /* a whole NVIDIA GPU's or a MIG instance's; else empty */
    char target[16];
    unsigned cus; /* AMD: all of them, whatever the mask; NVIDIA: those left under MPS */
    enum device_xnack { DEVICE_NO_XNACK, DEVICE_XNACK_OFF, DEVICE_XNACK_ON } xnack;
    bool mps;

    bool has_queue;       /* a queue or a context was made on it */
    struct idset cu_mask; /* AMD: that queue's */
    bool mask_refused;
    struct error fault; /* why none could be made */
};

/* In the runtime's order. It holds no pointers, so it can lie in memory that processes share. */
struct devices {
    unsigned count;
    struct device at[MAX_GPUS];
};

struct runtime {
    const char *name;
    const char *device_files; /* a glob() pattern for those that it must open */

    /* Starts the runtime, fills the zeroed *devices, and makes a queue on those at the `wanted`
     * places. Finding none is no failure. */
    bool (*ask)(char *const *env, const struct idset *wanted, struct devices *devices,
                struct error *err);
};

extern const struct runtime hsa_runtime, cuda_runtime;

const struct runtime *runtime_of(enum vendor vendor);

/* Whether this user lacks the permission for one of the runtime's device files, and which. */
bool runtime_is_denied(const struct runtime *runtime, struct error *cause);
