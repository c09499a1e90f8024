/* Plain lstopo XML. Its PCI devices tell where the GPUs are; the OS devices below them, which
 * depend on how hwloc was built, may add their order, partitions, names and CU counts. */
#include "machine/readers.h"

#include <string.h>

enum { UNNUMBERED = UINT16_MAX, MAX_PARTITIONS = 8, MAX_PORTS = 4 };

#define NUMBERINGS LENGTH(((struct lstopo_hints *)0)->numberings)

struct found_gpu {
    struct gpu gpu;
    unsigned partitions;
    unsigned numbers[NUMBERINGS];
    unsigned order;
};

static bool is_named(hwloc_obj_t object, const char *patterns)
{
    return object->type == HWLOC_OBJ_OS_DEVICE && patterns &&
           text_matches(text_of(object->name), patterns);
}

/* The number that ends the name: 3 of "rsmi3" and of "opencl0d3". */
static unsigned number_of(hwloc_obj_t object)
{
    const char *end = strchr(object->name, '\0');
    unsigned number = UNNUMBERED;

    while (end > object->name && end[-1] >= '0' && end[-1] <= '9')
        end--;
    text_to_unsigned(text_of(end), &number);
    return MIN(number, UNNUMBERED);
}

/* The first value that is not blank of an <info> of the OS devices below the PCI device. */
static struct text find_info(hwloc_obj_t device, const char *patterns, const char *name)
{
    for (hwloc_obj_t child = device->io_first_child; child; child = child->next_sibling)
        if (name && is_named(child, patterns) && text_of(tree_info(child, name)).length > 0)
            return text_of(tree_info(child, name));
    return (struct text){"", 0};
}

static void take_text(char *buffer, size_t size, struct text text)
{
    if (*buffer == '\0')
        text_copy(buffer, size, text);
    text_make_printable(buffer);
}

static void describe_gpu(struct gpu *gpu, hwloc_obj_t device, const struct lstopo_hints *hints)
{
    struct text uuid = find_info(device, hints->devices, hints->uuid_info);
    struct text model = find_info(device, hints->devices, "GPUModel"), target;

    /* OpenCL gives "gfx90a:sramecc+:xnack-" as the model of a GPU that it has no name for. */
    if (vendor_of_target(model) == gpu->vendor && text_split(&model, ':', &target))
        take_text(gpu->target, sizeof gpu->target, target);
    else
        take_text(gpu->name, sizeof gpu->name, model);
    take_text(gpu->name, sizeof gpu->name, text_of(tree_info(device, "PCIDevice")));
    if (hints->spell_uuid)
        hints->spell_uuid(gpu, uuid);
    else
        text_copy(gpu->uuid, sizeof gpu->uuid, uuid);
    text_make_printable(gpu->uuid);
    if (!text_to_unsigned(find_info(device, hints->devices, hints->cus_info), &gpu->cus))
        text_to_unsigned(find_info(device, hints->devices, "OpenCLComputeUnits"), &gpu->cus);
    if (gpu->cus > MAX_CUS)
        gpu->cus = 0;
}

/* A partition has a PCI function that does not exist, so hwloc may hang it on the bridge above. */
static unsigned count_partitions(hwloc_obj_t device, const char *patterns)
{
    bool alone = device->parent->type == HWLOC_OBJ_BRIDGE;
    unsigned below = 0, beside = 0;

    for (hwloc_obj_t child = device->io_first_child; child; child = child->next_sibling)
        below += is_named(child, patterns);
    for (hwloc_obj_t other = device->parent->io_first_child; other; other = other->next_sibling) {
        beside += is_named(other, patterns);
        alone &= other == device || other->type == HWLOC_OBJ_OS_DEVICE;
    }
    return MIN(MAX(below + (alone ? beside : 0), 1), MAX_PARTITIONS);
}

static struct found_gpu read_gpu(hwloc_obj_t device, unsigned vendor)
{
    const struct lstopo_hints *hints = &driver_of(vendor)->lstopo;
    struct found_gpu found = {.gpu = {.vendor = vendor, .pci = tree_pci_address(device)},
                              .partitions = count_partitions(device, hints->partitions)};

    describe_gpu(&found.gpu, device, hints);
    for (size_t i = 0; i < NUMBERINGS; i++) {
        found.numbers[i] = UNNUMBERED;
        for (hwloc_obj_t child = device->io_first_child; child; child = child->next_sibling) {
            struct text name = text_of(child->name);

            if (hints->numberings[i] && text_skip(&name, hints->numberings[i]))
                found.numbers[i] = MIN(found.numbers[i], number_of(child));
        }
    }
    return found;
}

