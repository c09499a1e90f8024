#include "plan/dealt_node.h"

#include "plan/pool.h"

unsigned node_gpus_count(const struct plan *plan)
{
    const struct machine *machine = plan->facts.machine;

    return gpu_list_of_vendor(machine, plan->pool.vendor).count +
           machine->hidden_gpus[plan->pool.vendor];
}

/* A device cgroup hides a GPU from the driver's files, but not from the PCI bus. */
static void list_pci_gpus(const struct plan *plan, struct node_gpus *node)
{
    const struct machine *machine = plan->facts.machine;
    const struct pci_device *first = machine->topology.pci_devices;
    const struct pci_device *end = first + machine->topology.count.pci_devices;
    unsigned devices = 0;

    for (const struct pci_device *device = first; device < end; device++)
        devices += vendor_owns(plan->pool.vendor, device);
    unsigned partitions = howmany(node_gpus_count(plan), MAX(devices, 1));
    for (const struct pci_device *device = first; device < end; device++) {
        if (!vendor_owns(plan->pool.vendor, device) || devices * partitions > MAX_GPUS)
            continue;
        for (unsigned at = 0; at < machine->gpu_count; at++)
            if (pci_compare(machine->gpus[at].pci, device->address) == 0 &&
                machine->gpus[at].partition < partitions)
                node->place_of[at] = (uint16_t)(node->count + machine->gpus[at].partition);
        for (unsigned partition = 0; partition < partitions; partition++)
            node->near[node->count++] = device->near;
    }
}

struct node_gpus node_gpus_list(const struct plan *plan)
{
    const struct machine *machine = plan->facts.machine;
    struct node_gpus node = {0};

    for (unsigned at = 0; at < machine->gpu_count; at++)
        node.place_of[at] = NOWHERE;
    if (machine->hidden_gpus[plan->pool.vendor] > 0) {
        list_pci_gpus(plan, &node);
        return node;
    }
    for (unsigned at = 0; at < machine->gpu_count; at++)
        if (machine->gpus[at].vendor == plan->pool.vendor) {
            node.place_of[at] = (uint16_t)node.count;
            node.near[node.count++] = machine->gpus[at].near;
        }
    return node;
}
