/* What the tuner needs to know of this node and its vendors. */
#pragma once

#include "settings/settings.h"

#include <sys/types.h>

/* The part of the node that ranks launched from here would have. */
struct node {
    unsigned gpus, cores, numas;
    bool has_smt;
    bool has_daemon;  /* their vendor has one */
    bool takes_turns; /* its GPUs run one process at a time, until a daemon is started */
    bool is_masked;   /* they are divided by default */
};

bool node_read(struct node *node, const struct settings *settings, struct error *err);

/* The most ranks that one GPU has in a launch of that many, and at least 1; 0 if the settings allow
 * no such launch. */
unsigned node_count_sharers(const struct settings *settings, unsigned ranks);

/* See struct helper_daemon. */
bool node_end_work(pid_t pid, struct error *err);

/* Whether a process of that name belongs to a vendor's daemon. */
bool node_is_daemon(const char *name);
