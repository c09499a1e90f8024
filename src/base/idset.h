/* A set of small numbers: CPUs, NUMA nodes, CUs or GPUs. It is a plain value in the layout of the
 * kernel's masks, so that a launch from the cache needs no library. */
#pragma once

#include "base/common.h"
#include "base/text.h"

#include <limits.h>

enum {
    IDSET_LIMIT = 8192, /* the most CPUs that Linux can be built for */
    IDSET_WORD_BITS = sizeof(unsigned long) * CHAR_BIT,
    IDSET_TEXT_SIZE = IDSET_LIMIT * 4, /* holds any set as a list */
};

struct idset {
    unsigned long words[IDSET_LIMIT / IDSET_WORD_BITS];
};

/* NOLINTBEGIN(bugprone-macro-parentheses): it declares `id` */
#define IDSET_FOREACH(id, set)                                                                     \
    for (unsigned id = idset_next(set, 0); (id) < IDSET_LIMIT; (id) = idset_next(set, (id) + 1))
/* NOLINTEND(bugprone-macro-parentheses) */

static inline bool idset_has(const struct idset *set, unsigned id)
{
    return id < IDSET_LIMIT && (set->words[id / IDSET_WORD_BITS] >> id % IDSET_WORD_BITS & 1);
}

/* Numbers from IDSET_LIMIT up are never members. */
static inline void idset_add(struct idset *set, unsigned id)
{
    if (id < IDSET_LIMIT)
        set->words[id / IDSET_WORD_BITS] |= 1UL << id % IDSET_WORD_BITS;
}

/* A set of one member, which lasts to the end of the block. */
#define IDSET_OF(id) idset_with(&(struct idset){0}, id)
static inline const struct idset *idset_with(struct idset *set, unsigned id)
{
    idset_add(set, id);
    return set;
}

void idset_add_range(struct idset *set, unsigned first, unsigned count);
void idset_unite(struct idset *set, const struct idset *other);
void idset_intersect(struct idset *set, const struct idset *other);
void idset_subtract(struct idset *set, const struct idset *other);
bool idset_equal(const struct idset *a, const struct idset *b);
bool idset_includes(const struct idset *set, const struct idset *subset);
bool idset_overlaps(const struct idset *a, const struct idset *b);
unsigned idset_count(const struct idset *set);

/* The lowest member that is at least `from`, or IDSET_LIMIT. */
unsigned idset_next(const struct idset *set, unsigned from);

/* Reads "0-3,8", with blanks and empty items allowed. False on any other text. */
bool idset_parse_list(struct text list, struct idset *set);

/* Reads hexadecimal of any length, "0x" or not; the lowest bit is member 0. */
bool idset_parse_hex(struct text hex, struct idset *set);

/* Writes "0-3,8" and returns `buffer`. A list that does not fit ends in "...". */
const char *idset_format(const struct idset *set, char *buffer, size_t size);
