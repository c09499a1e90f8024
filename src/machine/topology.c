#include "machine/topology.h"

#include <stdio.h>
#include <string.h>

size_t topology_size(struct topology_counts count)
{
    return sizeof count + count.pci_devices * sizeof(struct pci_device) +
           count.gpu_names * sizeof(struct gpu_name) + count.cores * sizeof(struct core) +
           count.numas * sizeof(struct numa) +
           (count.cpus + (size_t)count.numas * count.numas) * sizeof(uint16_t);
}

bool topology_allocate(struct topology *topology, struct topology_counts count, struct error *err)
{
    struct topology_counts *block = calloc(1, topology_size(count));

    if (!block)
        return fail_memory(err);
    *block = count;
    topology->block = block;
    topology->count = count;
    topology->pci_devices = (struct pci_device *)(block + 1);
    topology->gpu_names = (struct gpu_name *)(topology->pci_devices + count.pci_devices);
    topology->cores = (struct core *)(topology->gpu_names + count.gpu_names);
    topology->numas = (struct numa *)(topology->cores + count.cores);
    topology->os_cpus = (uint16_t *)(topology->numas + count.numas);
    topology->distances = topology->os_cpus + count.cpus;
    return true;
}

void topology_free(struct topology *topology)
{
    free(topology->block);
    *topology = (struct topology){0};
}

static int compare_devices(const void *a, const void *b)
{
    return pci_compare(((const struct pci_device *)a)->address,
                       ((const struct pci_device *)b)->address);
}

bool topology_refill(struct topology *topology, struct topology_counts count,
                     const struct pci_device *devices, const struct gpu_name *gpu_names,
                     struct error *err)
{
    const char *end = (const char *)topology->block + topology_size(topology->count);
    struct topology whole;

    if (!topology_allocate(&whole, count, err))
        return false;
    memcpy(whole.pci_devices, devices, count.pci_devices * sizeof *devices);
    qsort(whole.pci_devices, count.pci_devices, sizeof *devices, compare_devices);
    memcpy(whole.gpu_names, gpu_names, count.gpu_names * sizeof *gpu_names);
    memcpy(whole.cores, topology->cores, (size_t)(end - (const char *)topology->cores));
    topology_free(topology);
    *topology = whole;
    return true;
}

unsigned topology_count_threads(const struct topology *topology, unsigned core,
                                const struct idset *cpus)
{
    const uint16_t *os_cpus = &topology->os_cpus[topology->cores[core].first_thread];
    unsigned count = 0;

    for (unsigned thread = 0; thread < topology->cores[core].threads; thread++)
        count += idset_has(cpus, os_cpus[thread]);
    return count;
}

struct core_span topology_span_of_cpus(const struct topology *topology, const struct idset *cpus)
{
    struct core_span span = {0};

    for (unsigned core = 0; core < topology->count.cores; core++)
        if (idset_has(cpus, topology->os_cpus[topology->cores[core].first_thread])) {
            span.first = span.count ? span.first : (uint16_t)core;
            span.count = (uint16_t)(core + 1 - span.first);
        }
    return span;
}

struct core_span topology_numa_span(const struct topology *topology, struct core_span span)
{
    const struct core *cores = topology->cores;
    unsigned first = span.first, end = first + span.count;

    if (span.count == 0)
        return span;
    while (first > 0 && cores[first - 1].numa == cores[first].numa)
        first--;
    while (end < topology->count.cores && cores[end].numa == cores[end - 1].numa)
        end++;
    return (struct core_span){(uint16_t)first, (uint16_t)(end - first)};
}

void topology_add_cpus(const struct topology *topology, struct core_span span, struct idset *set)
{
    for (unsigned core = span.first; span_has(span, core); core++)
        for (unsigned thread = 0; thread < topology->cores[core].threads; thread++)
            idset_add(set, topology->os_cpus[topology->cores[core].first_thread + thread]);
}

bool topology_is_near(const struct topology *topology, struct core_span span,
                      const struct idset *cpus)
{
    struct idset near = {0};

    topology_add_cpus(topology, topology_numa_span(topology, span), &near);
    return span.count == 0 || idset_overlaps(&near, cpus);
}

void topology_add_nodes(const struct topology *topology, struct core_span span, struct idset *set)
{
    for (unsigned core = span.first; span_has(span, core); core++)
        idset_add(set, topology->numas[topology->cores[core].numa].os_node);
}

const struct pci_device *topology_find_pci(const struct topology *topology,
                                           struct pci_address address)
{
    return bsearch(&(struct pci_device){.address = address}, topology->pci_devices,
                   topology->count.pci_devices, sizeof(struct pci_device), compare_devices);
}

static uint64_t pci_number(struct pci_address a)
{
    return (uint64_t)a.domain << 24 | (uint64_t)a.bus << 16 | (uint64_t)a.device << 8 | a.function;
}

int pci_compare(struct pci_address a, struct pci_address b)
{
    return COMPARE(pci_number(a), pci_number(b));
}

bool pci_parse(const char *text, struct pci_address *address)
{
    static const char ends[] = "::.";
    unsigned long parts[sizeof ends];

    for (size_t i = 0; i < LENGTH(parts); i++) {
        char *end;

        parts[i] = strtoul(text, &end, 16);
        if (end == text || *end != ends[i] || parts[i] > (i == 0 ? UINT32_MAX : UINT8_MAX))
            return false;
        text = end + 1;
    }
    *address = (struct pci_address){(uint32_t)parts[0], (uint8_t)parts[1], (uint8_t)parts[2],
                                    (uint8_t)parts[3], 0};
    return true;
}

const char *pci_format(struct pci_address address, char buffer[static PCI_TEXT_SIZE])
{
    snprintf(buffer, PCI_TEXT_SIZE, "%04x:%02x:%02x.%x", address.domain, address.bus,
             address.device, address.function);
    return buffer;
}
