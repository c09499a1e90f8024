/* The processes between the launcher and this one, from /proc. */
#pragma once

#include "job/launchers.h"

struct ancestry {
    const struct launcher *launcher; /* NULL if no candidate's process was found */
    pid_t pid;                       /* its process nearest to this one */
    pid_t task; /* the process that it started; without it, the oldest in sight */
    pid_t parent;
    bool has_front; /* that parent is the launcher's too */
};

/* Finds the nearest ancestor that belongs to one of the candidates. The parent of
 * `slurm_task`, if that is not 0, is Slurm's even where /proc hides root's processes. */
struct ancestry ancestry_find(const struct launcher *const *candidates, size_t count,
                              pid_t slurm_task);

/* The words of a file such as cmdline or environ. */
struct words {
    char *text; /* each word is terminated */
    size_t size;
};

/* Add the launcher's command lines or environments, as far as they can be read. */
void words_add_commands(struct words *words, const struct ancestry *ancestry);
void words_add_environments(struct words *words, const struct ancestry *ancestry);
void words_free(struct words *words);

/* The word after `word`, the first one for NULL, and NULL after the last. */
const char *words_next(const struct words *words, const char *word);
