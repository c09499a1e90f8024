/* Marks on a grid of characters: the one layout that the terminal and the SVG both draw. */
#pragma once

#include "base/common.h"

enum { CANVAS_COLUMNS = 80 };

/* Owners of a tile or a bar that are not one rank. */
enum { OWNER_NONE = -1, OWNER_SEVERAL = -2, OWNER_OUTSIDE = -3 };

enum mark_kind {
    MARK_TEXT,
    MARK_STRONG,
    MARK_FAINT,
    MARK_ALARM,
    MARK_PANEL, /* a titled area of `height` lines */
    MARK_WIRE,  /* joins an L3 group to its GPU */
    MARK_TILE,  /* a core, a partition or a rank's number */
    MARK_BAR,   /* a GPU or a share of one */
};

struct mark {
    enum mark_kind kind;
    unsigned line, column;
    unsigned width;  /* 0 for as wide as the text, whose bytes are never fewer than its columns */
    unsigned height; /* of a panel */
    int owner;       /* of a tile or a bar: a rank or an OWNER_ */
    char *text;      /* printable */
};

struct canvas {
    struct mark *marks;
    unsigned count;
    unsigned lines;  /* the first line that is still empty */
    bool incomplete; /* memory ran out */
};

/* Marks may come in any order, but only a panel's area may hold other marks. */
void canvas_add(struct canvas *canvas, struct mark mark, const char *format, ...) PRINTF(3);

/* Adds the text on as many lines as it needs to stay within mark.width, broken at blanks or after
 * commas. */
void canvas_wrap(struct canvas *canvas, struct mark mark, const char *text);

/* Puts the marks in reading order. */
void canvas_sort(struct canvas *canvas);

/* Writes a sorted canvas as lines of text. Colour says nothing that the characters do not. */
void canvas_print(FILE *out, const struct canvas *canvas, bool colour);

void canvas_free(struct canvas *canvas);

/* A light colour, as a number of the 256 that terminals know. Neighbouring ranks differ. */
unsigned canvas_rank_colour(int rank);
