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

bool proc_stat_parse(struct proc_stat *stat, const char *line);

/* False if the process has ended or cannot be seen. */
bool proc_stat_read(struct proc_stat *stat, pid_t pid);

/* A descriptor that polls POLLIN when the process ends, or -1. */
int proc_open_pidfd(pid_t pid);

/* The words of a process's "cmdline" or "environ", NULL-terminated, in one block for free(). There
 * are none if the file cannot be read, and the block is NULL only if memory runs out. */
char **proc_read_words(pid_t pid, const char *file);
