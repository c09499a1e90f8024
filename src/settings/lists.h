/* Values that say something about each rank. */
#pragma once

#include "base/text.h"

enum { MAX_RANKS = 65536, MAX_RANK_RANGES = 256, MAX_GPUS_PER_RANK = 256 };

/* "0-3,8", "1-", "all"; or "job:0-127", which counts over the whole job and not over the node. */
struct rank_set {
    bool job_wide;
    unsigned range_count; /* 0 if it was not given */
    struct {
        unsigned first, last; /* an open end is UINT_MAX */
    } ranges[MAX_RANK_RANGES];
};

bool rank_set_parse(struct rank_set *set, struct text text);

/* A set that was not given has every rank. */
bool rank_set_has(const struct rank_set *set, unsigned rank);

/* An item for each of the node's ranks, where "4*3" stands for "4,4,4". It points into the text
 * that it was parsed from. To walk through a list, hand a copy of it to its _next(), which takes
 * the next rank's item off the copy and is false when there is none. */
struct rank_list {
    unsigned length; /* in ranks, at most MAX_RANKS; 0 if it was not given */
    bool for_all;    /* its one item holds for any number of ranks, and never runs out */
    struct text rest, item;
    unsigned repeats; /* of `item`, still to come */
};

/* "0*3,1,-,2+3". An item is *count different places in the pool of GPUs, none for "-". */
bool gpu_map_parse(struct rank_list *map, struct text text);
bool gpu_map_next(struct rank_list *map, uint16_t places[MAX_GPUS_PER_RANK], unsigned *count);

/* "4*3,12", or one number for all. A count is at least 1. */
bool core_counts_parse(struct rank_list *counts, struct text text);
bool core_counts_next(struct rank_list *counts, unsigned *cores);

/* Refuses a list that was given for another number of ranks, in the name of its option. */
bool rank_list_check_length(const struct rank_list *list, const char *option, unsigned ranks,
                            struct error *err);
