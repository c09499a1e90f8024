/* What --check, --audit and --watch have found, for people and as a line of JSON. */
#pragma once

#include "process/observe.h"

struct judgement {
    const struct observation *observation;
    const struct findings *findings;
    const char *command; /* "check", "audit" or "watch" */
    const char *note;    /* besides the observation's gaps; may be empty or NULL */
};

void judgement_write_json(FILE *out, struct judgement judgement);

/* A line for each finding, cure and note; each starts with `prefix`. */
void judgement_write_text(FILE *out, struct judgement judgement, const char *prefix);

/* One line on a rank's GPUs, CPUs and memory, after its name. */
void judgement_describe_rank(struct strbuf *line, const struct machine *machine,
                             const struct rank_evidence *rank);

/* Adds "97% in NUMA 3", if the pages were counted. */
void judgement_describe_pages(struct strbuf *line, const struct topology *topology,
                              const uint64_t *numa_bytes);

/* What --audit shows above its findings. */
bool view_audit(FILE *out, struct judgement judgement, bool colour, struct error *err);

/* "ranks 0-3 on n1"; "process 71 on n1" for those that have no number. */
const char *judgement_name_ranks(struct strbuf *name, const struct evidence *evidence,
                                 const struct idset *ranks);

/* Hands what write_text() prints to the descriptor in one piece, since ranks share it. */
bool judgement_send(int fd, void (*write_text)(FILE *out, struct judgement judgement),
                    struct judgement judgement, struct error *err);
