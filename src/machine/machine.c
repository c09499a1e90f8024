#include "machine/machine.h"

#include "base/kernel.h"
#include "machine/cache.h"
#include "machine/drivers.h"
#include "machine/nic.h"
#include "machine/survey.h"

static const struct driver {
    const char *name;
    __typeof__(amd_read) *read;
    __typeof__(amd_owns) *owns;
    __typeof__(amd_identify) *identify;
    bool numbers_partitions; /* the runtime reports the partition as the PCI function */
} drivers[VENDOR_COUNT] = {
    [VENDOR_AMD] = {"AMD", amd_read, amd_owns, amd_identify, true},
    [VENDOR_NVIDIA] = {"NVIDIA", nvidia_read, nvidia_owns, nvidia_identify, false},
};

static bool read_topology(struct topology *topology, char *const *env, struct error *err)
{
    AUTO(cache) cache = {.fd = -1};
    AUTO(survey) survey = {0};

    if (cache_read(&cache, env, topology))
        return true;
    if (!survey_make(&survey, (struct survey_source){.root = ""}, err) ||
        !survey_flatten(&survey, topology, err) ||
        (cache.writes && !nvidia_memorize(topology, err)))
        return false;
    cache_write(&cache, topology, survey_library(&survey));
    return true;
}

bool machine_read_gpus(struct machine *machine, const char *root, char *const *env,
                       struct error *err)
{
    for (size_t i = 0; i < LENGTH(drivers); i++)
        if (!drivers[i].read(machine, root, env, err))
            return false;
    machine_locate_gpus(machine);
    return true;
}

bool machine_read(struct machine *machine, char *const *env, struct error *err)
{
    return read_topology(&machine->topology, env, err) && machine_read_gpus(machine, "", env, err);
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
    amd_read_details(machine, root);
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
        const struct pci_device *device = topology_find_pci(&machine->topology, gpu->pci);

        if (device) {
            gpu->near = device->near;
            gpu->device_id = device->device_id;
        }
        packages[at] = drivers[gpu->vendor].identify(gpu, &machine->topology);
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

    for (enum vendor vendor = 0; vendor < VENDOR_COUNT; vendor++)
        hidden += machine->hidden_gpus[vendor];
    return hidden;
}

struct pci_address gpu_address(const struct gpu *gpu)
{
    struct pci_address address = gpu->pci;

    if (drivers[gpu->vendor].numbers_partitions)
        address.function |= (uint8_t)gpu->partition;
    return address;
}

const char *vendor_name(enum vendor vendor)
{
    return drivers[vendor].name;
}

bool vendor_owns(enum vendor vendor, const struct pci_device *device)
{
    return drivers[vendor].owns(device);
}
