/* The table: a row for each rank. A column that is empty in every row is left out, and long lists
 * go on below, so nothing is cut off. */
#include "plan/placement.h"
#include "view_parts.h"

#include <string.h>

enum { GAP = 2, CELL_SIZE = IDSET_TEXT_SIZE };

static void cell_gpus(const struct placement *placement, char *cell)
{
    struct idset indices = {0};

    for (unsigned nth = 0; nth < placement->plan->gpus_per_row; nth++)
        idset_add(&indices, plan_gpu(placement->plan, placement->row, nth)->index);
    idset_format(&indices, cell, CELL_SIZE);
}

static void cell_pci(const struct placement *placement, char *cell)
{
    if (placement->plan->gpus_per_row == 1)
        pci_format(gpu_address(plan_gpu(placement->plan, placement->row, 0)), cell);
}

static void cell_cus(const struct placement *placement, char *cell)
{
    unsigned usable = 0, all = 0;

    for (unsigned nth = 0; nth < placement->plan->gpus_per_row; nth++) {
        unsigned cus = plan_gpu(placement->plan, placement->row, nth)->cus;
        struct idset mask;

        usable += placement_cu_mask(placement, nth, &mask) ? idset_count(&mask) : cus;
        all += cus;
    }
    if (usable < all)
        snprintf(cell, CELL_SIZE, "%u/%u", usable, all);
    else if (all > 0)
        snprintf(cell, CELL_SIZE, "%u", all);
}

static void cell_mask(const struct placement *placement, char *cell)
{
    struct idset mask;

    if (placement->plan->gpus_per_row == 1 && placement_cu_mask(placement, 0, &mask))
        idset_format(&mask, cell, CELL_SIZE);
}

static void cell_mps(const struct placement *placement, char *cell)
{
    if (placement->mps_percent > 0)
        snprintf(cell, CELL_SIZE, "%u%%", placement->mps_percent);
}

static void cell_nic(const struct placement *placement, char *cell)
{
    unsigned nic = placement->plan->rows[placement->row].nic;

    if (nic != NO_NIC)
        snprintf(cell, CELL_SIZE, "%s", placement->plan->facts.machine->nics[nic].name);
}

static void cell_nodes(const struct placement *placement, char *cell)
{
    idset_format(&placement->nodes, cell, CELL_SIZE);
}

static void cell_cores(const struct placement *placement, char *cell)
{
    snprintf(cell, CELL_SIZE, "%u", placement->cores);
}

static void cell_cpus(const struct placement *placement, char *cell)
{
    idset_format(&placement->cpus, cell, CELL_SIZE);
}

static const struct column {
    const char *title;
    void (*fill)(const struct placement *placement, char *cell);
} columns[] = {
    {"GPU", cell_gpus},     {"PCI address", cell_pci}, {"CUs", cell_cus},
    {"CU mask", cell_mask}, {"MPS", cell_mps},         {"NIC", cell_nic},
    {"NUMA", cell_nodes},   {"cores", cell_cores},     {"CPUs", cell_cpus},
};

struct table {
    char *cells; /* terminated strings end to end, row by row, each row led by its rank */
    size_t size;
    unsigned rank_width, widths[LENGTH(columns)];
};

static void table_free(struct table *table)
{
    free(table->cells);
}

static bool table_add_row(struct table *table, FILE *cells, const struct plan *plan, unsigned row,
                          struct error *err)
{
    AUTO(placement) placement = {0};
    char cell[CELL_SIZE];

    if (!placement_make(&placement, plan, row, err))
        return false;
    fwrite(&placement.rank, sizeof placement.rank, 1, cells);
    table->rank_width = MAX(table->rank_width, digits(placement.rank) + 1);
    for (size_t i = 0; i < LENGTH(columns); i++) {
        cell[0] = '\0';
        columns[i].fill(&placement, cell);
        size_t length = strlen(cell);

        if (length > 0)
            table->widths[i] =
                (unsigned)MAX(table->widths[i], MAX(length, strlen(columns[i].title)));
        fwrite(cell, 1, length + 1, cells);
    }
    return true;
}

static bool table_fill(struct table *table, const struct plan *plan, struct error *err)
{
    FILE *cells = open_memstream(&table->cells, &table->size);
    bool filled = true;

    if (!cells)
        return fail_memory(err);
    for (unsigned row = 0; row < plan->row_count && filled; row++)
        filled = table_add_row(table, cells, plan, row, err);
    bool lost = ferror(cells);

    return fclose(cells) != 0 || lost ? fail_memory(err) : filled;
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

bool table_draw(struct canvas *canvas, const struct plan *plan, struct error *err)
{
    AUTO(table) table = {.rank_width = sizeof "rank"};
    unsigned top = canvas->lines + 1;
    const char *cells = NULL;

    if (!table_fill(&table, plan, err))
        return false;
    table_fit(&table);
    canvas_add(canvas, (struct mark){MARK_FAINT, top, .column = 0}, "%*s",
               (int)table.rank_width - 1, "rank");
    table_draw_cells(canvas, &table, top, &cells);
    for (cells = table.cells; cells < table.cells + table.size;) {
        unsigned line = canvas->lines, rank;

        memcpy(&rank, cells, sizeof rank);
        cells += sizeof rank;
        picture_add_tile(canvas, line, 0, table.rank_width, (int)rank);
        table_draw_cells(canvas, &table, line, &cells);
    }
    return true;
}
