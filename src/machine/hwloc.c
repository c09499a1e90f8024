/* Loads hwloc's tree, and turns it into a topology. */
#include "machine/readers.h"

#include "base/file.h"

#include <errno.h>
#include <string.h>

static const char *const sonames[] = {"libhwloc.so.15", NULL};

/* These would start a GPU library, visit every CPU, or repeat what Linux has told. */
static const char *const unwanted_components[] = {"x86",  "pci",    "rsmi", "nvml",
                                                  "cuda", "opencl", "gl",   "levelzero"};

static const hwloc_obj_type_t cpu_types[] = {HWLOC_OBJ_PACKAGE, HWLOC_OBJ_L3CACHE, HWLOC_OBJ_CORE};
static const hwloc_obj_type_t pci_types[] = {HWLOC_OBJ_BRIDGE, HWLOC_OBJ_PCI_DEVICE};

/* With these, hwloc has other news of the PCI devices than sysfs. */
static bool variables_move_devices(void)
{
    for (char **entry = environ; entry && *entry; entry++)
        if (text_matches(text_of(*entry), "HWLOC_PCI_* HWLOC_XMLFILE=* HWLOC_FSROOT=*"))
            return true;
    return false;
}

static bool tree_discover(struct tree *tree, struct hwloc_source source, bool with_pci)
{
    const struct hwloc *hwloc = &tree->hwloc;

    if (hwloc->hwloc_topology_init(&tree->handle) != 0)
        return false;
    hwloc_topology_t handle = tree->handle;
    hwloc->hwloc_topology_set_flags(handle, HWLOC_TOPOLOGY_FLAG_INCLUDE_DISALLOWED);
#if HWLOC_API_VERSION >= 0x20800
    /* Saves three files for each CPU. An older library refuses it, and keeps the flags above. */
    if (!source.whole)
        hwloc->hwloc_topology_set_flags(handle, HWLOC_TOPOLOGY_FLAG_INCLUDE_DISALLOWED |
                                                    HWLOC_TOPOLOGY_FLAG_NO_CPUKINDS);
#endif
    for (size_t i = 0; i < LENGTH(unwanted_components); i++)
        hwloc->hwloc_topology_set_components(handle, HWLOC_TOPOLOGY_COMPONENTS_FLAG_BLACKLIST,
                                             unwanted_components[i]);
    if (source.whole)
        hwloc->hwloc_topology_set_type_filter(handle, HWLOC_OBJ_OS_DEVICE,
                                              HWLOC_TYPE_FILTER_KEEP_IMPORTANT);
    else
        hwloc->hwloc_topology_set_all_types_filter(handle, HWLOC_TYPE_FILTER_KEEP_NONE);
    /* Groups carry the NUMA nodes that no socket or cache matches. */
    hwloc->hwloc_topology_set_type_filter(handle, HWLOC_OBJ_GROUP,
                                          HWLOC_TYPE_FILTER_KEEP_STRUCTURE);
    for (size_t i = 0; i < LENGTH(cpu_types); i++)
        hwloc->hwloc_topology_set_type_filter(handle, cpu_types[i], HWLOC_TYPE_FILTER_KEEP_ALL);
    for (size_t i = 0; with_pci && i < LENGTH(pci_types); i++)
        hwloc->hwloc_topology_set_type_filter(handle, pci_types[i], HWLOC_TYPE_FILTER_KEEP_ALL);
    if (!source.root &&
        hwloc->hwloc_topology_set_xmlbuffer(handle, source.xml, (int)strlen(source.xml) + 1) != 0)
        return false;
    return hwloc->hwloc_topology_load(handle) == 0;
}

bool tree_load(struct tree *tree, struct hwloc_source source, struct error *err)
{
    const bool with_pci = source.whole || variables_move_devices();
    struct error missing;

    setenv("HWLOC_PLUGINS_PATH", "/dev/null", 1); /* they take longer to load than all the rest */
    setenv("HWLOC_LIBXML", "0", 1); /* an old hwloc reads nothing with a new libxml2 */
    setenv("HWLOC_HIDE_ERRORS", "2", 1);
    if (source.root && *source.root)
        setenv("HWLOC_FSROOT", source.root, 1);
    else if (!source.whole)
        setenv("HWLOC_ALLOW", "all", 1); /* or it searches all mounts for the cpuset */
    tree->root = source.root;
    if (!hwloc_load(&tree->hwloc, sonames, &missing))
        return fail(err, "hwloc 2 is not installed: %s", missing.text);
    return tree_discover(tree, source, with_pci) ||
           fail(err, "hwloc cannot read the topology: %s", strerror(errno));
}

