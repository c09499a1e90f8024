/* Finds an option by its name, or by what is left of it after a slip. */
#include "settings/option.h"

#include <ctype.h>
#include <string.h>

enum { LONGEST_NAME = 32, SLIP = 2, MOST_SLIPS = 3 };

const struct option_row *option_find(struct text name)
{
    for (const struct option_row *row = option_rows; row->names; row++) {
        struct text names = text_of(row->names);

        for (struct text known; text_split(&names, ' ', &known);)
            if (known.length == name.length && memcmp(known.start, name.start, name.length) == 0)
                return row;
    }
    return NULL;
}

static struct text undashed(struct text name)
{
    while (text_skip(&name, "-"))
        ;
    return (struct text){name.start, MIN(name.length, LONGEST_NAME)};
}

/* How many letters must be added, dropped, changed or swapped with their neighbours. */
static size_t count_slips(struct text typed, struct text known)
{
    uint8_t slips[LONGEST_NAME + 1][LONGEST_NAME + 1];

    for (size_t i = 0; i <= typed.length; i++)
        for (size_t j = 0; j <= known.length; j++) {
            if (i == 0 || j == 0) {
                slips[i][j] = (uint8_t)(i + j);
                continue;
            }
            const char *last = &typed.start[i - 1], *last_known = &known.start[j - 1];
            bool changed = tolower((unsigned char)*last) != *last_known;
            int least =
                MIN(slips[i - 1][j - 1] + changed, MIN(slips[i - 1][j], slips[i][j - 1]) + 1);

            if (i > 1 && j > 1 && last[-1] == *last_known && *last == last_known[-1])
                least = MIN(least, slips[i - 2][j - 2] + 1);
            slips[i][j] = (uint8_t)least;
        }
    return slips[typed.length][known.length];
}

/* A name that was only cut short is nearer than one with a slip: --gpus does not mean --cpus. */
static size_t name_distance(struct text typed, struct text known)
{
    bool cut_short = typed.length > 2 && typed.length < known.length &&
                     strncasecmp(typed.start, known.start, typed.length) == 0;

    return cut_short ? 1 : SLIP * count_slips(typed, known);
}

struct text option_nearest(struct text name)
{
    struct text typed = undashed(name), nearest = {0};
    size_t least = SLIP * MIN(typed.length / 3, MOST_SLIPS) + 1;

    for (const struct option_row *row = option_rows; row->names; row++) {
        struct text names = text_of(row->names);

        for (struct text known; text_split(&names, ' ', &known);) {
            size_t distance = name_distance(typed, undashed(known));

            if (distance < least) {
                least = distance;
                nearest = known;
            }
        }
    }
    return nearest;
}
