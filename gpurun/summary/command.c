#include "command.h"

#include "summary/overview.h"
#include "summary/reader.h"

#include <errno.h>
#include <string.h>

static bool read_file(const char *path, struct tally *tally, struct damages *damages,
                      struct error *err)
{
    FILE *input = fopen(path, "re");

    if (!input)
        return fail(err, "cannot read %.200s: %s%s", path, strerror(errno),
                    *path == '-' ? "; options go before the files" : "");
    bool done = reader_read(input, path, tally, damages, err);

    fclose(input);
    return done;
}

static bool summarize(char *const *paths, bool whole, bool *has_findings, struct error *err)
{
    AUTO(tally) tally = {0};
    AUTO(overview) overview = {0};
    struct damages damages = {0};

    if (!*paths && isatty(STDIN_FILENO))
        return fail(err, "--summary needs files, or a pipe: srun gpurun --check --json | gpurun "
                         "--summary");
    if (!*paths && !reader_read(stdin, "stdin", &tally, &damages, err))
        return false;
    for (; *paths; paths++)
        if (!read_file(*paths, &tally, &damages, err))
            return false;
    if (tally.host_count == 0 && damages.count == 0)
        return fail(err, "--summary found no line that --check, --audit or --watch wrote with "
                         "--json; -q drops those without findings, and those of --watch need 2>&1");
    if (tally.host_count > 0 &&
        (!overview_make(&overview, &tally) || !page_write(stdout, &overview, whole)))
        return fail_memory(err);
    fflush(stdout);
    for (size_t i = 0; i < MIN(damages.count, NAMED_DAMAGES); i++)
        report("%s", damages.first[i].text);
    *has_findings = overview.hosts_with_findings > 0;
    return damages.count == 0 || fail(err,
                                      "the summary leaves out %zu damaged line%s; launchers mix "
                                      "long lines, so use srun --label, or a file for each task",
                                      damages.count, plural((unsigned)damages.count));
}

int command_summary(const struct settings *settings, struct error *err)
{
    bool has_findings = false;

    if (!summarize(settings->argv, settings->verbosity > VERBOSITY_WARNINGS, &has_findings, err))
        return EXIT_GPURUN;
    return has_findings ? EXIT_MISMATCH : EXIT_SUCCESS;
}