void tree_free(struct tree *tree)
{
    if (tree->handle)
        tree->hwloc.hwloc_topology_destroy(tree->handle);
    tree->handle = NULL;
}

hwloc_obj_t tree_first(const struct tree *tree, hwloc_obj_type_t type)
{
    int depth = tree->hwloc.hwloc_get_type_depth(tree->handle, type);

    return tree->hwloc.hwloc_get_obj_by_depth(tree->handle, depth, 0);
}

const char *tree_info(hwloc_obj_t object, const char *name)
{
    for (unsigned i = 0; i < object->infos_count; i++)
        if (strcmp(object->infos[i].name, name) == 0)
            return object->infos[i].value;
    return NULL;
}

struct pci_address tree_pci_address(hwloc_obj_t device_or_bridge)
{
    /* A bridge's attributes start with a device's. */
    const struct hwloc_pcidev_attr_s *pci = &device_or_bridge->attr->pcidev;

    return (struct pci_address){pci->domain, pci->bus, pci->dev, pci->func, 0};
}

struct idset tree_cpus(const struct tree *tree, const struct topology *topology,
                       hwloc_const_cpuset_t set)
{
    struct idset cpus = {0};

    for (unsigned i = 0; i < topology->count.cpus; i++)
        if (tree->hwloc.hwloc_bitmap_isset(set, topology->os_cpus[i]))
            idset_add(&cpus, topology->os_cpus[i]);
    return cpus;
}

enum { LOCAL_DISTANCE = 10, SOCKET_DISTANCE = 12, REMOTE_DISTANCE = 32 };
enum { FULL_CAPACITY = 1024, ATOM_CAPACITY = 512, FAST_PERCENT = 80 };

struct conversion {
    const struct tree *tree;
    struct topology *topology;
    hwloc_obj_t nodes[MAX_NODES]; /* one for each of topology->numas; NULL for cores without */
    unsigned node_count;
};

static hwloc_obj_t ancestor_of_type(hwloc_obj_t object, hwloc_obj_type_t type)
{
    while (object && object->type != type)
        object = object->parent;
    return object;
}

static bool starts_core(hwloc_obj_t cpu)
{
    hwloc_obj_t core = ancestor_of_type(cpu, HWLOC_OBJ_CORE);

    return !core || core != ancestor_of_type(cpu->prev_cousin, HWLOC_OBJ_CORE);
}

static bool is_gpu_memory(hwloc_obj_t node)
{
    return text_is(text_of(node->subtype), "GPUMemory");
}

/* hwloc also hangs nodes without CPUs (HBM, CXL, GPU memory) beside the cores near them. */
static hwloc_obj_t node_of_cpu(hwloc_obj_t cpu)
{
    for (hwloc_obj_t above = cpu; above; above = above->parent) {
        hwloc_obj_t special = NULL;

        for (hwloc_obj_t node = above->memory_first_child; node; node = node->next_sibling) {
            if (!node->subtype || text_is(text_of(node->subtype), "DRAM"))
                return node;
            if (!special && !is_gpu_memory(node))
                special = node;
        }
        if (special)
            return special;
    }
    return NULL;
}

static unsigned place_of_node(const struct conversion *conversion, hwloc_obj_t node)
{
    unsigned place = 0;

    while (place < conversion->node_count && conversion->nodes[place] != node)
        place++;
    return place;
}

static bool add_node(struct conversion *conversion, hwloc_obj_t node, struct error *err)
{
    if (conversion->node_count == MAX_NODES || (node && node->os_index >= MAX_NODES))
        return fail(err, "the node has more than %d NUMA nodes", MAX_NODES);
    conversion->nodes[conversion->node_count++] = node;
    return true;
}

static bool count_objects(struct conversion *conversion, struct topology_counts *count,
                          struct error *err)
{
    const struct tree *tree = conversion->tree;

