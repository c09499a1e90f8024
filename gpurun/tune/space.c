#include "tune/space.h"

#include <string.h>

struct axis *space_add_axis(struct space *space)
{
    struct axis *axis = &space->axes[space->count++];

    *axis = (struct axis){.levels = {{.options = ""}}, .count = 1};
    return axis;
}

void axis_add(struct axis *axis, struct level level)
{
    axis->levels[axis->count++] = level;
}

unsigned space_ranks(const struct space *space, struct candidate candidate)
{
    unsigned ranks = 0;

    for (unsigned axis = 0; axis < space->count; axis++)
        ranks = MAX(ranks, space->axes[axis].levels[candidate.levels[axis]].ranks);
    return ranks;
}

struct candidate space_simplify(const struct space *space, struct candidate candidate)
{
    unsigned sharers = space->sharers;

    for (unsigned axis = 0; axis < space->count; axis++)
        sharers = MAX(sharers, space->axes[axis].levels[candidate.levels[axis]].sharers);
    for (unsigned axis = 0; sharers > 0 && axis < space->count; axis++) {
        const struct level *levels = space->axes[axis].levels;
        uint8_t *at = &candidate.levels[axis];

        while (sharers < levels[*at].least_sharers)
            *at = (uint8_t)levels[*at].fallback;
    }
    return candidate;
}

bool space_next(const struct space *space, struct candidate *candidate)
{
    do {
        unsigned axis = 0;

        while (axis < space->count && ++candidate->levels[axis] == space->axes[axis].count)
            candidate->levels[axis++] = 0;
        if (axis == space->count)
            return false;
    } while (!candidate_equal(*candidate, space_simplify(space, *candidate)));
    return true;
}

unsigned space_size(const struct space *space)
{
    unsigned size = 1;

    for (struct candidate candidate = {0}; space_next(space, &candidate);)
        size++;
    return size;
}

const char *space_options(const struct space *space, struct candidate candidate,
                          char buffer[static OPTIONS_SIZE])
{
    struct strbuf options = {buffer, OPTIONS_SIZE, 0};

    *buffer = '\0';
    for (unsigned axis = 0; axis < space->count; axis++) {
        const char *added = space->axes[axis].levels[candidate.levels[axis]].options;

        if (*added)
            strbuf_add(&options, " ", "%s", added);
    }
    return buffer;
}

bool candidate_equal(struct candidate a, struct candidate b)
{
    return memcmp(a.levels, b.levels, sizeof a.levels) == 0;
}
