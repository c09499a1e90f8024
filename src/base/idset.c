#include "base/idset.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

void idset_add_range(struct idset *set, unsigned first, unsigned count)
{
    for (unsigned id = first; id - first < count && id < IDSET_LIMIT; id++)
        idset_add(set, id);
}

void idset_unite(struct idset *set, const struct idset *other)
{
    for (size_t i = 0; i < LENGTH(set->words); i++)
        set->words[i] |= other->words[i];
}

void idset_intersect(struct idset *set, const struct idset *other)
{
    for (size_t i = 0; i < LENGTH(set->words); i++)
        set->words[i] &= other->words[i];
}

void idset_subtract(struct idset *set, const struct idset *other)
{
    for (size_t i = 0; i < LENGTH(set->words); i++)
        set->words[i] &= ~other->words[i];
}

bool idset_equal(const struct idset *a, const struct idset *b)
{
    return memcmp(a, b, sizeof *a) == 0;
}

bool idset_includes(const struct idset *set, const struct idset *subset)
{
    for (size_t i = 0; i < LENGTH(set->words); i++)
        if (subset->words[i] & ~set->words[i])
            return false;
    return true;
}

bool idset_overlaps(const struct idset *a, const struct idset *b)
{
    for (size_t i = 0; i < LENGTH(a->words); i++)
        if (a->words[i] & b->words[i])
            return true;
    return false;
}

unsigned idset_count(const struct idset *set)
{
    unsigned count = 0;

    for (size_t i = 0; i < LENGTH(set->words); i++)
        if (set->words[i])
            count += (unsigned)__builtin_popcountl(set->words[i]);
    return count;
}

/* The lowest number from `from` up that is a member, or with `invert` all ones, that is none. */
static unsigned find_bit(const struct idset *set, unsigned from, unsigned long invert)
{
    size_t at = from / IDSET_WORD_BITS;

    if (from >= IDSET_LIMIT)
        return IDSET_LIMIT;
    unsigned long word = (set->words[at] ^ invert) & ~0UL << from % IDSET_WORD_BITS;
    while (!word && ++at < LENGTH(set->words))
        word = set->words[at] ^ invert;
    return word ? (unsigned)at * IDSET_WORD_BITS + (unsigned)__builtin_ctzl(word) : IDSET_LIMIT;
}

unsigned idset_next(const struct idset *set, unsigned from)
{
    return find_bit(set, from, 0);
}

bool idset_parse_list(struct text list, struct idset *set)
{
    *set = (struct idset){0};
    for (struct text item; text_split(&list, ',', &item);) {
        unsigned first, last;

        if (item.length == 0)
            continue;
        if (!text_to_range(item, &first, &last) || last >= IDSET_LIMIT)
            return false;
        idset_add_range(set, first, last - first + 1);
    }
    return true;
}

bool idset_parse_hex(struct text hex, struct idset *set)
{
    *set = (struct idset){0};
    text_skip(&hex, "0x");
    for (size_t place = 0; place < hex.length; place++) {
        int c = tolower((unsigned char)hex.start[hex.length - 1 - place]);

        if (!isxdigit(c))
            return false;
        if (place < IDSET_LIMIT / 4)
            set->words[place * 4 / IDSET_WORD_BITS] |=
                (unsigned long)(isdigit(c) ? c - '0' : c - 'a' + 10) << place * 4 % IDSET_WORD_BITS;
    }
    return hex.length > 0;
}

const char *idset_format(const struct idset *set, char *buffer, size_t size)
{
    size_t used = 0;

    buffer[0] = '\0';
    for (unsigned next = idset_next(set, 0); next < IDSET_LIMIT;) {
        char item[2 * TEXT_UNSIGNED_SIZE + 1] = ",";
        char *end = text_write_unsigned(item + (used > 0), next);
        unsigned last = find_bit(set, next, ~0UL) - 1;

        if (last > next)
            end = text_write_unsigned(stpcpy(end, "-"), last);
        size_t length = (size_t)(end - item);

        next = idset_next(set, last + 1);
        if (used + length + (next < IDSET_LIMIT ? sizeof "..." : 1) > size) {
            snprintf(buffer + used, size - used, "...");
            break;
        }
        memcpy(buffer + used, item, length + 1);
        used += length;
    }
    return buffer;
}
