#include "topo.h"

#include "json.h"
#include "topo_rows.h"

#include <inttypes.h>
#include <string.h>

/* clang-format off */
enum column { GPU, SMI, PCI, TARGET, CUS, PART, NUMA, CPUS, NIC, NAME, LOAD, MEMORY, COLUMNS };

static const char *const titles[COLUMNS] = {
    "GPU", "SMI", "PCI", "Target", "CUs", "Part", "NUMA", "Near CPUs", "NIC",
    "Name", "Load", "Memory used (MiB)",
};
/* clang-format on */

enum { CELL_SIZE = 64, MIB = 1 << 20 };

/* An empty cell is printed as a dash. */
struct cells {
    char at[COLUMNS][CELL_SIZE];
};

static void cells_fill(struct cells *cells, const struct topo_row *row)
{
    const struct reading *reading = &row->reading;
    const struct gpu *gpu = row->gpu;

    snprintf(cells->at[GPU], CELL_SIZE, "%u", gpu->index);
    if (row->monitored)
        snprintf(cells->at[SMI], CELL_SIZE, "%u", reading->number);
    pci_format(gpu_address(gpu), cells->at[PCI]);
    text_copy(cells->at[TARGET], CELL_SIZE, text_of(reading->target));
    if (reading->cus > 0)
        snprintf(cells->at[CUS], CELL_SIZE, "%u", reading->cus);
    if (gpu->partitions > 1)
        snprintf(cells->at[PART], CELL_SIZE, "%u/%u", gpu->partition, gpu->partitions);
    idset_format(&row->nodes, cells->at[NUMA], CELL_SIZE);
    idset_format(&row->cpus, cells->at[CPUS], CELL_SIZE);
    if (row->nic_count > 0)
        snprintf(cells->at[NIC], CELL_SIZE, row->nic_count > 1 ? "%s +%u" : "%s", row->nics[0],
                 row->nic_count - 1);
    text_copy(cells->at[NAME], CELL_SIZE, text_of(reading->name));
    if (reading->load != UNREAD)
        snprintf(cells->at[LOAD], CELL_SIZE, "%" PRId64 "%%", reading->load);
    if (reading->memory_used != UNREAD && reading->memory_total != UNREAD)
        snprintf(cells->at[MEMORY], CELL_SIZE, "%" PRId64 " of %" PRId64,
                 reading->memory_used / MIB, reading->memory_total / MIB);
}

/* Prints the GPU column and those from `first` to `last`, unless they are all empty. */
static void table_print(FILE *out, const struct cells *lines, unsigned count, enum column first,
                        enum column last)
{
    int widths[COLUMNS] = {0};
    bool filled = false;

    for (unsigned line = 0; line < count; line++)
        for (enum column column = GPU; column <= last; column++) {
            widths[column] = MAX(widths[column], (int)strlen(lines[line].at[column]));
            filled |= line > 0 && column >= first && lines[line].at[column][0];
        }
    if (filled && first > SMI)
        fputc('\n', out);
    for (unsigned line = 0; line < count && filled; line++) {
        fprintf(out, "%-*s", widths[GPU], lines[line].at[GPU]);
        for (enum column column = first; column <= last; column++)
            fprintf(out, "  %-*s", column == last ? 0 : widths[column],
                    lines[line].at[column][0] ? lines[line].at[column] : "-");
        fputc('\n', out);
    }
}

static bool topo_print_text(FILE *out, const struct topo *topo, struct error *err)
{
    AUTO_FREE struct cells *lines = calloc(topo->count + 1, sizeof *lines);

    if (!lines)
        return fail_memory(err);
    for (enum column column = GPU; column < COLUMNS; column++)
        text_copy(lines[0].at[column], CELL_SIZE, text_of(titles[column]));
    for (unsigned i = 0; i < topo->count; i++)
        cells_fill(&lines[i + 1], &topo->rows[i]);
    if (topo->count == 0)
        fputs("No GPU.\n", out);

    /* Two tables, since one would not fit 80 columns. */
    table_print(out, lines, topo->count + 1, SMI, NIC);
    table_print(out, lines, topo->count + 1, NAME, MEMORY);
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
    field_string(out, "vendor", vendor_name(gpu->vendor));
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
