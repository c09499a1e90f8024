#include "base/file.h"
#include "base/kernel.h"
#include "base/subprocess.h"
#include "machine/readers.h"

#include <dlfcn.h>
#include <string.h>
#include <sys/resource.h>

enum { CHILD_SECONDS = 60, MAX_TOPOLOGY_BYTES = 8 << 20 };

struct child_task {
    machine_reader *read;
    const void *input;
};

/* `unknowns` is a literal, so it is valid in the parent too. */
struct child_result {
    struct machine machine;
    struct gpu gpus[MAX_GPUS];
    struct nic nics[MAX_NICS];
    char topology[MAX_TOPOLOGY_BYTES];
};

static bool child_read(const void *input, void *memory, struct error *err)
{
    const struct child_task *task = input;
    struct child_result *result = memory;
    struct machine *machine = &result->machine;
    struct tree tree = {0};

    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    machine->gpus = result->gpus;
    machine->nics = result->nics;
    if (!task->read(machine, &tree, task->input, err))
        return false;
    size_t size = topology_size(machine->topology.count);

    return size <= sizeof result->topology
               ? memcpy(result->topology, machine->topology.block, size) != NULL
               : fail(err, "the node has too many PCI devices");
}

bool machine_read_in_child(struct machine *machine, machine_reader *read, const void *input,
                           bool silent, struct error *err)
{
    const struct child_task task = {read, input};
    const struct subprocess child = {child_read, &task, .seconds = CHILD_SECONDS, .silent = silent};
    AUTO(shared) shared = {0};

    if (!subprocess_share(child, &shared, sizeof(struct child_result), err))
        return false;
    const struct child_result *result = shared.memory;

    *machine = result->machine;
    machine->topology = (struct topology){0};
    machine->gpus = NULL;
    machine->nics = NULL;
    machine->gpu_count = machine->nic_count = 0;
    bool whole =
        topology_allocate(&machine->topology, result->machine.topology.count, err) &&
        memcpy(machine->topology.block, result->topology, topology_size(machine->topology.count));

    for (unsigned at = 0; whole && at < result->machine.gpu_count; at++)
        whole = machine_add_gpu(machine, &result->gpus[at], err);
    for (unsigned at = 0; whole && at < result->machine.nic_count; at++)
        whole = machine_add_nic(machine, &result->nics[at], err);
    return whole;
}

static bool ask_hwloc(struct machine *machine, struct tree *tree, const void *cache,
                      struct error *err)
{
    Dl_info library = {0};

    if (!tree_load(tree, (struct hwloc_source){.root = ""}, err) ||
        !tree_to_topology(tree, &machine->topology, err))
        return false;
    dladdr(__extension__(void *) tree->hwloc.hwloc_topology_load, &library);
    cache_write(cache, &machine->topology, library.dli_fname);
    return true;
}

static bool read_topology(struct machine *machine, char *const *env, struct error *err)
{
    AUTO(cache) cache = {.fd = -1};
    char boot_id[sizeof machine->boot_id];

    file_read(boot_id, sizeof boot_id, KERNEL_BOOT_ID);
    if (!cache_read(&cache, boot_id, env, &machine->topology) &&
        !machine_read_in_child(machine, ask_hwloc, &cache, false, err))
        return false;
    text_copy(machine->boot_id, sizeof machine->boot_id, text_of(boot_id));
    return true;
}

const struct vendor_driver *driver_of(unsigned vendor)
{
    static const struct vendor_driver none;

    return vendors[vendor]->driver ? vendors[vendor]->driver : &none;
}

bool machine_read_gpus(struct machine *machine, const char *root, char *const *env,
                       struct error *err)
{
    for (unsigned vendor = 0; vendor < vendor_count; vendor++)
        if (driver_of(vendor)->read && !driver_of(vendor)->read(machine, vendor, root, env, err))
            return false;
    machine_locate_gpus(machine);
    return true;
}

