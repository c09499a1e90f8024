#include "settings/lists.h"

#include "base/idset.h"

/* As text_split() at commas, but one may end the list. */
static bool item_split(struct text *rest, struct text *item)
{
    return rest->length > 0 && text_split(rest, ',', item);
}

static bool range_parse(struct text item, unsigned *first, unsigned *last)
{
    struct text high = item, low;

    text_split(&high, '-', &low);
    *first = 0;
    *last = UINT_MAX;
    return high.start && high.length == 0
               ? text_to_unsigned(low, first)
               : text_is(item, "all") || text_to_range(item, first, last);
}

bool rank_set_parse(struct rank_set *set, struct text text)
{
    struct text ranges = text, scope;

    text_split(&ranges, ':', &scope);
    set->job_wide = ranges.start && text_is(scope, "job");
    set->range_count = 0;
    for (struct text item; item_split(set->job_wide ? &ranges : &text, &item); set->range_count++)
        if (set->range_count == MAX_RANK_RANGES ||
            !range_parse(item, &set->ranges[set->range_count].first,
                         &set->ranges[set->range_count].last))
            return false;
    return set->range_count > 0;
}

bool rank_set_has(const struct rank_set *set, unsigned rank)
{
    for (unsigned i = 0; i < set->range_count; i++)
        if (set->ranges[i].first <= rank && rank <= set->ranges[i].last)
            return true;
    return set->range_count == 0;
}

/* Leaves the next rank's item in list->item. */
static bool list_advance(struct rank_list *list)
{
    struct text repeats;

    if (list->repeats == 0) {
        if (!item_split(&list->rest, &repeats))
            return false;
        text_split(&repeats, '*', &list->item);
        list->repeats = 1;
        if (repeats.start && (!text_to_unsigned(repeats, &list->repeats) || list->repeats == 0))
            return false;
    }
    list->repeats -= !list->for_all;
    return true;
}

static bool list_parse(struct rank_list *list, struct text text,
                       bool (*is_valid)(struct rank_list *list))
{
    struct rank_list walk = *list = (struct rank_list){.rest = text};

    for (; walk.rest.length > 0; walk.repeats = 0) {
        if (!is_valid(&walk) || walk.repeats >= MAX_RANKS - list->length)
            return false;
        list->length += walk.repeats + 1;
    }
    return list->length > 0;
}

bool gpu_map_next(struct rank_list *map, uint16_t places[MAX_GPUS_PER_RANK], unsigned *count)
{
    bool seen[MAX_GPUS_PER_RANK] = {0};
    unsigned place;

    *count = 0;
    if (!list_advance(map))
        return false;
    if (text_is(map->item, "-"))
        return true;
    for (struct text rest = map->item, part; text_split(&rest, '+', &part);) {
        if (!text_to_unsigned(part, &place) || place >= MAX_GPUS_PER_RANK || seen[place])
            return false;
        seen[place] = true;
        places[(*count)++] = (uint16_t)place;
    }
    return true;
}

static bool gpu_map_skip(struct rank_list *map)
{
    return gpu_map_next(map, (uint16_t[MAX_GPUS_PER_RANK]){0}, &(unsigned){0});
}

bool gpu_map_parse(struct rank_list *map, struct text text)
{
    return list_parse(map, text, gpu_map_skip);
}

bool core_counts_next(struct rank_list *counts, unsigned *cores)
{
    return list_advance(counts) && text_to_unsigned(counts->item, cores) && *cores > 0 &&
           *cores <= IDSET_LIMIT;
}

static bool core_counts_skip(struct rank_list *counts)
{
    return core_counts_next(counts, &(unsigned){0});
}

bool core_counts_parse(struct rank_list *counts, struct text text)
{
    bool parsed = list_parse(counts, text, core_counts_skip);

    counts->for_all = counts->length == 1;
    return parsed;
}

bool rank_list_check_length(const struct rank_list *list, const char *option, unsigned ranks,
                            struct error *err)
{
    return list->length == 0 || list->for_all || list->length == ranks ||
           fail(err, "%s has %u item%s, but must have %u: one for each rank of this node", option,
                list->length, plural(list->length), ranks);
}
