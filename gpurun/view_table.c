/* The plan's table: a row for each rank. */
#include "view_parts.h"

enum { CELL_SIZE = IDSET_TEXT_SIZE };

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

struct table rank_table_start(void)
{
    static const char *const titles[] = {"rank", "GPU",  "PCI address", "CUs",  "CU mask", "MPS",
                                         "NIC",  "NUMA", "cores",       "CPUs", NULL};

    return (struct table){titles, .ranks = true, .fit = true};
}

void rank_table_add(struct table *table, const struct spelt_row *row)
{
    static void (*const fills[])(const struct spelt_row *,
                                 char *) = {cell_gpus, cell_pci,   cell_cus,   cell_mask, cell_mps,
                                            cell_nic,  cell_nodes, cell_cores, cell_cpus};
    char cell[CELL_SIZE];

    text_write_unsigned(cell, row->placement.rank);
    table_add(table, cell);
    for (size_t i = 0; i < LENGTH(fills); i++) {
        cell[0] = '\0';
        fills[i](row, cell);
        table_add(table, cell);
    }
}
