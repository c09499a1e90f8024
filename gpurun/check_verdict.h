/* The line that --check prints, as it is gathered. */
#pragma once

#include "base/common.h"

/* Together they fit one write to a pipe. A part that overflows ends in "...". */
struct verdict {
    char faults[1600]; /* where the report and the plan differ, and why */
    char facts[1600];  /* what was reported */
    char notes[500];   /* agrees with the plan, and may still hurt */
};

void verdict_add(char *part, size_t size, const char *format, ...) PRINTF(3);

#define verdict_fault(v, ...) verdict_add((v)->faults, sizeof(v)->faults, __VA_ARGS__)
#define verdict_fact(v, ...) verdict_add((v)->facts, sizeof(v)->facts, __VA_ARGS__)
#define verdict_note(v, ...) verdict_add((v)->notes, sizeof(v)->notes, __VA_ARGS__)

/* Prints the line. True if it has no fault and could be written. */
bool verdict_print(const struct verdict *verdict, unsigned rank);
