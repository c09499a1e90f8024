/* The table of options. Parsing, --help, --show-config and the completions all follow from it. */
#pragma once

#include "settings/settings.h"

enum { OPTION_NAME_SIZE = 32 };

struct option_row {
    const char *names; /* blank-separated; the first is the one that --help shows */
    /* NULL, a placeholder, or the allowed words joined by '|'. With "[=" in front it may be left
     * out; with "[" it is taken only if it is a number. FILE and DIR are completed as such. */
    const char *value;
    const char *help;
    const char *heading; /* starts a new part of --help-all */

    /* Members of struct settings that get a constant: each a bool, a number or an enumeration,
     * unless the constant is 0. An action comes first. */
    struct member {
        size_t offset, size;
        int constant;
    } sets[3];
    int opposite; /* what the opposite option gives the first of them, if not its default */
    bool common;  /* --help shows it too */
    /* Then the value, if there is one, is read into this member. */
    struct member member;
    bool (*read)(const struct choice *choice, void *member, struct error *err);
    unsigned least, most;
};

/* Each ends with a row without names. The second holds the variables of AMD's scripts. */
extern const struct option_row option_rows[], variable_rows[];

/* Later beats earlier. */
enum origin { ORIGIN_SITE_FILE, ORIGIN_OPTIONS_VARIABLE, ORIGIN_AMD_VARIABLE, ORIGIN_COMMAND_LINE };

/* An option as it was given. */
struct choice {
    const struct option_row *row;
    char name[OPTION_NAME_SIZE]; /* the spelling that was used */
    char *value;                 /* or NULL */
    bool opposite;
    enum origin origin;
    unsigned line; /* in the site's file */
    char *targets; /* it waits to learn whether the node has such a GPU; or NULL */
    bool ignored;  /* it is for other nodes, or has no effect */
    bool gave_way; /* a default that cannot go with a later choice */
};

static inline bool choice_counts(const struct choice *choice)
{
    return !choice->ignored && !choice->gave_way;
}

/* It has a long name, and is no action. */
bool option_is_setting(const struct option_row *row);

/* The opposite of a setting --X is --no-X, and the other way round; it returns the row's members to
 * their defaults. It is empty where the value can be a word, which says it better: --no-bind would
 * mean --bind near. */
struct text option_opposite(const struct option_row *row, char name[OPTION_NAME_SIZE]);

/* Fills in the row and the name of the option that is spelt so, if there is one. Only the site's
 * file may have another letter case. */
bool option_find(struct choice *choice, struct text name);

/* The name nearest to a mistyped one; empty if none is near. */
const char *option_nearest(struct text name, char nearest[OPTION_NAME_SIZE]);

bool option_apply(struct settings *settings, const struct choice *choice, struct error *err);

/* Appends the row's present value, and returns the choice that gave it, or NULL. */
const struct choice *option_print(const struct settings *settings, const struct option_row *row,
                                  struct strbuf *value);

/* Reads the options among the words into settings->choices, each starting as a copy of `blank`, and
 * tries them on *alone. They end at "--" or at the first other word, where alone->argv is left. */
bool choices_read(struct settings *settings, char *const *words, struct choice blank,
                  struct settings *alone, struct error *err);

/* Likewise for defaults: all words must be options that go together and let a program run. */
bool choices_read_defaults(struct settings *settings, char *const *words, struct choice blank,
                           struct settings *alone, struct error *err);

/* Adds one choice, with copies of the value and the targets, and tries it on *alone. */
bool choices_add(struct settings *settings, struct choice choice, const char *value,
                 struct settings *alone, struct error *err);

/* Makes the settings anew from their choices. A default gives way to any later choice that it
 * cannot go with. */
bool choices_combine(struct settings *settings, struct error *err);

/* Frees all but the first `count`. */
void choices_truncate(struct settings *settings, size_t count);

/* Adds the choices of the site's file, if there is one. Its [host] lines are matched to `host`, or
 * to this node's name if that is NULL. */
bool site_file_read(struct settings *settings, char *const *env, const char *host,
                    struct error *err);

/* Refuses settings that mean nothing to the action. A default may wait for its action. */
bool settings_check_action(const struct settings *settings, struct error *err);

/* Refuses a value that --wrap cannot take. */
bool wrap_check(const char *value, struct error *err);
