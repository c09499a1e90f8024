/* Finds the JSON lines of --check, --audit and --watch in a job's output. */
#pragma once

#include "summary/tally.h"

enum { MAX_LINE_SIZE = 1 << 24, NAMED_DAMAGES = 5 };

/* Lines that were meant to be such, but cannot be read. They are left out whole. */
struct damages {
    size_t count;
    struct error first[NAMED_DAMAGES]; /* each names its file and line */
};

/* Adds the input's lines to the tally, and to *damages. Other output is skipped, and so is what
 * stands before a line. False if the input cannot be read or is past a limit. */
bool reader_read(FILE *input, const char *name, struct tally *tally, struct damages *damages,
                 struct error *err);