    for (hwloc_obj_t cpu = tree_first(tree, HWLOC_OBJ_PU); cpu; cpu = cpu->next_cousin) {
        if (cpu->os_index >= IDSET_LIMIT || ++count->cpus > IDSET_LIMIT)
            return fail(err, "the node has more than %d CPUs", IDSET_LIMIT);
        if (!starts_core(cpu))
            continue;
        hwloc_obj_t node = node_of_cpu(cpu);
        if ((count->cores++ == 0 || node != conversion->nodes[conversion->node_count - 1]) &&
            !add_node(conversion, node, err))
            return false;
    }
    for (hwloc_obj_t node = tree_first(tree, HWLOC_OBJ_NUMANODE); node; node = node->next_cousin)
        if (!is_gpu_memory(node) && place_of_node(conversion, node) == conversion->node_count &&
            !add_node(conversion, node, err))
            return false;
    count->numas = conversion->node_count;
    return count->cpus > 0 || fail(err, "the node has no CPU");
}

static void fill_cores(const struct conversion *conversion)
{
    struct topology *topology = conversion->topology;
    struct core *next = topology->cores, core = {0};
    hwloc_obj_t last_l3 = NULL, last_socket = NULL;

    for (hwloc_obj_t cpu = tree_first(conversion->tree, HWLOC_OBJ_PU); cpu;
         cpu = cpu->next_cousin) {
        if (starts_core(cpu)) {
            hwloc_obj_t l3 = ancestor_of_type(cpu, HWLOC_OBJ_L3CACHE);
            hwloc_obj_t socket = ancestor_of_type(cpu, HWLOC_OBJ_PACKAGE);
            bool new_node = node_of_cpu(cpu) != conversion->nodes[core.numa];

            if (cpu->prev_cousin) {
                if (new_node)
                    core.numa++;
                if (socket != last_socket)
                    core.socket++;
                if (new_node || socket != last_socket || l3 != last_l3)
                    core.l3++;
            }
            last_l3 = l3;
            last_socket = socket;
            *next++ = core;
        }
        next[-1].threads++;
        topology->os_cpus[core.first_thread++] = (uint16_t)cpu->os_index;
    }
}

static void fill_nodes(const struct conversion *conversion)
{
    bool any_memory = false;

    for (unsigned i = 0; i < conversion->node_count; i++)
        any_memory |= conversion->nodes[i] && conversion->nodes[i]->attr->numanode.local_memory > 0;
    for (unsigned i = 0; i < conversion->node_count; i++) {
        hwloc_obj_t node = conversion->nodes[i];

        conversion->topology->numas[i] = (struct numa){
            .os_node = node ? (uint16_t)node->os_index : NO_NODE,
            .has_memory = node && (node->attr->numanode.local_memory > 0 || !any_memory),
        };
    }
}

static void fill_distances(const struct conversion *conversion)
{
    const struct hwloc *hwloc = &conversion->tree->hwloc;
    uint16_t *distances = conversion->topology->distances;
    struct hwloc_distances_s *known = NULL;
    unsigned count = conversion->node_count, matrices = 1, known_at[MAX_NODES];

    hwloc->hwloc_distances_get_by_depth(conversion->tree->handle, HWLOC_TYPE_DEPTH_NUMANODE,
                                        &matrices, &known, HWLOC_DISTANCES_KIND_MEANS_LATENCY, 0);
    unsigned known_count = known ? known->nbobjs : 0;
    for (unsigned i = 0; i < count; i++)
        for (known_at[i] = 0; known_at[i] < known_count; known_at[i]++)
            if (known->objs[known_at[i]] == conversion->nodes[i])
                break;
    for (unsigned from = 0; from < count; from++)
        for (unsigned to = 0; to < count; to++) {
            uint64_t distance = REMOTE_DISTANCE;
            hwloc_obj_t socket = ancestor_of_type(conversion->nodes[from], HWLOC_OBJ_PACKAGE);

            if (from == to)
                distance = LOCAL_DISTANCE;
            else if (known_at[from] < known_count && known_at[to] < known_count)
                distance = known->values[known_at[from] * known_count + known_at[to]];
            else if (socket && socket == ancestor_of_type(conversion->nodes[to], HWLOC_OBJ_PACKAGE))
                distance = SOCKET_DISTANCE;
            distances[from * count + to] = (uint16_t)MIN(distance, UINT8_MAX);
        }
    if (known)
        hwloc->hwloc_distances_release(conversion->tree->handle, known);
}

