/* A tally in the order in which it is shown: like hosts together, and the odd ones first. */
#pragma once

#include "summary/tally.h"

/* Sorted, and each once. */
struct host_names {
    const char **at;
    size_t count;
};

struct rank_numbers {
    int *at;
    size_t count;
};

/* Hosts of which the same can be said. */
struct host_group {
    struct host_names hosts;
    const char *description; /* "far-gpu (6 ranks); 8 ranks, GPUs 0-7, CPUs 0-63 (8 each)" */
    bool has_findings;
};

struct topic_extent {
    const struct topic *topic;
    struct host_names hosts;
    struct rank_numbers ranks;
};

/* It points into the tally. */
struct overview {
    size_t hosts, hosts_with_findings, processes;
    struct rank_numbers ranks;
    struct host_group *groups; /* those with findings first, and then the smaller first */
    size_t group_count;
    struct topic_extent *topics; /* findings before notes, and then the rarer first */
    size_t topic_count;

    /* What the above points into. */
    struct described_host *described;
    const char **names;
    int *numbers;
};

/* Reorders the tally's mentions, of which it needs one. False if memory runs out. The caller frees
 * *overview in either case. */
bool overview_make(struct overview *overview, struct tally *tally);
void overview_free(struct overview *overview);

/* The summary as text fits a screen of this size. */
enum { PAGE_COLUMNS = 80, PAGE_ROWS = 23 };

/* Unless `whole` is set, the text is shortened until it fits that screen, and then says so. Lines
 * are not broken, so that a host range or a cure can be copied. False if memory runs out. */
bool page_write(FILE *out, const struct overview *overview, bool whole);
