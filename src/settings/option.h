/* The table of options. Parsing and --help both read it. */
#pragma once

#include "settings/settings.h"

/* Later beats earlier. */
enum origin { ORIGIN_OPTIONS_VARIABLE, ORIGIN_AMD_VARIABLE, ORIGIN_COMMAND_LINE };

/* An option as it was given. */
struct choice {
    const struct option_row *row;
    char name[32]; /* the spelling that was used */
    char *value;   /* or NULL */
    enum origin origin;
    bool dropped;
};

struct option_row {
    const char *names; /* blank-separated; the first is the one that --help shows */
    /* NULL, a placeholder, or the allowed words joined by '|'. With "[=" in front it may be left
     * out; with "[" it is taken only if it is a number. */
    const char *value;
    const char *help;    /* NULL for the spellings of AMD's scripts */
    const char *heading; /* starts a new part of --help */

    /* Members of struct settings that get a constant: each a bool, a number or an enumeration. */
    struct assignment {
        size_t offset, size;
        int constant;
    } sets[3];
    /* Then the value, if there is one, is read into the member at `offset`. */
    bool (*read)(const struct choice *choice, void *member, struct error *err);
    size_t offset;
    unsigned least, most;
};

/* Each ends with a row without names. The second holds the variables of AMD's scripts. */
extern const struct option_row option_rows[], variable_rows[];

bool option_apply(struct settings *settings, const struct choice *choice, struct error *err);

/* The row with exactly that name, or NULL. */
const struct option_row *option_find(struct text name);

/* The name nearest to a mistyped one; empty if none is near. */
struct text option_nearest(struct text name);

/* Refuses settings that mean nothing to the action. A default may wait for its action. */
bool settings_check_action(const struct settings *settings, struct error *err);
