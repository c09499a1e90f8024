/* The GPUs and network cards on the PCI bus, and the cores near each. They are read from sysfs
 * unless hwloc holds them already: its own scan reads the configuration space of every device,
 * which can take longer than all the rest of its work. */
#include "machine/readers.h"

#include "base/file.h"

#include <string.h>

#define PCI_DEVICES "%s/sys/bus/pci/devices"

struct bus {
    const struct tree *tree;
    const struct topology *topology;
    int directory; /* PCI_DEVICES, or -1 for XML */
    struct pci_device *devices;
    struct topology_counts count;
};

static bool is_wanted(unsigned class_id)
{
    enum { NETWORK = 0x02, DISPLAY = 0x03, ACCELERATOR = 0x12, INFINIBAND = 0x0c06 };

    return class_id >> 8 == NETWORK || class_id >> 8 == DISPLAY || class_id >> 8 == ACCELERATOR ||
           class_id == INFINIBAND;
}

/* A device on a NUMA node without CPUs has no local CPUs. */
static struct core_span span_by_distance(const struct bus *bus, struct pci_address address)
{
    const struct topology *topology = bus->topology;
    char name[PCI_TEXT_SIZE], text[32];
    unsigned os_node, own = 0, nearest = 0;

    file_read_at(bus->directory, text, sizeof text, "%s/numa_node", pci_format(address, name));
    if (!text_to_unsigned(text_of(text), &os_node))
        return (struct core_span){0};
    while (own < topology->count.numas && topology->numas[own].os_node != os_node)
        own++;
    if (own == topology->count.numas)
        return (struct core_span){0};
    for (unsigned core = 0; core < topology->count.cores; core++)
        if (topology_distance(topology, own, topology->cores[core].numa) <
            topology_distance(topology, own, topology->cores[nearest].numa))
            nearest = core;
    return topology_numa_span(topology, (struct core_span){(uint16_t)nearest, 1});
}

static void bus_add(struct bus *bus, struct pci_device device, const struct idset *local_cpus)
{
    const struct topology *topology = bus->topology;
    const struct core_span all = {0, (uint16_t)topology->count.cores};

    device.near = topology_span_of_cpus(topology, local_cpus);
    /* "None" and "all" say nothing, unless there is only one NUMA node. */
    if (!span_is_local(topology, device.near))
        device.near = topology_numa_span(topology, (struct core_span){0, 1}).count == all.count
                          ? all
                          : span_by_distance(bus, device.address);
    bus->devices[bus->count.pci_devices++] = device;
}

static void add_from_hwloc(struct bus *bus, hwloc_obj_t object)
{
    const struct hwloc_pcidev_attr_s *pci = &object->attr->pcidev;
    struct pci_device device = {
        .address = tree_pci_address(object),
        .vendor_id = pci->vendor_id,
        .device_id = pci->device_id,
        .class_id = pci->class_id,
    };

    if (!is_wanted(device.class_id))
        return;
    for (; !object->cpuset; object = object->parent)
        if (object->type != HWLOC_OBJ_BRIDGE ||
            object->attr->bridge.upstream_type == HWLOC_OBJ_BRIDGE_PCI)
            device.root_port = tree_pci_address(object);
    struct idset local_cpus = tree_cpus(bus->tree, bus->topology, object->cpuset);

    bus_add(bus, device, &local_cpus);
}

static unsigned long read_hex(const struct bus *bus, const char *name, const char *file)
{
    char text[32];

    file_read_at(bus->directory, text, sizeof text, "%s/%s", name, file);
    return strtoul(text, NULL, 16);
}

/* The device's link leads through the bridges above it. A copy of sysfs may have no link. */
static void read_root_port(const struct bus *bus, const char *name, struct pci_device *device)
{
    char path[PATH_MAX] = "", *rest = path;

    device->root_port = device->address;
    if (readlinkat(bus->directory, name, path, sizeof path - 1) > 0)
        while (rest && !pci_parse(strsep(&rest, "/"), &device->root_port))
            continue;
}

/* The HPE Cray EX235a (Frontier, LUMI-G) wires each of eight host bridges to one L3 group, but its
 * firmware names only the NUMA node. hwloc 2.8 and later make the same correction in their scan. */
static bool read_wiring(const struct bus *bus, struct pci_address address, struct idset *cpus)
{
    enum { FIRST_BUS = 0xc0, BUSES_PER_BRIDGE = 4, CORES_PER_GROUP = 8, CORES = 64 };
    static const unsigned groups[] = {6, 7, 2, 3, 0, 1, 4, 5};
    const char *board = tree_info(tree_first(bus->tree, HWLOC_OBJ_MACHINE), "DMIBoardName");
    unsigned bridge = ((unsigned)address.bus - FIRST_BUS) / BUSES_PER_BRIDGE;

    if (!text_is(text_of(board), "HPE CRAY EX235A") || address.domain || bridge >= LENGTH(groups))
        return false;
    idset_add_range(cpus, groups[bridge] * CORES_PER_GROUP, CORES_PER_GROUP);
    idset_add_range(cpus, groups[bridge] * CORES_PER_GROUP + CORES, CORES_PER_GROUP);
    return true;
}

static void read_local_cpus(const struct bus *bus, const char *name, struct idset *cpus)
{
    char words[4096], digits[sizeof words], *end = digits;

    file_read_at(bus->directory, words, sizeof words, "%s/local_cpus", name);
    for (char *rest = words; rest;)
        end = stpcpy(end, strsep(&rest, ","));
    if (!idset_parse_hex(text_of(digits), cpus))
        *cpus = (struct idset){0};
}

static void add_from_sysfs(struct bus *bus, const char *name)
{
    struct pci_device device = {.class_id = (uint16_t)(read_hex(bus, name, "class") >> 8)};

    if (!is_wanted(device.class_id) || !pci_parse(name, &device.address))
        return;
    struct idset local_cpus = {0};

    device.vendor_id = (uint16_t)read_hex(bus, name, "vendor");
    device.device_id = (uint16_t)read_hex(bus, name, "device");
    read_root_port(bus, name, &device);
    if (!read_wiring(bus, device.address, &local_cpus))
        read_local_cpus(bus, name, &local_cpus);
    bus_add(bus, device, &local_cpus);
}

bool pci_read(const struct tree *tree, struct topology *topology, struct error *err)
{
    hwloc_obj_t first = tree_first(tree, HWLOC_OBJ_PCI_DEVICE);
    AUTO(listing) names = {0};

    if (!first && tree->root)
        names = file_list(PCI_DEVICES, tree->root);
    size_t most = names.count;
    for (hwloc_obj_t object = first; object; object = object->next_cousin)
        most++;
    AUTO_FREE struct pci_device *devices = calloc(most + 1, sizeof *devices);
    AUTO_CLOSE int directory = tree->root ? file_open_directory(PCI_DEVICES, tree->root) : -1;
    struct bus bus = {tree, topology, directory, devices, topology->count};

    if (!devices)
        return fail_memory(err);
    for (hwloc_obj_t object = first; object; object = object->next_cousin)
        add_from_hwloc(&bus, object);
    for (size_t i = 0; i < names.count; i++)
        add_from_sysfs(&bus, names.entries[i]->d_name);
    return topology_refill(topology, bus.count, devices, topology->gpu_names, err);
}
