#include "topo_rows.h"

#include "base/file.h"
#include "base/subprocess.h"
#include "plan/nic.h"

#include <string.h>

#define topo_note(topo, ...) error_set(&(topo)->notes[(topo)->note_count++], __VA_ARGS__)

static bool monitor_ask(const void *input, void *readings, struct error *err)
{
    const struct monitor *monitor = input;

    /* From ROCm 6.2 on this spares SMI the lock that all users share. */
    setenv("RSMI_MUTEX_THREAD_ONLY", "1", 0);
    return monitor->read(environ, readings, err);
}

static void topo_read_monitor(struct topo *topo, enum vendor vendor, struct readings *readings)
{
    const struct monitor *monitor = monitor_of(vendor);
    struct subprocess child = {monitor_ask, monitor, .seconds = monitor->patience, .silent = true};
    struct error err;

    if (!subprocess_run(child, readings, sizeof *readings, &err)) {
        topo_note(topo, "no load or memory use from %s: %.400s", monitor->name, err.text);
        readings->count = 0;
    }
}

static void prefer(char *string, size_t size, const char *better)
{
    if (text_of(better).length > 0)
        text_copy(string, size, text_of(better));
    text_make_printable(string);
}

static void row_fill(struct topo_row *row, const struct machine *machine, const struct gpu *gpu,
                     const struct readings *readings)
{
    const struct reading *found = readings_find(readings, gpu);
    struct reading *reading = &row->reading;
    char pci[PCI_TEXT_SIZE], product[sizeof reading->name] = "";

    row->gpu = gpu;
    row->monitored = found;
    *reading =
        found ? *found
              : (struct reading){.load = UNREAD, .memory_used = UNREAD, .memory_total = UNREAD};

    /* The board's own name beats SMI's, which is the chip's in the PCI database. */
    if (!machine->described)
        file_read(product, sizeof product, "/sys/bus/pci/devices/%s/product_name",
                  pci_format(gpu->pci, pci));
    if (!reading->name[0])
        prefer(reading->name, sizeof reading->name, gpu->name);
    prefer(reading->name, sizeof reading->name, product);
    if (!reading->target[0])
        prefer(reading->target, sizeof reading->target, gpu->target);
    if (gpu->cus > 0)
        reading->cus = gpu->cus;

    topology_add_cpus(&machine->topology, gpu->near, &row->cpus);
    topology_add_nodes(&machine->topology, gpu->near, &row->nodes);

    nic_set nearest = nic_nearest(machine, gpu);
    for (unsigned at = 0; at < machine->nic_count; at++)
        if (nearest >> at & 1 && (row->nic_count == 0 || strcmp(row->nics[row->nic_count - 1],
                                                                machine->nics[at].name) != 0))
            row->nics[row->nic_count++] = machine->nics[at].name;
}

bool topo_gather(struct topo *topo, const struct machine *machine, struct error *err)
{
    AUTO_FREE struct readings *readings = calloc(1, sizeof *readings);

    *topo = (struct topo){.rows = calloc(machine->gpu_count + 1, sizeof *topo->rows)};
    if (!topo->rows || !readings)
        return fail_memory(err);
    for (const struct gpu *gpu = machine->gpus; topo->count < machine->gpu_count; gpu++) {
        if (!machine->described && (topo->count == 0 || gpu->vendor != gpu[-1].vendor))
            topo_read_monitor(topo, gpu->vendor, readings);
        row_fill(&topo->rows[topo->count++], machine, gpu, readings);
    }
    for (enum vendor vendor = 0; vendor < VENDOR_COUNT; vendor++)
        if (machine->hidden_gpus[vendor] > 0)
            topo_note(topo, "a device cgroup or a container shuts out %u more %s GPU%s",
                      machine->hidden_gpus[vendor], vendor_name(vendor),
                      plural(machine->hidden_gpus[vendor]));
    if (machine->gpu_fault[0])
        topo_note(topo, "%s", machine->gpu_fault);
    if (machine->unknowns)
        topo_note(topo, "%s", machine->unknowns);
    for (unsigned i = 0; i < topo->note_count; i++)
        text_make_printable(topo->notes[i].text);
    return true;
}

void topo_free(struct topo *topo)
{
    free(topo->rows);
}
