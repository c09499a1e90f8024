/* The parts of a page about a plan. Each is drawn below what the canvas already holds. */
#pragma once

#include "view.h"
#include "view/table.h"
#include "view_usage.h"

/* The headline, the table if it is asked for, the picture and the remarks, in reading order. The
 * caller frees *canvas, also after a failure. */
bool page_draw(struct canvas *canvas, const struct plan *plan, struct view_style style,
               bool with_table, struct error *err);

struct table rank_table_start(void);
void rank_table_add(struct table *table, const struct spelt_row *row);

void picture_draw(struct canvas *canvas, const struct usage *usage);

/* Where the GPUs of the picture go: their names from `column`, and their bars up to the margin. */
struct gpu_field {
    unsigned column, bar_column, bar_width;
    unsigned tile_width; /* holds any rank's number */
};

/* Draws the GPU at that place in the machine from *line on, and moves *line below it. Partitions
 * of one device that fit on a line are drawn together: returns how many GPUs were drawn. */
unsigned bars_draw(struct canvas *canvas, const struct usage *usage, struct gpu_field field,
                   unsigned place, unsigned *line);

/* A tile marked with its owner's number or sign. */
void picture_add_tile(struct canvas *canvas, unsigned line, unsigned column, unsigned width,
                      int owner);

static inline unsigned digits(unsigned number)
{
    return number < 10 ? 1 : 1 + digits(number / 10);
}
