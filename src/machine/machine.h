/* A node as a plain value: its topology, and the GPUs and network cards that this process can use.
 */
#pragma once

#include "machine/topology.h"
#include "vendor/vendor.h"

enum { MAX_GPUS = 256, MAX_CUS = 1024, MAX_NICS = 64 };

/* A partition or a MIG instance is a GPU. Strings are printable, and empty where unknown. */
struct gpu {
    unsigned vendor;                /* an index into vendors[] */
    unsigned index;                 /* the runtime's number before any visibility variable */
    struct pci_address pci;         /* the device in sysfs, which its partitions share */
    unsigned partition, partitions; /* 0 of 1 on a whole GPU */
    unsigned physical;              /* equal for the partitions and the dies of one package */
    struct core_span near;          /* the cores it is wired to: an L3 group or more */
    unsigned device_id;             /* PCI */
    unsigned minor;                 /* of /dev/dri/renderD or /dev/nvidia */
    unsigned hsa_node;              /* AMD: the number in HSA_OVERRIDE_GFX_VERSION_n */

    unsigned cus;           /* 0 if unknown, as the NVIDIA driver's files leave it */
    unsigned dies;          /* XCCs */
    unsigned grain;         /* the fewest CUs that a mask may hold; 0 if it cannot be masked */
    unsigned cu_row;        /* CUs in one grain for each shader engine */
    unsigned max_processes; /* how many the driver runs at once; 0 if unknown */
    unsigned queues;        /* likewise, for compute queues */

    bool sramecc_on, sramecc_off; /* neither if the mode is unknown */
    bool integrated;              /* a small GPU inside a desktop CPU */
    bool weak;       /* a card that is made to drive a screen; follows from device_id */
    bool apu;        /* MI300A: the CPU and the GPU have one memory */
    char target[16]; /* "gfx90a", "sm_90" */
    char uuid[64];   /* as the runtime's visibility variable spells it */
    char name[64];
};

/* An InfiniBand port or a Slingshot card that is up. */
struct nic {
    enum nic_kind { NIC_INFINIBAND, NIC_SLINGSHOT } kind;
    char name[32]; /* "mlx5_0", "cxi0" */
    unsigned port;
    struct pci_address pci;
};

struct machine {
    struct topology topology;
    char boot_id[40]; /* empty for a machine file, or if it cannot be read */

    struct gpu *gpus; /* by vendor, then by index */
    unsigned gpu_count;
    unsigned hidden_gpus[MAX_VENDORS]; /* shut out by a device cgroup or a container */
    char gpu_fault[160];   /* why a driver's GPUs are all unusable, such as a missing permission */
    bool xnack_by_default; /* amdgpu was loaded with noretry=0 */
    bool mps;              /* NVIDIA's MPS daemon is running */

    /* Filled by machine_read_details(). */
    struct nic *nics;
    unsigned nic_count;
    struct idset barred_nodes; /* NUMA nodes whose memory a cpuset denies */

    /* Only a machine file has these; on a live node the CPUs are the job's matter. */
    bool described;
    struct idset allowed_cpus;
    const char *unknowns; /* what the file cannot tell, as a sentence, or NULL */
};

/* Reads this node without starting a GPU library. If the cache cannot answer, a child process asks
 * hwloc. The caller frees *machine with machine_free(), also after a failure. */
bool machine_read(struct machine *machine, char *const *env, struct error *err);

/* Its second half, for a machine that has its topology. `root` holds the node's sys/, proc/ and
 * dev/, and is "" for this one. */
bool machine_read_gpus(struct machine *machine, const char *root, char *const *env,
                       struct error *err);

/* Adds what only some options need: the barred nodes, the cards of nic_read(), and the driver's
 * limit on processes. */
bool machine_read_details(struct machine *machine, const char *root, struct error *err);
void machine_read_barred_nodes(struct machine *machine);

/* Appends the InfiniBand ports and Slingshot cards of the node in `root` that are up. */
bool nic_read(struct machine *machine, const char *root, struct error *err);

/* Reads a file from machine_file_save(), plain lstopo XML, or a directory with a node's sys/. The
 * machine has its details and is `described`. The caller frees it, also after a failure. */
bool machine_file_load(struct machine *machine, const char *path, struct error *err);

/* Writes this node, read with its details, as hwloc XML, as the owner of `allowed_cpus` sees it.
 * The file is replaced whole or not at all. */
bool machine_file_save(const struct machine *machine, const struct idset *allowed_cpus,
                       const char *path, struct error *err);

void machine_free(struct machine *machine);

/* For readers: append a copy. A GPU is given the next index of its vendor. */
bool machine_add_gpu(struct machine *machine, const struct gpu *gpu, struct error *err);
bool machine_add_nic(struct machine *machine, const struct nic *nic, struct error *err);

/* For readers, once all GPUs are there with their vendor, pci and partition: fills in partitions,
 * physical and, from the PCI device, near, device_id and what follows from that. */
void machine_locate_gpus(struct machine *machine);

/* The hidden GPUs of all vendors. */
unsigned machine_count_hidden(const struct machine *machine);

/* The address that the runtime reports, which may have the partition as its function. */
struct pci_address gpu_address(const struct gpu *gpu);

/* Whether the device can be one of that vendor's GPUs, which a server's VGA chip cannot. */
bool vendor_owns(unsigned vendor, const struct pci_device *device);
