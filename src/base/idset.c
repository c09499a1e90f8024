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

unsigned idset_count(const struct idset *set)
{
    unsigned count = 0;

    for (size_t i = 0; i < LENGTH(set->words); i++)
        if (set->words[i])
            count += (unsigned)__builtin_popcountl(set->words[i]);
    return count;
}

unsigned idset_next(const struct idset *set, unsigned from)
{
    size_t at = from / IDSET_WORD_BITS;

    if (from >= IDSET_LIMIT)
        return IDSET_LIMIT;
    unsigned long word = set->words[at] & ~0UL << from % IDSET_WORD_BITS;
    while (!word && ++at < LENGTH(set->words))
        word = set->words[at];
    return word ? (unsigned)at * IDSET_WORD_BITS + (unsigned)__builtin_ctzl(word) : IDSET_LIMIT;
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
        char item[sizeof ",4294967295-4294967295"];
        unsigned first = next, id = next;

        while (idset_has(set, id + 1))
            id++;
        size_t length = (size_t)sprintf(item, "%s%u", used ? "," : "", first);
        if (id > first)
            length += (size_t)sprintf(item + length, "-%u", id);
        next = idset_next(set, id + 1);
        if (used + length + (next < IDSET_LIMIT ? sizeof "..." : 1) > size) {
            snprintf(buffer + used, size - used, "...");
            break;
        }
        memcpy(buffer + used, item, length + 1);
        used += length;
    }
    return buffer;
}
