#include "view/view.h"

#include "base/file.h"
#include "base/subprocess.h"
#include "plan/plan.h"
#include "vendor/monitor.h"
#include "view/json.h"
#include "view/table.h"

#include <inttypes.h>
#include <string.h>

enum { CELL_SIZE = 64, MIB = 1 << 20 };

struct topo_row {
    const struct gpu *gpu;
    bool monitored;             /* reading.number holds */
    struct reading reading;     /* with the name, target and CUs from whichever source has them */
    struct idset nodes, cpus;   /* empty if the locality is unknown */
    const char *nics[MAX_NICS]; /* the nearest cards, each once whatever its ports */
    unsigned nic_count;
};

struct topo {
    struct topo_row *rows; /* one for each of the machine's GPUs */
    unsigned count;
    struct error notes[2 * MAX_VENDORS + 2]; /* what is missing, and why */
    unsigned note_count;
};

#define topo_note(topo, ...) error_set(&(topo)->notes[(topo)->note_count++], __VA_ARGS__)

static bool monitor_ask(const void *monitor, void *readings, struct error *err)
{
    return ((const struct vendor_monitor *)monitor)->read(environ, readings, err);
}

/* For a partition that has no reading, that of its package. */
static const struct reading *readings_find(const struct readings *readings, const struct gpu *gpu)
{
    const struct reading *package = NULL;

    for (unsigned i = 0; i < readings->count; i++) {
        const struct reading *reading = &readings->at[i];

        if (pci_compare(reading->pci, gpu->pci) != 0)
            continue;
        if (reading->instance[0] ? strcmp(reading->instance, gpu->uuid) == 0
                                 : reading->partition > 0 && reading->partition == gpu->partition)
            return reading;
        if (!package && !reading->instance[0] && reading->partition == 0)
            package = reading;
    }
    return package;
}

static void topo_read_monitor(struct topo *topo, unsigned vendor, struct readings *readings)
{
    const struct vendor_monitor *monitor = vendors[vendor]->monitor;
    struct error err;

    readings->count = 0;
    if (!monitor)
        return;
    struct subprocess child = {monitor_ask, monitor, .seconds = monitor->timeout, .silent = true};

    if (!subprocess_run(child, readings, sizeof *readings, &err))
        topo_note(topo, "no load or memory use from %s: %.400s", monitor->name, err.text);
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

static bool topo_gather(struct topo *topo, const struct machine *machine, struct error *err)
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
    for (unsigned vendor = 0; vendor < vendor_count; vendor++)
        if (machine->hidden_gpus[vendor] > 0)
            topo_note(topo, "a device cgroup or a container shuts out %u more %s GPU%s",
                      machine->hidden_gpus[vendor], vendors[vendor]->name,
                      plural(machine->hidden_gpus[vendor]));
    if (machine->gpu_fault[0])
        topo_note(topo, "%s", machine->gpu_fault);
    if (machine->unknowns)
        topo_note(topo, "%s", machine->unknowns);
    for (unsigned i = 0; i < topo->note_count; i++)
        text_make_printable(topo->notes[i].text);
    return true;
}

static void topo_free(struct topo *topo)
{
    free(topo->rows);
}

#define CELL(...) text_format((char[CELL_SIZE]){""}, CELL_SIZE, __VA_ARGS__)

static void row_add_place(struct table *table, const struct topo_row *row)
{
    const struct gpu *gpu = row->gpu;
    char cell[CELL_SIZE];

    table_add(table, CELL("%u", gpu->index));
    table_add(table, row->monitored ? CELL("%u", row->reading.number) : "");
    table_add(table, pci_format(gpu_address(gpu), cell));
    table_add(table, row->reading.target);
    table_add(table, row->reading.cus > 0 ? CELL("%u", row->reading.cus) : "");
    table_add(table, gpu->partitions > 1 ? CELL("%u/%u", gpu->partition, gpu->partitions) : "");
    table_add(table, idset_format(&row->nodes, cell, sizeof cell));
    table_add(table, idset_format(&row->cpus, cell, sizeof cell));
    table_add(table, row->nic_count > 1 ? CELL("%s +%u", row->nics[0], row->nic_count - 1)
                     : row->nic_count   ? row->nics[0]
                                        : "");
}

