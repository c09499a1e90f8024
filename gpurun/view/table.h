/* A table on the canvas. An empty cell is drawn as a dash. */
#pragma once

#include "view/canvas.h"

enum { MAX_TABLE_COLUMNS = 16 };

/* Start with the first three members, and end with table_free(). */
struct table {
    const char *const *titles; /* NULL-terminated */
    bool ranks;                /* the first column holds ranks, which are drawn as their tiles */
    bool fit;                  /* columns that are empty are left out, and long cells go on below */

    FILE *stream;
    char *cells; /* terminated strings, end to end */
    size_t size;
    unsigned next_column;
    unsigned widths[MAX_TABLE_COLUMNS]; /* of the longest cell */
    bool incomplete;                    /* memory ran out */
};

/* Adds the next cell, row by row. */
void table_add(struct table *table, const char *cell);

/* Draws it below what the canvas holds, after an empty line. */
bool table_draw(struct canvas *canvas, struct table *table, struct error *err);

void table_free(struct table *table);
