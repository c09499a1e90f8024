/* Every option. Parsing and --help both read this table. */
#pragma once

#include "options.h"

struct option_row;

/* An option as it was given. */
struct choice {
    const struct option_row *row;
    char name[24];     /* the spelling that was used */
    const char *value; /* or NULL */
};

struct option_row {
    const char *names; /* blank-separated; the first is the one that --help shows */
    /* NULL, a placeholder, or the allowed words joined by '|'. With "[=" in front it may be left
     * out; with "[" it is taken only if it is a number. */
    const char *value;
    bool (*set)(struct options *options, struct choice choice, struct error *err);
    int constant;        /* tells apart the rows of one setter */
    const char *help;    /* NULL for the spellings of AMD's scripts */
    const char *heading; /* starts a new part of --help */
};

extern const struct option_row option_rows[];
extern const size_t option_row_count;

/* The row with exactly that name, or NULL. */
const struct option_row *option_find(struct text name);

/* The name nearest to a mistyped one; empty if none is near. */
struct text option_nearest(struct text name);
