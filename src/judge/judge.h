/* The rules that tell a poor placement from a good one. They make no system call. */
#pragma once

#include "judge/evidence.h"

/* In the order in which they are told: a cause comes before what follows from it. */
enum finding_kind {
    FINDING_MISMATCH,
    FINDING_GPU_UNUSED,
    FINDING_FAR_GPU,
    FINDING_FAR_MEMORY,
    FINDING_CROWDED_THREADS,
    FINDING_SHARED_CORES,
    FINDING_IDLE_GPU,
    FINDING_UNEVEN_GPUS,
    FINDING_TIME_SLICED,
    FINDING_KINDS,
};

/* The texts are printable and have no full stop. They do not name the ranks. */
struct finding {
    enum finding_kind kind;
    struct idset ranks; /* places in evidence->ranks */
    char text[400], cure[240];
};

struct findings {
    struct finding *items;
    unsigned count;
    struct error fault; /* not empty if one was lost */
};

/* Adds what is wrong with the ranks. The caller frees *findings, also after a failure. */
bool judge(const struct evidence *evidence, struct findings *findings, struct error *err);

void findings_add(struct findings *findings, enum finding_kind kind, const struct idset *ranks,
                  const char *cure, const char *format, ...) PRINTF(5);
void findings_free(struct findings *findings);

/* "far-gpu" */
const char *finding_kind_name(enum finding_kind kind);