static int compare_gpus(const void *first, const void *second)
{
    const struct found_gpu *a = first, *b = second;

    return a->order != b->order ? (int)a->order - (int)b->order
                                : pci_compare(a->gpu.pci, b->gpu.pci);
}

/* Sorts by the best numbering that all have; returns whether that is sure to be the runtime's. */
static bool sort_gpus(struct found_gpu *gpus, unsigned count)
{
    size_t best = 0;

    for (unsigned i = 0; i < count && best < NUMBERINGS;) {
        if (gpus[i++].numbers[best] == UNNUMBERED)
            best++, i = 0;
    }
    for (unsigned i = 0; i < count && best < NUMBERINGS; i++)
        gpus[i].order = gpus[i].numbers[best];
    qsort(gpus, count, sizeof *gpus, compare_gpus);
    return best == 0;
}

static bool add_gpus(struct machine *machine, const struct tree *tree, unsigned vendor,
                     bool *ordered, struct error *err)
{
    AUTO_FREE struct found_gpu *gpus = malloc(MAX_GPUS * sizeof *gpus);
    unsigned count = 0;
    bool all_counted = true;

    if (!gpus)
        return fail_memory(err);
    for (hwloc_obj_t pci = tree_first(tree, HWLOC_OBJ_PCI_DEVICE); pci; pci = pci->next_cousin) {
        const struct pci_device *device =
            topology_find_pci(&machine->topology, tree_pci_address(pci));

        if (!device || !vendor_owns(vendor, device))
            continue;
        if (count == MAX_GPUS)
            return fail(err, "the node has more than %d GPUs", MAX_GPUS);
        gpus[count] = read_gpu(pci, vendor);
        if (driver_of(vendor)->lstopo.count_partitions)
            gpus[count].partitions = driver_of(vendor)->lstopo.count_partitions(device);
        all_counted &= gpus[count++].gpu.cus > 0;
    }
    if (count > 0)
        *ordered = sort_gpus(gpus, count);
    for (struct found_gpu *found = gpus; found < gpus + count; found++) {
        if (!all_counted) /* ranks are spread by CU counts, which would then mislead */
            found->gpu.cus = 0;
        for (; found->gpu.partition < found->partitions; found->gpu.partition++)
            if (!machine_add_gpu(machine, &found->gpu, err))
                return false;
    }
    return true;
}

static bool add_nics(struct machine *machine, hwloc_obj_t object, struct error *err)
{
    struct nic nic = {.kind = NIC_SLINGSHOT, .pci = tree_pci_address(object->parent)};

    if (is_named(object, "hsn*")) {
        snprintf(nic.name, sizeof nic.name, "cxi%u", number_of(object));
        return machine_add_nic(machine, &nic, err);
    }
    nic.kind = NIC_INFINIBAND;
    take_text(nic.name, sizeof nic.name, text_of(object->name));
    for (nic.port = 1; nic.port <= MAX_PORTS; nic.port++) {
        char key[sizeof "Port4294967295State"];

        snprintf(key, sizeof key, "Port%uState", nic.port);
        bool active = text_is(text_of(tree_info(object, key)), "4");

        if (active && !machine_add_nic(machine, &nic, err))
            return false;
    }
    return true;
}

static const char *list_unknowns(const struct machine *machine, bool ordered)
{
    if (machine->topology.count.pci_devices == 0)
        return "the file lists no PCI devices, so it does not tell whether the node has GPUs; "
               "gpurun --save on the node does";
    if (machine->gpu_count == 0)
        return NULL;
    unsigned vendor = machine->gpus[0].vendor;
    const struct lstopo_hints *hints = &driver_of(vendor)->lstopo;

    if (machine->gpus[machine->gpu_count - 1].vendor != vendor || !hints->unknowns)
        return LSTOPO_UNKNOWNS(
            "which GPUs a job may open, their order, or how ranks can split them");
    return ordered && hints->unknowns_if_ordered ? hints->unknowns_if_ordered : hints->unknowns;
}

bool lstopo_read(struct machine *machine, const struct tree *tree, struct error *err)
{
    bool ordered = false;

    for (unsigned vendor = 0; vendor < vendor_count; vendor++)
        if (!add_gpus(machine, tree, vendor, &ordered, err))
            return false;
    machine_locate_gpus(machine);
    for (hwloc_obj_t os = tree_first(tree, HWLOC_OBJ_OS_DEVICE); os; os = os->next_cousin)
        if (os->parent->type == HWLOC_OBJ_PCI_DEVICE && !add_nics(machine, os, err))
            return false;
    machine->unknowns = list_unknowns(machine, ordered);
    return true;
}
