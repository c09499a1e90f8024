/* What the fuzzers share: the input as lines, a small node, and what holds for every plan. */
#pragma once

#include "job/placement.h"

#include <stdio.h>
#include <string.h>

#undef NDEBUG
#include <assert.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

enum { VENDOR_AMD, VENDOR_NVIDIA };
enum { NODE_CORES = 16, NODE_CPUS = 2 * NODE_CORES, NODE_NUMAS = 4, MOST_PLANNED_RANKS = 300 };

/* NULL-terminated, and each line in a block of its own, so that reading past one is caught. */
struct lines {
    char **at;
    size_t count;
};

static inline struct lines lines_split(const uint8_t *data, size_t size)
{
    struct lines lines = {calloc(size + 1, sizeof(char *)), 0};

    assert(lines.at);
    for (size_t start = 0, length; start < size; start += length + 1) {
        const uint8_t *end = memchr(data + start, '\n', size - start);

        length = end ? (size_t)(end - data) - start : size - start;
        lines.at[lines.count++] = strndup((const char *)data + start, length);
    }
    return lines;
}

static inline void lines_free(struct lines *lines)
{
    for (size_t i = 0; i < lines->count; i++)
        free(lines->at[i]);
    free((void *)lines->at);
}

/* Two sockets, four NUMA nodes and eight L3 groups. Buses 1 and 2 hold an MI250X, 3 an MI300A, 4 a
 * Radeon of unknown locality, 5 and 6 unequal NVIDIA GPUs, and 7 and 8 network cards. */
static inline void node_make_topology(struct topology *topology)
{
    static const struct pci_device devices[] = {
        {{.bus = 1}, 0x1002, 0x7408, 0x0380, .near = {12, 2}},
        {{.bus = 2}, 0x1002, 0x7408, 0x0380, .near = {14, 2}},
        {{.bus = 3}, 0x1002, 0x74a0, 0x1200, .root_port.bus = 1, .near = {0, 4}},
        {{.bus = 4}, 0x1002, 0x744c, 0x0300, .root_port.bus = 2},
        {{.bus = 5}, 0x10de, 0x20b0, 0x0302, .root_port.bus = 3, .near = {0, 8}},
        {{.bus = 6}, 0x10de, 0x2330, 0x0302, .root_port.bus = 4, .near = {8, 8}},
        {{.bus = 7}, 0x15b3, 0x1021, 0x0207, .root_port.device = 1, .near = {12, 4}},
        {{.bus = 8}, 0x17db, 0x0501, 0x0200, .root_port.bus = 5, .near = {4, 4}},
    };
    const struct topology_counts count = {NODE_CPUS, NODE_CORES, NODE_NUMAS, LENGTH(devices), 0};
    struct error err;
    bool allocated = topology_allocate(topology, count, &err);

    assert(allocated);
    memcpy(topology->pci_devices, devices, sizeof devices);
    for (uint16_t core = 0; core < NODE_CORES; core++) {
        topology->cores[core] = (struct core){2 * core, 2, core / 2, core / 4, .socket = core / 8};
        topology->os_cpus[2 * core] = core;
        topology->os_cpus[2 * core + 1] = core + NODE_CORES;
    }
    for (uint16_t from = 0; from < NODE_NUMAS; from++) {
        topology->numas[from] = (struct numa){from, from != 1};
        for (unsigned to = 0; to < NODE_NUMAS; to++)
            topology->distances[from * NODE_NUMAS + to] = from == to           ? 10
                                                          : from / 2 == to / 2 ? 12
                                                                               : 32;
    }
}

