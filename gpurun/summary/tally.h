/* What the lines of --check, --audit and --watch have said about a job. */
#pragma once

#include "base/idset.h"

enum {
    MAX_HOSTS = 1 << 17,
    MAX_MENTIONS = 1 << 23, /* of a process, by itself or in a finding */
    MAX_TOPICS = 1 << 16,
};

/* A process. Either number is -1 where the line does not give it. */
struct process_id {
    int rank, pid;
};

#define NO_PROCESS ((struct process_id){-1, -1})

struct host {
    char *name;        /* printable */
    bool is_mentioned; /* with NO_PROCESS, as it may have no other */
    unsigned place;    /* in the order of hostlist_compare(); set by overview_make() */
    struct idset cpus, gpus;
    unsigned least_cpus, most_cpus; /* of one process */
    unsigned most_in_a_line;        /* of processes */
};

/* Findings of one kind whose cures differ only in their numbers, or notes whose texts do. All
 * strings are printable. */
struct topic {
    char *key;
    char *kind; /* "" for notes */
    /* The example: that of the first rank on the first host. */
    const struct host *host;
    struct process_id process;
    char *text, *cure;
};

/* That a process exists, if `topic` is NULL, or that the topic concerns it. */
struct mention {
    struct host *host;
    const struct topic *topic;
    struct process_id process;
};

struct tally {
    void *hosts_by_name, *topics_by_key; /* for tsearch(); they own the hosts and the topics */
    unsigned host_count, topic_count;
    struct mention *mentions;
    unsigned mention_count;
};

/* A finding, or a note if `kind` is "". The strings may hold any bytes. */
struct remark {
    const char *kind, *text, *cure;
};

/* Each of these fails when memory runs out or a limit is reached. */

/* Finds or adds the host. */
struct host *tally_host(struct tally *tally, const char *name, struct error *err);
bool tally_add_process(struct tally *tally, struct host *host, struct process_id process,
                       const struct idset *cpus, const struct idset *gpus, struct error *err);

/* Finds or adds the remark's topic. `first` is the first process that it concerns. */
const struct topic *tally_topic(struct tally *tally, const struct host *host,
                                struct process_id first, struct remark remark, struct error *err);
bool tally_mention(struct tally *tally, struct mention mention, struct error *err);

void tally_free(struct tally *tally);

/* By rank, then by PID. */
int process_id_compare(struct process_id a, struct process_id b);