/* False if there is nothing to show. */
static bool row_add_state(struct table *table, const struct topo_row *row)
{
    const struct reading *reading = &row->reading;
    bool memory = reading->memory_used != UNREAD && reading->memory_total != UNREAD;

    table_add(table, CELL("%u", row->gpu->index));
    table_add(table, reading->name);
    table_add(table, reading->load != UNREAD ? CELL("%" PRId64 "%%", reading->load) : "");
    table_add(table, memory ? CELL("%" PRId64 " of %" PRId64, reading->memory_used / MIB,
                                   reading->memory_total / MIB)
                            : "");
    return reading->name[0] || reading->load != UNREAD || memory;
}

/* Two tables, since one would not fit 80 columns. */
static bool topo_print_text(FILE *out, const struct topo *topo, struct error *err)
{
    AUTO(table)
    places = {.titles = (const char *[]){"GPU", "SMI", "PCI", "Target", "CUs", "Part", "NUMA",
                                         "Near CPUs", "NIC", NULL}};
    AUTO(table)
    states = {.titles = (const char *[]){"GPU", "Name", "Load", "Memory used (MiB)", NULL}};
    AUTO(canvas) canvas = {0};
    bool any_state = false;

    for (unsigned i = 0; i < topo->count; i++) {
        row_add_place(&places, &topo->rows[i]);
        any_state |= row_add_state(&states, &topo->rows[i]);
    }
    if (topo->count == 0)
        canvas_add(&canvas, (struct mark){.kind = MARK_TEXT}, "No GPU.");
    else if (!table_draw(&canvas, &places, err) ||
             (any_state && !table_draw(&canvas, &states, err)))
        return false;
    if (canvas.incomplete)
        return fail_memory(err);
    canvas_print(out, &canvas, false);
    for (unsigned i = 0; i < topo->note_count; i++)
        fprintf(out, "%sNote: %s\n", i == 0 ? "\n" : "", topo->notes[i].text);
    return true;
}

static void field_string(FILE *out, const char *name, const char *value)
{
    fprintf(out, ", \"%s\": ", name);
    json_string(out, value && value[0] ? value : NULL);
}

static void field_number(FILE *out, const char *name, int64_t value)
{
    if (value == UNREAD)
        field_string(out, name, NULL);
    else
        fprintf(out, ", \"%s\": %" PRId64, name, value);
}

static void field_idset(FILE *out, const char *name, const struct idset *set)
{
    fprintf(out, ", \"%s\": ", name);
    json_idset(out, set);
}

static void row_print_json(FILE *out, const struct topo_row *row)
{
    const struct reading *reading = &row->reading;
    const struct gpu *gpu = row->gpu;
    char pci[PCI_TEXT_SIZE];

    fprintf(out, "\n  {\"index\": %u", gpu->index);
    field_string(out, "vendor", vendors[gpu->vendor]->name);
    field_number(out, "smi", row->monitored ? (int64_t)reading->number : UNREAD);
    field_string(out, "pci", pci_format(gpu_address(gpu), pci));
    field_string(out, "uuid", gpu->uuid);
    field_string(out, "name", reading->name);
    field_string(out, "target", reading->target);
    field_number(out, "cus", reading->cus > 0 ? (int64_t)reading->cus : UNREAD);
    field_number(out, "partition", gpu->partition);
    field_number(out, "partitions", gpu->partitions);
    field_idset(out, "numa", &row->nodes);
    field_idset(out, "cpus", &row->cpus);
    fputs(", \"nics\": [", out);
    for (unsigned i = 0; i < row->nic_count; i++) {
        fputs(i > 0 ? ", " : "", out);
        json_string(out, row->nics[i]);
    }
    fputc(']', out);
    field_number(out, "load", reading->load);
    field_number(out, "memory_used", reading->memory_used);
    field_number(out, "memory_total", reading->memory_total);
    fputc('}', out);
}

static void topo_print_json(FILE *out, const struct topo *topo)
{
    fputs("{\"format\": 1, \"notes\": [", out);
    for (unsigned i = 0; i < topo->note_count; i++) {
        fputs(i > 0 ? ", " : "", out);
        json_string(out, topo->notes[i].text);
    }
    fputs("], \"gpus\": [", out);
    for (unsigned i = 0; i < topo->count; i++) {
        fputs(i > 0 ? "," : "", out);
        row_print_json(out, &topo->rows[i]);
    }
    fputs("]}\n", out);
}

bool topo_show(FILE *out, const struct machine *machine, bool json, struct error *err)
{
    AUTO(topo) topo = {0};

    if (!topo_gather(&topo, machine, err))
        return false;
    if (!json)
        return topo_print_text(out, &topo, err);
    topo_print_json(out, &topo);
    return true;
}