/* Gives the node those of its GPUs whose bits are clear in `absent`, and a network card. */
static inline void node_make(struct machine *machine, unsigned absent)
{
    /* clang-format off */
    static const struct gpu gpus[] = {
        {VENDOR_AMD, .pci.bus = 1, .cus = 110, .dies = 1, .grain = 1, .cu_row = 8,
         .target = "gfx90a", .uuid = "GPU-00000000000000a1"},
        {VENDOR_AMD, .pci.bus = 2, .cus = 110, .dies = 1, .grain = 1, .cu_row = 8,
         .target = "gfx90a", .uuid = "GPU-00000000000000a2"},
        {VENDOR_AMD, .pci.bus = 3, .cus = 76, .dies = 2, .grain = 2, .cu_row = 8, .apu = true,
         .target = "gfx942", .uuid = "GPU-b3"},
        {VENDOR_AMD, .pci.bus = 3, .partition = 1, .cus = 76, .dies = 2, .grain = 2, .cu_row = 8,
         .apu = true, .target = "gfx942", .uuid = "GPU-b3"},
        {VENDOR_AMD, .pci.bus = 4, .cus = 2, .dies = 1, .grain = 2, .cu_row = 2, .integrated = true,
         .target = "gfx1036"},
        {VENDOR_NVIDIA, .pci.bus = 5, .uuid = "GPU-c5-55"},
        {VENDOR_NVIDIA, .pci.bus = 6, .uuid = "MIG-GPU-c6-66/1/0"},
        {VENDOR_NVIDIA, .pci.bus = 6, .partition = 1},
    };
    /* clang-format on */
    struct error err;

    node_make_topology(&machine->topology);
    for (size_t i = 0; i < LENGTH(gpus); i++) {
        if (absent >> i & 1)
            machine->hidden_gpus[gpus[i].vendor]++;
        else
            machine_add_gpu(machine, &gpus[i], &err);
    }
    machine_add_nic(machine, &(struct nic){NIC_INFINIBAND, "mlx5_0", 1, {.bus = 7}}, &err);
    machine_locate_gpus(machine);
    machine->mps = true;
}

/* The facts of that many ranks which nobody launched. */
static inline struct facts facts_imagine(const struct settings *settings,
                                         const struct machine *machine, unsigned ranks)
{
    static char *env[] = {NULL};
    struct idset cpus = machine->allowed_cpus;

    if (!machine->described)
        idset_add_range(&cpus, 0, NODE_CPUS);
    return (struct facts){
        settings, machine, env, .lease_slots = settings->lease_slots,
        .launch = {"none", .ranks = ranks, .own_cpus = cpus, .job_cpus = cpus, .cpus_source = ""}};
}

static inline void placement_verify(const struct job *job, unsigned need, struct idset *taken_cus)
{
    const struct facts *facts = job->facts;
    struct idset allowed = facts->launch.job_cpus;
    AUTO(placement) placement = {0};
    const uint16_t *own;
    struct error err;
    bool made = placement_make(&placement, job, need, &err);

    assert(made);
    idset_unite(&allowed, &facts->launch.own_cpus);
    assert(idset_count(&placement.cpus) > 0 && idset_includes(&allowed, &placement.cpus));
    for (unsigned nth = 0; nth < placement.gpus.count; nth++)
        assert(facts->machine->gpus[placement.gpus.at[nth]].vendor == job->pool.vendor ||
               facts->launch.outer.placed);
    const struct idset *cus = placement_cu_mask(&placement, 0);
    if (!cus)
        return;
    const struct gpu *gpu = &facts->machine->gpus[*placement.gpus.at];

    assert(gpu->cus == 0 || idset_next(cus, gpu->cus) == IDSET_LIMIT);
    if (job->splits && job_gpus(job, job->problem.own_need, &own) && *own == *placement.gpus.at) {
        unsigned before = idset_count(taken_cus);

        idset_unite(taken_cus, cus);
        assert(idset_count(taken_cus) == before + idset_count(cus));
    }
}

/* A job is refused with a cause, or its ranks have CPUs of the job's and CUs of their own. */
static inline void plan_verify(const struct facts *facts)
{
    enum { MOST_VERIFIED_RANKS = 12 };
    AUTO(job) job = {0};
    const struct problem *problem = &job.problem;
    struct idset taken_cus = {0};
    struct error err = {0};

    /* More would only make every run slow. */
    if (facts->launch.ranks > MOST_PLANNED_RANKS)
        return;
    if (!job_plan(&job, facts, &err)) {
        assert(*err.text);
        return;
    }
    job_advise(&job);
    assert(problem->own_need < problem->need_count);
    placement_verify(&job, problem->own_need, &taken_cus);
    for (unsigned need = 0; need < MIN(problem->need_count, MOST_VERIFIED_RANKS); need++)
        if (!problem->others.exist && need != problem->own_need)
            placement_verify(&job, need, &taken_cus);
}