static unsigned first_cpu(const struct topology *topology, unsigned core)
{
    return topology->os_cpus[topology->cores[core].first_thread];
}

/* hwloc's own search for kinds of cores would read three files for each CPU of every node. */
static void read_capacities(const char *root, const struct topology *topology, uint16_t *capacities)
{
    struct idset atoms = {0};
    char text[256];
    unsigned capacity;

    if (file_read(text, sizeof text, "%s/sys/devices/cpu_atom/cpus", root) > 0)
        idset_parse_list(text_of(text), &atoms);
    bool listed = idset_count(&atoms) > 0;

    for (unsigned core = 0; core < topology->count.cores; core++) {
        unsigned cpu = first_cpu(topology, core);

        if (listed)
            capacity = idset_has(&atoms, cpu) ? ATOM_CAPACITY : FULL_CAPACITY;
        else if (topology->cores[topology->count.cores - 1].socket > 0 || /* no hybrid has two */
                 file_read(text, sizeof text, "%s/sys/devices/system/cpu/cpu%u/cpu_capacity", root,
                           cpu) < 0 ||
                 !text_to_unsigned(text_of(text), &capacity))
            return;
        capacities[core] = (uint16_t)capacity;
    }
}

#if HWLOC_API_VERSION >= 0x20400
#define KIND_FUNCTIONS(F) F(hwloc_cpukinds_get_info) F(hwloc_bitmap_alloc) F(hwloc_bitmap_free)
BUILD_LIBRARY(kinds, KIND_FUNCTIONS)

/* Kinds that differ only in frequency do not count: many CPUs have a few favoured cores. */
static void take_capacities(const struct tree *tree, const struct topology *topology,
                            uint16_t *capacities)
{
    struct hwloc_info_s *infos;
    struct kinds kinds;
    struct error too_old;
    unsigned count;

    if (!kinds_load(&kinds, sonames, &too_old))
        return;
    hwloc_bitmap_t cpus = kinds.hwloc_bitmap_alloc();

    for (unsigned kind = 0; cpus && kinds.hwloc_cpukinds_get_info(tree->handle, kind, cpus, NULL,
                                                                  &count, &infos, 0) == 0;
         kind++) {
        struct hwloc_obj described = {.infos = infos, .infos_count = count};
        struct text type = text_of(tree_info(&described, "CoreType"));
        unsigned capacity = text_is(type, "IntelAtom") ? ATOM_CAPACITY : FULL_CAPACITY;

        if (type.length == 0)
            text_to_unsigned(text_of(tree_info(&described, "LinuxCapacity")), &capacity);
        for (unsigned core = 0; core < topology->count.cores; core++)
            if (tree->hwloc.hwloc_bitmap_isset(cpus, first_cpu(topology, core)))
                capacities[core] = (uint16_t)capacity;
    }
    kinds.hwloc_bitmap_free(cpus);
}
#else
#define take_capacities(...) (void)0
#endif

/* Arm's fast cores differ a little among themselves. A capacity of 0 is unknown. */
static void mark_slow_cores(const struct tree *tree, struct topology *topology)
{
    uint16_t capacities[IDSET_LIMIT] = {0}, most = 0;

    if (tree->root)
        read_capacities(tree->root, topology, capacities);
    else
        take_capacities(tree, topology, capacities);
    for (unsigned core = 0; core < topology->count.cores; core++)
        most = MAX(most, capacities[core]);
    for (unsigned core = 0; core < topology->count.cores; core++)
        topology->cores[core].slow =
            capacities[core] > 0 && capacities[core] * 100 < most * FAST_PERCENT;
}

bool tree_to_topology(const struct tree *tree, struct topology *topology, struct error *err)
{
    struct conversion conversion = {.tree = tree, .topology = topology};
    struct topology_counts count = {0};

    if (!count_objects(&conversion, &count, err) || !topology_allocate(topology, count, err))
        return false;
    fill_cores(&conversion);
    mark_slow_cores(tree, topology);
    fill_nodes(&conversion);
    fill_distances(&conversion);
    return pci_read(tree, topology, err);
}
