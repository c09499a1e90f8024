/* What can be done with a row of the table: find it, apply it, undo it and print it back. */
#include "settings/option.h"

#include <ctype.h>
#include <string.h>

enum { LONGEST_NAME = 32, EDIT_COST = 2, MOST_EDITS = 3 };

static bool row_sets(const struct option_row *row, struct member member)
{
    bool sets = row->member.size > 0 && row->member.offset == member.offset;

    for (size_t i = 0; i < LENGTH(row->sets); i++)
        sets |= row->sets[i].size > 0 && row->sets[i].offset == member.offset;
    return sets;
}

static bool row_is_action(const struct option_row *row)
{
    return row_sets(row, (struct member){.offset = offsetof(struct settings, action)});
}

bool option_is_setting(const struct option_row *row)
{
    return strstr(row->names, "--") && !row_is_action(row);
}

struct text option_opposite(const struct option_row *row, char name[OPTION_NAME_SIZE])
{
    struct text names = text_of(strstr(row->names, "--")), first;

    *name = '\0';
    if (option_is_setting(row) && !(row->value && strchr(row->value, '|'))) {
        text_split(&names, ' ', &first);
        text_skip(&first, "--");
        const char *prefix = text_skip(&first, "no-") ? "--" : "--no-";

        text_copy(name, OPTION_NAME_SIZE, text_of(prefix));
        text_copy(name + strlen(prefix), OPTION_NAME_SIZE - strlen(prefix), first);
    }
    return text_of(name);
}

static bool choose_if_named(struct choice *choice, struct text name, struct text known)
{
    if (known.length == 0 || known.length != name.length ||
        (choice->origin == ORIGIN_SITE_FILE ? strncasecmp(known.start, name.start, name.length)
                                            : memcmp(known.start, name.start, name.length)) != 0)
        return false;
    text_copy(choice->name, sizeof choice->name, known);
    return true;
}

bool option_find(struct choice *choice, struct text name)
{
    char opposite[OPTION_NAME_SIZE];

    for (choice->row = option_rows; choice->row->names; choice->row++) {
        struct text names = text_of(choice->row->names);

        for (struct text known; text_split(&names, ' ', &known);)
            if (choose_if_named(choice, name, known))
                return true;
    }
    choice->opposite = true;
    for (choice->row = option_rows; choice->row->names; choice->row++)
        if (choose_if_named(choice, name, option_opposite(choice->row, opposite)))
            return true;
    return false;
}

static struct text undashed(struct text name)
{
    while (text_skip(&name, "-"))
        ;
    return (struct text){name.start, MIN(name.length, LONGEST_NAME)};
}

/* How many letters must be added, dropped, changed or swapped with their neighbours. */
static size_t edit_distance(struct text typed, struct text known)
{
    uint8_t edits[LONGEST_NAME + 1][LONGEST_NAME + 1];

    for (size_t i = 0; i <= typed.length; i++)
        for (size_t j = 0; j <= known.length; j++) {
            if (i == 0 || j == 0) {
                edits[i][j] = (uint8_t)(i + j);
                continue;
            }
            const char *last = &typed.start[i - 1], *last_known = &known.start[j - 1];
            bool changed = tolower((unsigned char)*last) != *last_known;
            int least =
                MIN(edits[i - 1][j - 1] + changed, MIN(edits[i - 1][j], edits[i][j - 1]) + 1);

            if (i > 1 && j > 1 && last[-1] == *last_known && *last == last_known[-1])
                least = MIN(least, edits[i - 2][j - 2] + 1);
            edits[i][j] = (uint8_t)least;
        }
    return edits[typed.length][known.length];
}

/* A name that was only cut short is nearer than one with a wrong letter: --gpus does not mean
 * --cpus. */
static size_t name_distance(struct text typed, struct text known)
{
    bool cut_short = typed.length > 2 && typed.length < known.length &&
                     strncasecmp(typed.start, known.start, typed.length) == 0;

    return cut_short ? 1 : EDIT_COST * edit_distance(typed, known);
}

