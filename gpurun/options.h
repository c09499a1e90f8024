/* What the command line, GPURUN_OPTIONS and the variables of AMD's scripts ask for. */
#pragma once

#include "apply/lease.h"

enum action {
    ACTION_LAUNCH,
    ACTION_DRY_RUN,
    ACTION_CHECK,
    ACTION_PLAN,
    ACTION_TOPO,
    ACTION_SAVE,
    ACTION_HELP,
    ACTION_VERSION,
};
enum format { FORMAT_TEXT, FORMAT_JSON, FORMAT_SVG };
enum verbosity { VERBOSITY_QUIET = -1, VERBOSITY_WARNINGS, VERBOSITY_RANK, VERBOSITY_REASONS };

struct options {
    enum action action;
    enum format format;
    enum verbosity verbosity;
    bool bypass;
    bool smi_named; /* -rocmsmi or -amdsmi, which without a program mean --topo */

    struct request request;
    struct job_override override;
    struct lease_terms lease;
    unsigned plan_ranks;
    const char *machine_file, *save_file;

    char *const *argv; /* the program and its arguments; may be empty */
    char *defaults;    /* the words of GPURUN_OPTIONS, which values point into */
};

/* `argv` starts after the command's name. The caller frees *options, also after a failure. */
bool options_read(struct options *options, char *const *argv, char *const *env, struct error *err);
void options_free(struct options *options);
