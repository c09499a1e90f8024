/* The seam to hwloc, which is loaded only when the cache cannot answer. hwloc's inline helpers
 * call its functions by name, so they cannot be used: walk the objects' pointers instead. */
#pragma once

#include "base/library.h"
#include "machine/topology.h"

#include <hwloc.h>

/* clang-format off */
#define HWLOC_FUNCTIONS(F)                                                                         \
    F(hwloc_topology_init) F(hwloc_topology_load) F(hwloc_topology_destroy)                        \
    F(hwloc_topology_set_flags) F(hwloc_topology_set_components)                                   \
    F(hwloc_topology_set_all_types_filter) F(hwloc_topology_set_type_filter)                       \
    F(hwloc_topology_set_xmlbuffer) F(hwloc_topology_export_xmlbuffer) F(hwloc_free_xmlbuffer)     \
    F(hwloc_topology_get_allowed_cpuset) F(hwloc_topology_get_allowed_nodeset)                     \
    F(hwloc_get_type_depth) F(hwloc_get_obj_by_depth) F(hwloc_obj_add_info)                        \
    F(hwloc_distances_get_by_depth) F(hwloc_distances_release) F(hwloc_bitmap_isset)
/* clang-format on */

BUILD_LIBRARY(hwloc, HWLOC_FUNCTIONS)

/* A topology as hwloc holds it. */
struct survey {
    struct hwloc hwloc;
    hwloc_topology_t handle;
    const char *root; /* where more of its sysfs can be read, or NULL for XML */
};

struct survey_source {
    const char *root; /* the directory that holds sys/ and proc/: "" for this node */
    const char *xml;  /* or, with root NULL, a terminated XML text */
    bool whole;       /* also keep what a plan does not need: all caches and I/O devices */
};

/* The caller frees *survey with survey_free(), also after a failure. */
bool survey_make(struct survey *survey, struct survey_source source, struct error *err);
void survey_free(struct survey *survey);

/* The first object of a type, or NULL; ->next_cousin leads to the others. */
hwloc_obj_t survey_first(const struct survey *survey, hwloc_obj_type_t type);

/* The value of the object's first <info> of that name, or NULL. */
const char *survey_info(hwloc_obj_t object, const char *name);

struct pci_address survey_pci_address(hwloc_obj_t device_or_bridge);

/* Those of the topology's CPUs that are in hwloc's set. */
struct idset survey_cpus(const struct survey *survey, const struct topology *topology,
                         hwloc_const_cpuset_t set);

/* The caller frees *topology with topology_free(). */
bool survey_flatten(const struct survey *survey, struct topology *topology, struct error *err);

/* The file that hwloc was loaded from, or NULL. */
const char *survey_library(const struct survey *survey);