const char *option_nearest(struct text name, char nearest[OPTION_NAME_SIZE])
{
    struct text typed = undashed(name);
    size_t least = EDIT_COST * MIN(typed.length / 3, MOST_EDITS) + 1;
    char all[4 * OPTION_NAME_SIZE], opposite[OPTION_NAME_SIZE];

    *nearest = '\0';
    for (const struct option_row *row = option_rows; row->names; row++) {
        struct text names = text_of(text_format(all, sizeof all, "%s %.*s", row->names,
                                                TEXT_ARGS(option_opposite(row, opposite))));

        for (struct text known; text_split(&names, ' ', &known);) {
            size_t distance = name_distance(typed, undashed(known));

            if (distance < least) {
                least = distance;
                text_copy(nearest, OPTION_NAME_SIZE, known);
            }
        }
    }
    return nearest;
}

static bool refuse_second_action(const struct choice *choice, enum action first, struct error *err)
{
    const struct option_row *row = option_rows;

    while (row[1].names && !(row_is_action(row) && row->sets->constant == (int)first))
        row++;
    return fail(err, "%s cannot go with %.*s", choice->name, (int)strcspn(row->names, " "),
                row->names);
}

bool option_apply(struct settings *settings, const struct choice *choice, struct error *err)
{
    const struct option_row *row = choice->row;
    const enum action action = settings->action;
    const enum format format = settings->format;
    char *members = (char *)settings;

    for (const struct member *set = row->sets; set < row->sets + LENGTH(row->sets); set++)
        if (choice->opposite || set->constant == 0)
            memset(members + set->offset, 0, set->size);
        else if (set->size == sizeof(bool))
            *(bool *)(members + set->offset) = set->constant;
        else
            memcpy(members + set->offset, &set->constant, set->size);
    if (choice->opposite)
        memset(members + row->member.offset, 0, row->member.size);
    if (choice->opposite && row->opposite)
        memcpy(members + row->sets->offset, &row->opposite, row->sets->size);
    if (choice->value && !row->read(choice, members + row->member.offset, err))
        return false;
    if (action != ACTION_LAUNCH && settings->action != action &&
        MAX(settings->action, action) < ACTION_HELP)
        return refuse_second_action(choice, action, err);
    settings->action = MAX(settings->action, action);
    settings->verbosity = MIN(settings->verbosity, VERBOSITY_REASONS);
    return format == FORMAT_TEXT || settings->format == format || choice->opposite ||
           fail(err, "--json cannot go with --svg");
}

static int member_number(const struct settings *settings, struct member member)
{
    const char *at = (const char *)settings + member.offset;

    return member.size == sizeof(bool) ? *(const bool *)at : *(const int *)at;
}

/* Of a row whose value is one of its words; empty if the member holds none of them. */
static struct text present_word(const struct settings *settings, const struct option_row *row)
{
    struct text words = text_of(row->value), word;

    if (!islower((unsigned char)*row->value) || !strchr(row->value, '|'))
        return text_of("");
    for (int number = (int)row->least; text_split(&words, '|', &word); number++)
        if (number == member_number(settings, row->member))
            break;
    return word;
}

const struct choice *option_print(const struct settings *settings, const struct option_row *row,
                                  struct strbuf *value)
{
    const struct member member = row->read ? row->member : *row->sets;
    const struct choice *last = NULL;

    for (size_t i = 0; i < settings->choice_count; i++) {
        const struct choice *choice = &settings->choices[i];

        if (choice_counts(choice) && row_sets(choice->row, member))
            last = choice;
    }
    if (!row->value)
        strbuf_add(value, "", member_number(settings, member) == member.constant ? "on" : "off");
    else if (present_word(settings, row).length > 0)
        strbuf_add(value, "", "%.*s", TEXT_ARGS(present_word(settings, row)));
    else if (!last || last->opposite)
        strbuf_add(value, "", "-");
    else if (last->value)
        strbuf_add(value, "", "%.*s", TEXT_ARGS(text_of(last->value)));
    else if (member_number(settings, member) <= (int)row->most && row->most > 0)
        strbuf_add(value, "", "%d", member_number(settings, member));
    else
        strbuf_add(value, "", "as %s", last->name);
    return last;
}