bool machine_read(struct machine *machine, char *const *env, struct error *err)
{
    return read_topology(machine, env, err) && machine_read_gpus(machine, "", env, err);
}

void machine_read_barred_nodes(struct machine *machine)
{
    const struct topology *topology = &machine->topology;
    struct idset allowed;

    if (kernel_get_allowed_nodes(&allowed))
        for (unsigned numa = 0; numa < topology->count.numas; numa++)
            if (!idset_has(&allowed, topology->numas[numa].os_node))
                idset_add(&machine->barred_nodes, topology->numas[numa].os_node);
}

bool machine_read_details(struct machine *machine, const char *root, struct error *err)
{
    if (!*root)
        machine_read_barred_nodes(machine);
    for (unsigned vendor = 0; vendor < vendor_count; vendor++)
        if (driver_of(vendor)->read_details)
            driver_of(vendor)->read_details(machine, vendor, root);
    return nic_read(machine, root, err);
}

void machine_free(struct machine *machine)
{
    topology_free(&machine->topology);
    free(machine->gpus);
    free(machine->nics);
}

bool machine_add_gpu(struct machine *machine, const struct gpu *gpu, struct error *err)
{
    if (machine->gpu_count == MAX_GPUS)
        return fail(err, "the node has more than %d GPUs", MAX_GPUS);
    if (!machine->gpus && !(machine->gpus = malloc(MAX_GPUS * sizeof *gpu)))
        return fail_memory(err);
    struct gpu *added = &machine->gpus[machine->gpu_count++];

    *added = *gpu;
    added->index =
        added > machine->gpus && added[-1].vendor == gpu->vendor ? added[-1].index + 1 : 0;
    return true;
}

bool machine_add_nic(struct machine *machine, const struct nic *nic, struct error *err)
{
    if (machine->nic_count == MAX_NICS)
        return true; /* hundreds of virtual functions must not stop a launch */
    if (!machine->nics && !(machine->nics = malloc(MAX_NICS * sizeof *nic)))
        return fail_memory(err);
    machine->nics[machine->nic_count++] = *nic;
    return true;
}

void machine_locate_gpus(struct machine *machine)
{
    struct pci_address packages[MAX_GPUS];

    for (unsigned at = 0; at < machine->gpu_count; at++) {
        struct gpu *gpu = &machine->gpus[at];
        const struct vendor_driver *driver = driver_of(gpu->vendor);
        const struct pci_device *device = topology_find_pci(&machine->topology, gpu->pci);

        if (device) {
            gpu->near = device->near;
            gpu->device_id = device->device_id;
        }
        if (driver->describe)
            driver->describe(gpu);
        packages[at] = driver->package ? driver->package(gpu, &machine->topology) : gpu->pci;
        gpu->physical = 0;
        while (pci_compare(packages[gpu->physical], packages[at]) != 0)
            gpu->physical++;
    }
    for (unsigned at = 0; at < machine->gpu_count; at++) {
        struct gpu *gpu = &machine->gpus[at];

        gpu->partitions = 1;
        for (unsigned other = gpu->physical; other < machine->gpu_count; other++)
            if (machine->gpus[other].physical == gpu->physical)
                gpu->partitions = MAX(gpu->partitions, machine->gpus[other].partition + 1);
    }
}

unsigned machine_count_hidden(const struct machine *machine)
{
    unsigned hidden = 0;

    for (unsigned vendor = 0; vendor < vendor_count; vendor++)
        hidden += machine->hidden_gpus[vendor];
    return hidden;
}

struct pci_address gpu_address(const struct gpu *gpu)
{
    struct pci_address address = gpu->pci;

    if (driver_of(gpu->vendor)->partition_is_function)
        address.function |= (uint8_t)gpu->partition;
    return address;
}

bool vendor_owns(unsigned vendor, const struct pci_device *device)
{
    return driver_of(vendor)->owns && driver_of(vendor)->owns(device);
}
