/* What the files of this folder share. */
#pragma once

#include "base/library.h"
#include "vendor/driver.h"

#include <hwloc.h>

/* hwloc is loaded only when the cache cannot answer. Its inline helpers call its functions by name,
 * so they cannot be used: walk the objects' pointers instead. */
/* clang-format off */
#define HWLOC_FUNCTIONS(F)                                                                         \
    F(hwloc_topology_init) F(hwloc_topology_load) F(hwloc_topology_destroy)                        \
    F(hwloc_topology_set_flags) F(hwloc_topology_set_components)                                   \
    F(hwloc_topology_set_all_types_filter) F(hwloc_topology_set_type_filter)                       \
    F(hwloc_topology_set_xmlbuffer) F(hwloc_topology_export_xmlbuffer)                             \
    F(hwloc_topology_get_allowed_cpuset) F(hwloc_topology_get_allowed_nodeset)                     \
    F(hwloc_get_type_depth) F(hwloc_get_obj_by_depth) F(hwloc_obj_add_info)                        \
    F(hwloc_distances_get_by_depth) F(hwloc_distances_release) F(hwloc_bitmap_isset)
/* clang-format on */

BUILD_LIBRARY(hwloc, HWLOC_FUNCTIONS)

/* hwloc's tree of a node. */
struct tree {
    struct hwloc hwloc;
    hwloc_topology_t handle;
    const char *root; /* where more of its sysfs can be read, or NULL for XML */
};

struct hwloc_source {
    const char *root; /* the directory that holds sys/ and proc/: "" for this node */
    const char *xml;  /* or, with root NULL, a terminated XML text */
    bool whole;       /* also keep what a plan does not need: all caches and I/O devices */
};

/* Only for a child process, since hwloc takes its settings from the environment alone. The caller
 * frees *tree with tree_free(), also after a failure. */
bool tree_load(struct tree *tree, struct hwloc_source source, struct error *err);
void tree_free(struct tree *tree);

/* The first object of a type, or NULL; ->next_cousin leads to the others. */
hwloc_obj_t tree_first(const struct tree *tree, hwloc_obj_type_t type);

/* The value of the object's first <info> of that name, or NULL. */
const char *tree_info(hwloc_obj_t object, const char *name);

struct pci_address tree_pci_address(hwloc_obj_t device_or_bridge);

/* Those of the topology's CPUs that are in hwloc's set. */
struct idset tree_cpus(const struct tree *tree, const struct topology *topology,
                       hwloc_const_cpuset_t set);

/* The caller frees *topology with topology_free(). */
bool tree_to_topology(const struct tree *tree, struct topology *topology, struct error *err);

/* Gives the topology its GPUs and network cards. */
bool pci_read(const struct tree *tree, struct topology *topology, struct error *err);

/* Has a child process fill the machine. `read` need not free its tree. `silent` drops stderr. */
typedef bool machine_reader(struct machine *machine, struct tree *tree, const void *input,
                            struct error *err);
bool machine_read_in_child(struct machine *machine, machine_reader *read, const void *input,
                           bool silent, struct error *err);

/* Never NULL. */
const struct vendor_driver *driver_of(unsigned vendor);

/* Keeps the topology for each user and boot, since hwloc needs ten times as long as all the rest of
 * a launch. It is only an optimisation: a missing, foreign, damaged or locked file costs time. */
struct cache {
    int fd;       /* -1 if there is no usable file */
    uint64_t key; /* a hash of everything that the topology depends on */
    bool writes;  /* this process is to write it */
};

/* Fills *topology, for topology_free(), or returns false. If another process is making the file,
 * waits a moment for it. Either way the caller ends with cache_free(). */
bool cache_read(struct cache *cache, const char *boot_id, char *const *env,
                struct topology *topology);

/* Stores what cache_read() did not find, with the GPUs' names. `library` is hwloc's file. */
void cache_write(const struct cache *cache, struct topology *topology, const char *library);

void cache_free(struct cache *cache);

/* Reads what cache_write() wrote under that key. */
bool cache_decode(int fd, uint64_t key, struct topology *topology);

/* Cuts a file's text down to its <topology> element, in place, in the form that hwloc's own parser
 * takes. Refuses what is plainly no whole hwloc XML. */
bool machine_file_tidy(char *text, size_t length, struct error *err);

/* Makes the machine of a struct hwloc_source with tidied XML or a directory. */
machine_reader machine_file_parse;

/* What gpurun knows beyond hwloc: <info> records on the root. The machine has its topology. */
bool records_present(const struct tree *tree);
bool records_read(struct machine *machine, const struct tree *tree, struct error *err);
bool records_write(const struct tree *tree, const struct machine *machine, struct error *err);

/* Finds the GPUs and network cards of plain lstopo XML. The machine has its topology. */
bool lstopo_read(struct machine *machine, const struct tree *tree, struct error *err);
