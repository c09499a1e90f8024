/* What hwloc knows of a node, as a flat value: cores, L3 groups, NUMA nodes and where the PCI
 * devices hang. It holds every online CPU, allowed or not, so it is the same for all processes. */
#pragma once

#include "base/common.h"
#include "base/idset.h"

enum { NO_NODE = UINT16_MAX, MAX_NODES = 1024 };

/* Cores are numbered in hwloc's order, in which those of an L3 group, of a NUMA node and of a
 * socket are neighbours. All numbers without "os_" count from 0 without gaps. */
struct core {
    uint16_t first_thread, threads; /* its CPUs are os_cpus[first_thread] and those after it */
    uint16_t l3;                    /* never spans NUMA nodes */
    uint16_t numa;                  /* an index into numas[] */
    uint16_t socket;
    uint16_t slow; /* an efficiency core of a hybrid CPU */
};

/* Neighbouring cores. A count of 0 means that the locality is unknown. */
struct core_span {
    uint16_t first, count;
};

/* The NUMA nodes that have cores come first, in the cores' order. GPU memory is left out. */
struct numa {
    uint16_t os_node; /* NO_NODE for cores that the kernel gives no node */
    uint16_t has_memory;
};

struct pci_address {
    uint32_t domain;
    uint8_t bus, device, function, unused;
};

enum { PCI_TEXT_SIZE = sizeof "ffffffff:ff:ff.ff" };

/* A display, accelerator or network device. They are sorted by address. */
struct pci_device {
    struct pci_address address;
    uint16_t vendor_id, device_id, class_id, unused;
    struct pci_address root_port; /* the topmost bridge above it, or the device itself */
    struct core_span near;
};

/* What a driver is slow to tell of a GPU, and holds for as long as it is bound to the device. */
struct gpu_name {
    struct pci_address address;
    uint32_t minor;
    char uuid[64], name[64];
};

struct topology_counts {
    uint32_t cpus, cores, numas, pci_devices, gpu_names;
};

/* The arrays lie end to end in one allocation, which starts with a copy of `count`. */
struct topology {
    struct topology_counts count;
    struct pci_device *pci_devices;
    struct gpu_name *gpu_names; /* of some GPUs, if the topology is cached */
    struct core *cores;
    struct numa *numas;
    uint16_t *os_cpus;
    uint16_t *distances; /* count.numas rows of count.numas; 10 from a node to itself */
    void *block;
};

/* The bytes of that allocation. */
size_t topology_size(struct topology_counts count);

/* Makes a zeroed topology of that size, for topology_free(). */
bool topology_allocate(struct topology *topology, struct topology_counts count, struct error *err);
void topology_free(struct topology *topology);

/* Moves the topology into a block with these devices, in any order, and names. `count` differs from
 * its own in those two only. */
bool topology_refill(struct topology *topology, struct topology_counts count,
                     const struct pci_device *devices, const struct gpu_name *gpu_names,
                     struct error *err);

static inline unsigned topology_distance(const struct topology *topology, unsigned from_numa,
                                         unsigned to_numa)
{
    return topology->distances[from_numa * topology->count.numas + to_numa];
}

static inline bool span_has(struct core_span span, unsigned core)
{
    return core >= span.first && core - span.first < span.count;
}

/* Whether the span says more than "somewhere on this node". */
static inline bool span_is_local(const struct topology *topology, struct core_span span)
{
    return span.count > 0 && span.count < topology->count.cores;
}

/* How many of the core's CPUs are in the set. */
unsigned topology_count_threads(const struct topology *topology, unsigned core,
                                const struct idset *cpus);

/* The shortest span that holds the cores whose first threads are among the CPUs. */
struct core_span topology_span_of_cpus(const struct topology *topology, const struct idset *cpus);

/* Whether one of the CPUs is in a NUMA node of the span. Unknown locality is near all. */
bool topology_is_near(const struct topology *topology, struct core_span span,
                      const struct idset *cpus);

/* The span grown to whole NUMA nodes. */
struct core_span topology_numa_span(const struct topology *topology, struct core_span span);

/* Add the span's CPUs, or the kernel's numbers of its NUMA nodes, to the set. */
void topology_add_cpus(const struct topology *topology, struct core_span span, struct idset *set);
void topology_add_nodes(const struct topology *topology, struct core_span span, struct idset *set);

/* The device at that address, or NULL. */
const struct pci_device *topology_find_pci(const struct topology *topology,
                                           struct pci_address address);

/* For qsort(): the order of the bus. */
int pci_compare(struct pci_address a, struct pci_address b);

/* Reads "0000:c1:00.0"; false on any other text. */
bool pci_parse(const char *text, struct pci_address *address);

/* Writes "0000:c1:00.0" and returns `buffer`. */
const char *pci_format(struct pci_address address, char buffer[static PCI_TEXT_SIZE]);
