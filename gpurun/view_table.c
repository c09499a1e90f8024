/* The table: a row for each rank. A column that is empty in every row is left out, and long lists
 * go on below, so nothing is cut off. */
#include "view_parts.h"

#include <string.h>

enum { GAP = 2, CELL_SIZE = IDSET_TEXT_SIZE };

static void cell_gpus(const struct spelt_row *row, char *cell)
{
    struct idset indices = {0};

    for (unsigned nth = 0; nth < row->placement.plan->gpus_per_row; nth++)
        idset_add(&indices, plan_gpu(row->placement.plan, row->placement.row, nth)->index);
    idset_format(&indices, cell, CELL_SIZE);
}

static void cell_pci(const struct spelt_row *row, char *cell)
{
    if (row->placement.plan->gpus_per_row == 1)
        pci_format(gpu_address(plan_gpu(row->placement.plan, row->placement.row, 0)), cell);
}

static void cell_cus(const struct spelt_row *row, char *cell)
{
    unsigned usable = 0, all = 0;

    for (unsigned nth = 0; nth < row->placement.plan->gpus_per_row; nth++) {
        unsigned cus = plan_gpu(row->placement.plan, row->placement.row, nth)->cus;

        usable += row->shares[nth].cus ? row->shares[nth].cus : cus;
        all += cus;
    }
    if (usable < all)
        snprintf(cell, CELL_SIZE, "%u/%u", usable, all);
    else if (all > 0)
        snprintf(cell, CELL_SIZE, "%u", all);
}

static void cell_mask(const struct spelt_row *row, char *cell)
{
    if (row->placement.plan->gpus_per_row == 1 && row->shares[0].cus > 0)
        idset_format(&row->mask, cell, CELL_SIZE);
}

static void cell_mps(const struct spelt_row *row, char *cell)
{
    if (row->placement.mps_percent > 0)
        snprintf(cell, CELL_SIZE, "%u%%", row->placement.mps_percent);
}

static void cell_nic(const struct spelt_row *row, char *cell)
{
    unsigned nic = row->placement.plan->rows[row->placement.row].nic;

    if (nic != NO_NIC)
        snprintf(cell, CELL_SIZE, "%s", row->placement.plan->facts.machine->nics[nic].name);
}

static void cell_nodes(const struct spelt_row *row, char *cell)
{
    idset_format(&row->placement.nodes, cell, CELL_SIZE);
}

static void cell_cores(const struct spelt_row *row, char *cell)
{
    snprintf(cell, CELL_SIZE, "%u", row->placement.cores);
}

static void cell_cpus(const struct spelt_row *row, char *cell)
{
    idset_format(&row->placement.cpus, cell, CELL_SIZE);
}

static const struct column {
    const char *title;
    void (*fill)(const struct spelt_row *row, char *cell);
} columns[] = {
    {"GPU", cell_gpus},     {"PCI address", cell_pci}, {"CUs", cell_cus},
    {"CU mask", cell_mask}, {"MPS", cell_mps},         {"NIC", cell_nic},
    {"NUMA", cell_nodes},   {"cores", cell_cores},     {"CPUs", cell_cpus},
};

_Static_assert(LENGTH(columns) == TABLE_COLUMNS, "view_parts.h counts the columns");

bool table_start(struct table *table, struct error *err)
{
    table->rank_width = sizeof "rank";
    table->stream = open_memstream(&table->cells, &table->size);
    return table->stream || fail_memory(err);
}

void table_free(struct table *table)
{
    if (table->stream)
        fclose(table->stream);
    free(table->cells);
}

void table_add(struct table *table, const struct spelt_row *row)
{
    char cell[CELL_SIZE];

    fwrite(&row->placement.rank, sizeof row->placement.rank, 1, table->stream);
    table->rank_width = MAX(table->rank_width, digits(row->placement.rank) + 1);
    for (size_t i = 0; i < LENGTH(columns); i++) {
        cell[0] = '\0';
        columns[i].fill(row, cell);
        size_t length = strlen(cell);

        if (length > 0)
            table->widths[i] =
                (unsigned)MAX(table->widths[i], MAX(length, strlen(columns[i].title)));
        fwrite(cell, 1, length + 1, table->stream);
    }
}

/* Narrows the column with the most room beyond its title until the table fits. */
static void table_fit(struct table *table)
{
    for (;;) {
        unsigned total = table->rank_width, most = 0;
        size_t widest = 0;

        for (size_t i = 0; i < LENGTH(columns); i++) {
            if (table->widths[i] == 0)
                continue;
            unsigned spare = table->widths[i] - (unsigned)strlen(columns[i].title);

            total += GAP + table->widths[i];
            if (spare > most)
                most = spare, widest = i;
        }
        if (total <= CANVAS_COLUMNS || most == 0)
            return;
        table->widths[widest]--;
    }
}

/* Draws the titles if *cells is NULL, or else the row there, and moves *cells past it. */
static void table_draw_cells(struct canvas *canvas, const struct table *table, unsigned line,
                             const char **cells)
{
    struct mark mark = {*cells ? MARK_TEXT : MARK_FAINT, line, .column = table->rank_width + GAP};

    for (size_t i = 0; i < LENGTH(columns); i++) {
        const char *text = *cells ? *cells : columns[i].title;

        if (*cells)
            *cells += strlen(text) + 1;
        mark.width = table->widths[i];
        if (mark.width == 0)
            continue;
        canvas_wrap(canvas, mark, *text ? text : "-");
        mark.column += mark.width + GAP;
    }
}

bool table_draw(struct canvas *canvas, struct table *table, struct error *err)
{
    unsigned top = canvas->lines + 1;
    const char *cells = NULL;

    if (fflush(table->stream) != 0 || ferror(table->stream))
        return fail_memory(err);
    table_fit(table);
    canvas_add(canvas, (struct mark){MARK_FAINT, top, .column = 0}, "%*s",
               (int)table->rank_width - 1, "rank");
    table_draw_cells(canvas, table, top, &cells);
    for (cells = table->cells; cells < table->cells + table->size;) {
        unsigned line = canvas->lines, rank;

        memcpy(&rank, cells, sizeof rank);
        cells += sizeof rank;
        picture_add_tile(canvas, line, 0, table->rank_width, (int)rank);
        table_draw_cells(canvas, table, line, &cells);
    }
    return true;
}
