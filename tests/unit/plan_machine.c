/* Random machines. */
#include "plan_trial.h"

#include <stdio.h>
#include <string.h>

enum { MAX_PACKAGES = 8, MAX_CARDS = 4, MAX_DEVICES = 2 * MAX_PACKAGES + 2 + MAX_CARDS };
enum locality { WIRED, IN_NUMA, IN_SOCKET, UNKNOWN, MIXED };

static const struct model {
    struct gpu gpu;
    unsigned devices; /* PCI devices in one package */
} models[] = {
    {{.target = "gfx90a", .cus = 110, .dies = 1, .grain = 1, .cu_row = 8, .partitions = 1}, 2},
    {{.target = "gfx90a", .cus = 104, .dies = 1, .grain = 1, .cu_row = 8, .partitions = 1}, 1},
    {{.target = "gfx942", .cus = 228, .dies = 6, .grain = 6, .cu_row = 24, .partitions = 1}, 1},
    {{.target = "gfx942", .cus = 304, .dies = 8, .grain = 8, .cu_row = 32, .partitions = 1}, 1},
    {{.target = "gfx942", .cus = 76, .dies = 2, .grain = 2, .cu_row = 8, .partitions = 3}, 1},
    {{.target = "gfx942", .cus = 38, .dies = 1, .grain = 1, .cu_row = 4, .partitions = 6}, 1},
    {{.target = "gfx1100", .cus = 96, .dies = 1, .grain = 2, .cu_row = 12, .partitions = 1}, 1},
    {{.target = "gfx1030", .cus = 80, .dies = 1, .grain = 2, .cu_row = 8, .partitions = 1}, 1},
};
static const struct model integrated = {{.target = "gfx1036",
                                         .cus = 2,
                                         .dies = 1,
                                         .grain = 2,
                                         .cu_row = 2,
                                         .partitions = 1,
                                         .integrated = true},
                                        1};
static const struct model nvidia = {{.vendor = VENDOR_NVIDIA, .target = "sm_80", .partitions = 1},
                                    1};

/* A machine before its size is known. */
struct sketch {
    struct topology_counts count;
    struct core cores[TRIAL_CORES];
    struct pci_device devices[MAX_DEVICES];
    unsigned socket_of[TRIAL_NUMAS];
    unsigned numas_with_cores, packages;
    enum locality locality;
};

static void draft_cores(struct sketch *sketch)
{
    unsigned sockets = 1 + test_random(4), numas = 1U << test_random(3);
    unsigned groups = 1 + test_random(4), size = 1 + test_random(8), threads = 1U << test_random(3);
    bool unequal = one_in(3), hybrid = one_in(5);
    uint16_t l3 = 0;

    for (unsigned numa = 0; numa < sockets * numas; numa++) {
        sketch->socket_of[numa] = numa / numas;
        for (unsigned group = unequal ? 1 + test_random(4) : groups; group > 0; group--, l3++) {
            for (unsigned core = unequal ? 1 + test_random(8) : size; core > 0; core--) {
                struct core made = {.first_thread = (uint16_t)sketch->count.cpus,
                                    .threads = (uint16_t)(hybrid ? 1 + test_random(2) : threads),
                                    .l3 = l3,
                                    .numa = (uint16_t)numa,
                                    .socket = (uint16_t)(numa / numas)};

                sketch->cores[sketch->count.cores++] = made;
                sketch->count.cpus += made.threads;
            }
        }
    }
    sketch->numas_with_cores = sockets * numas;
    sketch->count.numas = sketch->numas_with_cores + (one_in(4) ? 1 + test_random(2) : 0);
    for (unsigned numa = sketch->numas_with_cores; numa < sketch->count.numas; numa++)
        sketch->socket_of[numa] = test_random(sockets);
}

/* The cores that have the L3 group, the NUMA node or the socket of that one. */
static struct core_span draft_span(const struct sketch *sketch, unsigned core,
                                   enum locality locality)
{
    const struct core *anchor = &sketch->cores[core];
    struct core_span span = {0};

    for (uint16_t i = 0; i < sketch->count.cores; i++) {
        const struct core *other = &sketch->cores[i];

        if ((locality == WIRED && other->l3 == anchor->l3) ||
            (locality == IN_NUMA && other->numa == anchor->numa) ||
            (locality == IN_SOCKET && other->socket == anchor->socket)) {
            span.first = span.count ? span.first : i;
            span.count++;
        }
    }
    return span;
}

static const struct pci_device *draft_device(struct sketch *sketch, struct core_span near)
{
    uint16_t number = (uint16_t)sketch->count.pci_devices++;

    sketch->devices[number] = (struct pci_device){.address.bus = (uint8_t)(8 * number + 1),
                                                  .root_port.bus = (uint8_t)(8 * number),
                                                  .near = near};
    return &sketch->devices[number];
}

