/* What the tuner needs to know of this node and its vendors. */
#pragma once

#include "settings/settings.h"

#include <sys/types.h>

/* The part of the node that ranks launched from here would have. */
struct node {
    unsigned gpus, cores, numas;
    bool has_smt;
    bool takes_turns; /* its GPUs run one process at a time, until a daemon is started */
    bool is_masked;   /* they are divided by default */
};

bool node_read(struct node *node, const struct settings *settings, struct error *err);

/* See struct helper_daemon. */
bool node_end_work(pid_t pid, struct error *err);

/* Whether a process of that name belongs to a vendor's daemon. */
bool node_is_daemon(const char *name);
