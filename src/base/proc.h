/* Processes and threads, as /proc tells of them. */
#pragma once

#include "base/text.h"

#include <sys/types.h>

/* The fields of a stat file. Times are in clock ticks. */
struct proc_stat {
    char name[16]; /* any bytes */
    char state;
    pid_t parent;
    uint64_t user_time, system_time;
    uint64_t birth; /* a PID is given out again, but not with the same time of birth */
    unsigned last_cpu;
};

/* False if the line is not that of a stat file. */
bool proc_stat_parse(struct proc_stat *stat, const char *line);

/* False if the process has ended or cannot be seen. */
bool proc_stat_read(struct proc_stat *stat, pid_t pid);

/* Whether the process of that birth is gone, or only waits to be reaped. */
bool proc_has_ended(pid_t pid, uint64_t birth);

/* Whether the process is `ancestor`, or descends from it. */
bool proc_descends(pid_t pid, pid_t ancestor);

/* Whether it has a file open whose path matches the patterns of text_matches(). If not, errno is
 * EACCES where that is only because its files cannot be seen. */
bool proc_has_open(pid_t pid, const char *patterns);

/* A descriptor that polls POLLIN when the process ends, or -1. */
int proc_open_pidfd(pid_t pid);

/* The words of a process's "cmdline" or "environ", NULL-terminated, in one block for free(). There
 * are none if the file cannot be read, and the block is NULL only if memory runs out. */
char **proc_read_words(pid_t pid, const char *file);

struct pids {
    pid_t *items;
    unsigned count;
};

bool pids_add(struct pids *pids, pid_t pid, struct error *err);
bool pids_has(const struct pids *pids, pid_t pid);
void pids_free(struct pids *pids);

/* The names that are numbers in a directory such as /proc, in rising order. There are none if it
 * cannot be read. */
struct pids pids_list(const char *directory);
