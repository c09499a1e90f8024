#include "view/table.h"

#include <string.h>

enum { GAP = 2 };

void table_add(struct table *table, const char *cell)
{
    unsigned column = table->next_column;
    size_t length = strlen(cell);

    if (!table->stream)
        table->stream = open_memstream(&table->cells, &table->size);
    table->incomplete |= !table->stream || fwrite(cell, length + 1, 1, table->stream) != 1;
    table->widths[column] = MAX(table->widths[column], (unsigned)length);
    table->next_column = table->titles[column + 1] ? column + 1 : 0;
}

/* Narrows the column with the most room beyond its title until the table fits. */
static void table_narrow(struct table *table)
{
    for (;;) {
        unsigned total = 0, most = 0, widest = 0;

        for (unsigned column = 0; table->titles[column]; column++) {
            if (table->widths[column] == 0)
                continue;
            unsigned spare = table->widths[column] - (unsigned)strlen(table->titles[column]);

            total += table->widths[column] + GAP;
            if (spare > most && column > 0)
                most = spare, widest = column;
        }
        if (total <= CANVAS_COLUMNS + GAP || most == 0)
            return;
        table->widths[widest]--;
    }
}

/* Draws the titles if `cells` is NULL, or else the row there. Returns the next row. */
static const char *row_draw(struct canvas *canvas, const struct table *table, unsigned line,
                            const char *cells)
{
    struct mark mark = {cells ? MARK_TEXT : MARK_FAINT, line, .column = 0};

    for (unsigned column = 0; table->titles[column]; column++) {
        const char *text = cells ? cells : table->titles[column];
        bool rank = table->ranks && column == 0;

        mark.width = table->widths[column];
        if (rank && cells)
            canvas_add(
                canvas,
                (struct mark){MARK_TILE, line, 0, mark.width, .owner = (int)strtol(text, NULL, 10)},
                "%s", text);
        else if (rank)
            canvas_add(canvas, (struct mark){MARK_FAINT, line, .column = 0}, "%*s",
                       (int)mark.width - 1, text);
        else if (mark.width > 0)
            canvas_wrap(canvas, mark, *text ? text : "-");
        if (mark.width > 0)
            mark.column += mark.width + GAP;
        if (cells)
            cells += strlen(text) + 1;
    }
    return cells;
}

bool table_draw(struct canvas *canvas, struct table *table, struct error *err)
{
    if (table->incomplete || (table->stream && fflush(table->stream) != 0))
        return fail_memory(err);
    for (unsigned column = 0; table->titles[column]; column++)
        if (table->widths[column] > 0 || !table->fit)
            table->widths[column] =
                MAX(table->widths[column], (unsigned)strlen(table->titles[column]));
    table->widths[0] += table->ranks; /* a tile ends in a blank */
    if (table->fit)
        table_narrow(table);
    row_draw(canvas, table, canvas->lines + (canvas->lines > 0), NULL);
    for (size_t at = 0; at < table->size;)
        at = (size_t)(row_draw(canvas, table, canvas->lines, table->cells + at) - table->cells);
    return true;
}

void table_free(struct table *table)
{
    if (table->stream)
        fclose(table->stream);
    free(table->cells);
}
