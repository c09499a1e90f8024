/* The user's launch line, such as "mpirun -np {ranks} gpurun ./app". */
#pragma once

#include "base/common.h"

/* NULL-terminated, and each word in a block of its own. */
struct word_list {
    char **at;
    size_t count;
};

void word_list_free(struct word_list *words);

bool launch_line_varies_ranks(char *const *line);

/* The words after the ranks' gpurun, or NULL if the line leaves that to a script. */
char *const *launch_line_after_gpurun(char *const *line);

/* What no node's count of ranks exceeds, by the launcher's options; 0 if that cannot be told. */
unsigned launch_line_most_ranks(char *const *line);

/* Refuses a line, of at least one word, that was mistyped. */
bool launch_line_check(char *const *line, struct error *err);

/* The line with `ranks` for {ranks}, and the options after the gpurun of each part of "A : B".
 * False if memory runs out. The caller frees *words in either case. */
bool launch_line_fill(struct word_list *words, char *const *line, unsigned ranks,
                      const char *options);

/* GPURUN_OPTIONS for a run: the user's own, which may be NULL, and then `options`. For free(); NULL
 * if memory runs out. */
char *launch_line_variable(const char *preset, const char *options);

/* What to type into a shell for that launch. For free(); NULL if memory runs out. */
char *launch_line_quote(char *const *line, unsigned ranks, const char *preset, const char *options);
