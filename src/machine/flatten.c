/* Turns hwloc's tree into a flat topology. */
#include "machine/survey.h"

#include "base/file.h"

#include <string.h>

enum { LOCAL_DISTANCE = 10, SOCKET_DISTANCE = 12, REMOTE_DISTANCE = 32 };

struct flattening {
    const struct survey *survey;
    struct topology *topology;
    hwloc_obj_t nodes[MAX_NODES]; /* one for each of topology->numas; NULL for cores without */
    unsigned node_count, nodes_with_cores;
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

static unsigned place_of_node(const struct flattening *flat, hwloc_obj_t node)
{
    unsigned place = 0;

    while (place < flat->node_count && flat->nodes[place] != node)
        place++;
    return place;
}

static bool add_node(struct flattening *flat, hwloc_obj_t node, struct error *err)
{
    if (flat->node_count == MAX_NODES || (node && node->os_index >= MAX_NODES))
        return fail(err, "the node has more than %d NUMA nodes", MAX_NODES);
    flat->nodes[flat->node_count++] = node;
    return true;
}

static bool is_wanted_device(hwloc_obj_t device)
{
    enum { NETWORK = 0x02, DISPLAY = 0x03, ACCELERATOR = 0x12, INFINIBAND = 0x0c06 };
    unsigned class_id = device->attr->pcidev.class_id;

    return class_id >> 8 == NETWORK || class_id >> 8 == DISPLAY || class_id >> 8 == ACCELERATOR ||
           class_id == INFINIBAND;
}

static bool count_objects(struct flattening *flat, struct topology_counts *count, struct error *err)
{
    const struct survey *survey = flat->survey;

    for (hwloc_obj_t cpu = survey_first(survey, HWLOC_OBJ_PU); cpu; cpu = cpu->next_cousin) {
        if (cpu->os_index >= IDSET_LIMIT || ++count->cpus > IDSET_LIMIT)
            return fail(err, "the node has more than %d CPUs", IDSET_LIMIT);
        if (!starts_core(cpu))
            continue;
        hwloc_obj_t node = node_of_cpu(cpu);
        if ((count->cores++ == 0 || node != flat->nodes[flat->node_count - 1]) &&
            !add_node(flat, node, err))
            return false;
    }
    flat->nodes_with_cores = flat->node_count;
    for (hwloc_obj_t node = survey_first(survey, HWLOC_OBJ_NUMANODE); node;
         node = node->next_cousin)
        if (!is_gpu_memory(node) && place_of_node(flat, node) == flat->node_count &&
            !add_node(flat, node, err))
            return false;
    count->numas = flat->node_count;
    for (hwloc_obj_t pci = survey_first(survey, HWLOC_OBJ_PCI_DEVICE); pci; pci = pci->next_cousin)
        count->pci_devices += is_wanted_device(pci);
    return count->cpus > 0 || fail(err, "the node has no CPU");
}

static void fill_cores(const struct flattening *flat)
{
    struct topology *topology = flat->topology;
    struct core *next = topology->cores, core = {0};
    hwloc_obj_t last_l3 = NULL, last_socket = NULL;

    for (hwloc_obj_t cpu = survey_first(flat->survey, HWLOC_OBJ_PU); cpu; cpu = cpu->next_cousin) {
        if (starts_core(cpu)) {
            hwloc_obj_t l3 = ancestor_of_type(cpu, HWLOC_OBJ_L3CACHE);
            hwloc_obj_t socket = ancestor_of_type(cpu, HWLOC_OBJ_PACKAGE);
            bool new_node = node_of_cpu(cpu) != flat->nodes[core.numa];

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

static void fill_nodes(const struct flattening *flat)
{
    bool any_memory = false;

    for (unsigned i = 0; i < flat->node_count; i++)
        any_memory |= flat->nodes[i] && flat->nodes[i]->attr->numanode.local_memory > 0;
    for (unsigned i = 0; i < flat->node_count; i++) {
        hwloc_obj_t node = flat->nodes[i];

        flat->topology->numas[i] = (struct numa){
            .os_node = node ? (uint16_t)node->os_index : NO_NODE,
            .has_memory = node && (node->attr->numanode.local_memory > 0 || !any_memory),
        };
    }
}

static void fill_distances(const struct flattening *flat)
{
    const struct hwloc *hwloc = &flat->survey->hwloc;
    uint16_t *distances = flat->topology->distances;
    struct hwloc_distances_s *known = NULL;
    unsigned count = flat->node_count, matrices = 1, known_at[MAX_NODES];

    hwloc->hwloc_distances_get_by_depth(flat->survey->handle, HWLOC_TYPE_DEPTH_NUMANODE, &matrices,
                                        &known, HWLOC_DISTANCES_KIND_MEANS_LATENCY, 0);
    unsigned known_count = known ? known->nbobjs : 0;
    for (unsigned i = 0; i < count; i++)
        for (known_at[i] = 0; known_at[i] < known_count; known_at[i]++)
            if (known->objs[known_at[i]] == flat->nodes[i])
                break;
    for (unsigned from = 0; from < count; from++)
        for (unsigned to = 0; to < count; to++) {
            uint64_t distance = REMOTE_DISTANCE;
            hwloc_obj_t socket = ancestor_of_type(flat->nodes[from], HWLOC_OBJ_PACKAGE);

            if (from == to)
                distance = LOCAL_DISTANCE;
            else if (known_at[from] < known_count && known_at[to] < known_count)
                distance = known->values[known_at[from] * known_count + known_at[to]];
            else if (socket && socket == ancestor_of_type(flat->nodes[to], HWLOC_OBJ_PACKAGE))
                distance = SOCKET_DISTANCE;
            distances[from * count + to] = (uint16_t)MIN(distance, UINT8_MAX);
        }
    if (known)
        hwloc->hwloc_distances_release(flat->survey->handle, known);
}

static struct core_span span_of_cpuset(const struct flattening *flat, hwloc_const_cpuset_t cpus)
{
    const struct topology *topology = flat->topology;
    struct core_span span = {0};

    for (unsigned core = 0; core < topology->count.cores; core++)
        if (flat->survey->hwloc.hwloc_bitmap_isset(
                cpus, topology->os_cpus[topology->cores[core].first_thread])) {
            span.first = span.count ? span.first : (uint16_t)core;
            span.count = (uint16_t)(core + 1 - span.first);
        }
    return span;
}

/* A device on a NUMA node without CPUs has no local CPUs, so hwloc cannot place it. */
static struct core_span span_by_distance(const struct flattening *flat, struct pci_address address)
{
    const struct topology *topology = flat->topology;
    char name[PCI_TEXT_SIZE], text[32];
    unsigned os_node, own = 0, nearest = 0;

    if (!flat->survey->root ||
        file_read(text, sizeof text, "%s/sys/bus/pci/devices/%s/numa_node", flat->survey->root,
                  pci_format(address, name)) < 0 ||
        !text_to_unsigned(text_of(text), &os_node))
        return (struct core_span){0};
    while (own < flat->node_count && topology->numas[own].os_node != os_node)
        own++;
    if (own == flat->node_count)
        return (struct core_span){0};
    for (unsigned core = 0; core < topology->count.cores; core++)
        if (topology_distance(topology, own, topology->cores[core].numa) <
            topology_distance(topology, own, topology->cores[nearest].numa))
            nearest = core;
    return topology_numa_span(topology, (struct core_span){(uint16_t)nearest, 1});
}

static struct pci_device describe_device(const struct flattening *flat, hwloc_obj_t object)
{
    const struct hwloc_pcidev_attr_s *pci = &object->attr->pcidev;
    struct pci_device device = {
        .address = {pci->domain, pci->bus, pci->dev, pci->func, 0},
        .vendor_id = pci->vendor_id,
        .device_id = pci->device_id,
        .class_id = pci->class_id,
    };

    /* The last two steps up are the root port and the host bridge. */
    for (; !object->cpuset; object = object->parent) {
        device.root_port = device.host_bridge;
        device.host_bridge =
            (uint16_t)(object->logical_index * 2 + (object->type == HWLOC_OBJ_BRIDGE));
    }
    device.near = span_of_cpuset(flat, object->cpuset);
    if (flat->nodes_with_cores > 1 &&
        (device.near.count == 0 || device.near.count == flat->topology->count.cores))
        device.near = span_by_distance(flat, device.address);
    return device;
}

static int compare_devices(const void *a, const void *b)
{
    return pci_compare(((const struct pci_device *)a)->address,
                       ((const struct pci_device *)b)->address);
}

bool survey_flatten(const struct survey *survey, struct topology *topology, struct error *err)
{
    struct flattening flat = {.survey = survey, .topology = topology};
    struct topology_counts count = {0};

    if (!count_objects(&flat, &count, err) || !topology_allocate(topology, count, err))
        return false;
    fill_cores(&flat);
    fill_nodes(&flat);
    fill_distances(&flat);

    struct pci_device *next = topology->pci_devices;
    for (hwloc_obj_t pci = survey_first(survey, HWLOC_OBJ_PCI_DEVICE); pci; pci = pci->next_cousin)
        if (is_wanted_device(pci))
            *next++ = describe_device(&flat, pci);
    qsort(topology->pci_devices, count.pci_devices, sizeof *next, compare_devices);
    return true;
}
