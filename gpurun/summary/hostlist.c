#include "summary/hostlist.h"

#include "base/text.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

enum { MOST_DIGITS = 18 };

/* A name around the last number before its domain. Without a number it is all prefix. */
struct parts {
    struct text prefix, digits;
    const char *suffix;
};

static struct parts name_split(const char *name)
{
    const char *end = strchrnul(name, '.');

    while (end > name && !isdigit((unsigned char)end[-1]))
        end--;
    const char *start = end;

    while (start > name && end - start < MOST_DIGITS && isdigit((unsigned char)start[-1]))
        start--;
    if (start == end)
        start = end = name + strlen(name);
    return (struct parts){{name, (size_t)(start - name)}, {start, (size_t)(end - start)}, end};
}

/* 0 if the two can stand in one pair of brackets, or are one name without a number. */
static int compare_affixes(struct parts a, struct parts b)
{
    int order = memcmp(a.prefix.start, b.prefix.start, MIN(a.prefix.length, b.prefix.length));

    order = order ? order : COMPARE(a.prefix.length, b.prefix.length);
    order = order ? order : strcmp(a.suffix, b.suffix);
    return order ? order : COMPARE(a.digits.length > 0, b.digits.length > 0);
}

int hostlist_compare(const char *a, const char *b)
{
    const struct parts first = name_split(a), second = name_split(b);
    int order = compare_affixes(first, second);

    order = order ? order : COMPARE(first.digits.length, second.digits.length);
    return order ? order : memcmp(first.digits.start, second.digits.start, first.digits.length);
}

/* How many names count up from the first, in at least as many digits as that has. */
static size_t range_length(const char *const *names, size_t count)
{
    const struct parts first = name_split(*names);
    uint64_t number = 0;
    size_t length = 1;

    for (text_to_u64(first.digits, &number); length < count; length++) {
        const struct parts next = name_split(names[length]);
        char wanted[MOST_DIGITS + 3];

        snprintf(wanted, sizeof wanted, "%0*" PRIu64, (int)first.digits.length, number + length);
        if (compare_affixes(first, next) != 0 || !text_is(next.digits, wanted))
            break;
    }
    return length;
}

static bool next_shares_brackets(const char *const *names, size_t at, size_t count)
{
    return at + 1 < count && compare_affixes(name_split(names[at]), name_split(names[at + 1])) == 0;
}

void hostlist_write(FILE *out, const char *const *names, size_t count, size_t width)
{
    const char *suffix = NULL; /* of the brackets that are open */
    long written = 0;
    size_t at = 0;

    while (at < count && (size_t)written <= width) {
        const struct parts first = name_split(names[at]);

        written += fprintf(out, "%s", at > 0 ? "," : "");
        if (!suffix && !next_shares_brackets(names, at, count)) {
            written += fprintf(out, "%s", names[at++]);
            continue;
        }
        if (!suffix)
            written += fprintf(out, "%.*s[", TEXT_ARGS(first.prefix));
        suffix = first.suffix;
        const size_t length = range_length(names + at, count - at);

        at += length;
        written += fprintf(out, "%.*s", TEXT_ARGS(first.digits));
        if (length > 1)
            written += fprintf(out, "-%.*s", TEXT_ARGS(name_split(names[at - 1]).digits));
        if (!next_shares_brackets(names, at - 1, count)) {
            written += fprintf(out, "]%s", suffix);
            suffix = NULL;
        }
    }
    if (at < count)
        fprintf(out, ",...%s%s", suffix ? "]" : "", suffix ? suffix : "");
}
