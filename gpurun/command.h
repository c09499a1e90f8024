/* The commands, and what they share. */
#pragma once

#include "job/placement.h"

enum { EXIT_MISMATCH = 1, EXIT_GPURUN = 125, EXIT_CANNOT_RUN = 126, EXIT_NOT_FOUND = 127 };

/* Each command returns the exit status; if that is not 0 and *err has a text, the text is the
 * cause.
 */

/* A launch, -dryrun and --check. A launch comes back only if the program could not be run. */
int command_launch(struct settings *settings, struct error *err);

/* --plan, --topo, --save and --show-config. */
int command_show(struct settings *settings, struct error *err);

int command_audit(struct settings *settings, struct error *err);
/* --tune. After a signal the status is 128 and its number. */
int command_tune(const struct settings *settings, struct error *err);

/* --summary, of the files in settings->argv. */
int command_summary(const struct settings *settings, struct error *err);

void help_show(FILE *out);
void help_show_all(FILE *out);

/* For --plan and --check, if the program that they were given is no executable file. */
int command_refuse_program(const char *name, struct error *err);

/* Starts the GPU runtime in a child of this process, which already has the placement, and prints
 * one line on stdout. Returns the exit status. */
int check_placement(const struct job *job, const struct placement *placement, struct error *err);

/* Likewise for the placement that this process came with. *facts is of no use afterwards. */
int check_as_is(struct facts *facts, struct error *err);

/* Starts the watcher of this process, which is about to become the program. It reports on stderr
 * when the rank has ended, is nobody's child, and holds no other file. */
bool watch_start(const struct job *job, const struct placement *placement, struct error *err);

/* Writes "gpurun: ", the text made printable, and a newline to stderr. Many ranks share that, so
 * each message is one write. */
void report(const char *format, ...) PRINTF(1);

/* What ends a message about that rank, or with NULL about the node. Returns `origin`. */
enum { ORIGIN_SIZE = 100 };
const char *report_origin(const struct launch *launch, char origin[static ORIGIN_SIZE]);

/* The RANK line of AMD's script, and its CMD line if there is a program. */
void report_rank(const struct facts *facts, const struct placement *placement, char *const *argv);

/* After the placement is applied, brings the rank under its daemon if it is to have one. If that
 * fails the program is to run without; only under --strict is this false. */
bool daemon_join(const struct job *job, unsigned need, const struct placement *placement,
                 struct error *err);