/* The dies of a package lie in one NUMA node, each wired to the next L3 group if there is one. */
static void draft_package(struct sketch *sketch, struct machine *machine, const struct model *model,
                          unsigned core)
{
    enum locality locality = sketch->locality == MIXED ? test_random(MIXED) : sketch->locality;
    struct gpu gpu = model->gpu;
    struct error err;

    gpu.physical = sketch->packages++;
    for (unsigned die = 0; die < model->devices; die++) {
        gpu.near = draft_span(sketch, core, locality);
        gpu.pci = draft_device(sketch, gpu.near)->address;
        for (gpu.partition = 0; gpu.partition < gpu.partitions; gpu.partition++) {
            snprintf(gpu.uuid, sizeof gpu.uuid, "GPU-%02x00000000abcdef", gpu.pci.bus);
            CHECK(machine_add_gpu(machine, &gpu, &err));
        }
        unsigned next = gpu.near.first + gpu.near.count;
        if (locality == WIRED && span_has(draft_span(sketch, core, IN_NUMA), next))
            core = next;
    }
}

static void draft_gpus(struct sketch *sketch, struct machine *machine)
{
    const struct model *model = one_in(6) ? &nvidia : &models[test_random(LENGTH(models))];
    unsigned packages = one_in(30) ? 0 : 1 + test_random(MAX_PACKAGES);
    unsigned shift = test_random(MAX_PACKAGES);
    bool amd = model != &nvidia, unequal = amd && one_in(5), regular = one_in(2);

    for (unsigned i = 0; i < packages; i++) {
        unsigned core = regular ? (i + shift) % packages * sketch->count.cores / packages
                                : test_random(sketch->count.cores);

        if (amd && i == shift && one_in(3))
            draft_package(sketch, machine, &integrated, core);
        draft_package(sketch, machine, unequal ? &models[test_random(LENGTH(models))] : model,
                      core);
    }
    if (amd && packages > 0 && one_in(12))
        draft_package(sketch, machine, &nvidia, 0);
}

static void draft_nics(struct sketch *sketch, struct machine *machine)
{
    struct nic nic = {.kind = one_in(2) ? NIC_SLINGSHOT : NIC_INFINIBAND, .port = 1};
    struct error err;

    for (unsigned i = 0, count = test_random(MAX_CARDS + 1); i < count; i++) {
        struct core_span near = draft_span(sketch, test_random(sketch->count.cores), IN_NUMA);

        nic.pci = draft_device(sketch, near)->address;
        snprintf(nic.name, sizeof nic.name, "%s%u", nic.kind == NIC_SLINGSHOT ? "cxi" : "mlx5_", i);
        CHECK(machine_add_nic(machine, &nic, &err));
    }
}

/* The threads of a core are neighbours or a whole node apart, and offline CPUs leave gaps. */
static void number_cpus(struct topology *topology)
{
    unsigned stride = one_in(4) ? 3 : 1;
    bool neighbours = one_in(2);

    for (unsigned core = 0; core < topology->count.cores; core++) {
        for (unsigned thread = 0; thread < topology->cores[core].threads; thread++) {
            unsigned place = topology->cores[core].first_thread + thread;
            unsigned os_cpu = neighbours ? place : thread * topology->count.cores + core;

            topology->os_cpus[place] = (uint16_t)(os_cpu * stride);
        }
    }
}

static void number_numas(struct topology *topology, const struct sketch *sketch)
{
    unsigned count = topology->count.numas, stride = one_in(4) ? 8 : 1;
    bool some_lack_memory = one_in(5);

    for (unsigned a = 0; a < count; a++) {
        topology->numas[a] =
            (struct numa){(uint16_t)(a * stride), a == 0 || !some_lack_memory || one_in(2)};
        for (unsigned b = 0; b < count; b++)
            topology->distances[a * count + b] = a == b ? 10
                                                 : sketch->socket_of[a] == sketch->socket_of[b]
                                                     ? 12
                                                     : 32;
    }
}

void machine_invent(struct machine *machine, bool any_locality)
{
    struct sketch sketch = {.locality = test_random(any_locality ? MIXED + 1 : IN_NUMA + 1)};
    struct topology *topology = &machine->topology;
    struct error err;

    *machine = (struct machine){0};
    draft_cores(&sketch);
    draft_gpus(&sketch, machine);
    draft_nics(&sketch, machine);
    CHECK(topology_allocate(topology, sketch.count, &err));
    memcpy(topology->cores, sketch.cores, sketch.count.cores * sizeof *sketch.cores);
    memcpy(topology->pci_devices, sketch.devices,
           sketch.count.pci_devices * sizeof *sketch.devices);
    number_cpus(topology);
    number_numas(topology, &sketch);
}
