/* What the user asks for: by the site's file, GPURUN_OPTIONS, the variables of AMD's scripts and
 * options, of which the later beats the earlier; or by the library's calls. All zero is the
 * default. */
#pragma once

#include "base/idset.h"
#include "settings/lists.h"

enum action {
    ACTION_LAUNCH,
    ACTION_DRY_RUN,
    ACTION_CHECK,
    ACTION_AUDIT,
    ACTION_PLAN,
    ACTION_TOPO,
    ACTION_SAVE,
    ACTION_SHOW_CONFIG,
    ACTION_TUNE,
    ACTION_SUMMARY,
    ACTION_HELP, /* from here on they go with any other, and beat it */
    ACTION_HELP_ALL,
    ACTION_VERSION
};
enum format { FORMAT_TEXT, FORMAT_JSON, FORMAT_SVG };
enum verbosity { VERBOSITY_QUIET = -1, VERBOSITY_WARNINGS, VERBOSITY_RANK, VERBOSITY_REASONS };
enum bind { BIND_NEAR, BIND_ALL, BIND_KEEP };
/* ORDER_MODULO is that of AMD's scripts: rank r gets GPU r mod G, whatever the node looks like. */
enum order { ORDER_BLOCK, ORDER_CYCLIC, ORDER_MODULO };
enum visible { VISIBLE_DEFAULT, VISIBLE_OWN, VISIBLE_ALL, VISIBLE_FIRST, VISIBLE_HIP };
enum memory { MEMORY_KEEP, MEMORY_BIND, MEMORY_LOCAL };
enum daemon_choice { DAEMON_DEFAULT, DAEMON_WANTED, DAEMON_UNWANTED };
enum xnack { XNACK_AUTO, XNACK_ON, XNACK_OFF };

enum { ALL_GPUS = UINT16_MAX, OVERLAP_ALL = ALL_GPUS, MAX_SHARES = 64, MAX_SHARE = 10000 };

/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): there is one, ordered by subject */
struct settings {
    enum action action;
    enum format format;
    enum verbosity verbosity;
    bool bypass, strict;
    bool as_is, watch;
    unsigned plan_ranks;
    const char *machine_file, *save_file;
    const char *try_options, *metric; /* every --try is among the choices */
    bool lowest;
    char *const *argv; /* the program and its arguments; never NULL, but may be empty */
    const char *wrap;  /* the last --wrap, or NULL; see wrap_program() */

    bool has_rank;
    unsigned rank, ranks; /* --rank and --ranks; ranks is 0 if it was not given */

    enum bind bind;
    struct idset cpus;          /* narrows the pool, unless it is empty */
    struct idset excluded_cpus; /* --cpus ^LIST */
    unsigned reserved_cores;    /* the first of each L3 group */
    struct rank_list cores;     /* --cores; see core_counts_next() */
    bool no_smt, omp_bind, nic;
    enum memory memory;

    struct rank_set gpu_ranks; /* those that use GPUs */
    struct rank_list gpu_map;  /* see gpu_map_next() */
    enum order order;
    enum visible visible;
    unsigned gpus_per_rank; /* 0 means 1; or ALL_GPUS */
    unsigned device_bias;   /* the pool of GPUs starts at this place and wraps around */
    bool biased; /* it was given, if only as 0: ranks take the first GPUs, and do not spread */
    const char *device_types; /* only GPUs whose target is named in this text, or NULL */
    unsigned expected_gpus;   /* on the node, with those that a cgroup hides; or 0 */
    unsigned overlap;         /* 0 for the vendor's default; or OVERLAP_ALL */
    enum daemon_choice daemon;
    unsigned share_count; /* 0 for equal shares */
    unsigned shares[MAX_SHARES];
    enum xnack xnack;
    bool zero_copy;

    unsigned lease_slots; /* on each GPU; 0 without --lease */
    const char *lease_directory;
    bool has_lease_timeout;
    double lease_timeout;

    /* Private to src/settings/. */
    bool smi_named;         /* -rocmsmi or -amdsmi, which without a program mean --topo */
    struct choice *choices; /* all that were read, the weakest first; values above point there */
    unsigned choice_count;
    const char *site_file; /* where it was looked for */
    bool has_site_file;
};

/* `argv` starts after the command's name. The caller frees *settings, also after a failure. */
bool settings_read(struct settings *settings, char *const *argv, char *const *env,
                   struct error *err);
/* Lets in what the site's file says of nodes with such GPUs. If there is any, the settings are
 * made anew, and a change that the caller made to them is lost. */
struct machine;
bool settings_match_gpus(struct settings *settings, const struct machine *machine,
                         struct error *err);
/* For the library: applies blank-separated options, as in GPURUN_OPTIONS, to what is there. It
 * keeps a copy of the text, and a failure changes nothing. */
bool settings_add(struct settings *settings, const char *options, struct error *err);
/* Refuses settings that contradict each other, in the words of the options. */
bool settings_check(const struct settings *settings, struct error *err);
void settings_free(struct settings *settings);

/* Leaves in *argv the last tool that --wrap named for this rank, followed by the program and its
 * arguments, in one block for free(); or NULL if there is no such tool. `job_rank` counts over the
 * whole job, and is UINT_MAX if unknown. */
bool wrap_program(const struct settings *settings, unsigned job_rank, char ***argv,
                  struct error *err);
