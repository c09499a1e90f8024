#include "command.h"

#include <errno.h>
#include <string.h>

static int run(char *const *argv, struct error *err)
{
    AUTO(settings) settings = {0};

    if (!settings_read(&settings, argv, environ, err))
        return EXIT_GPURUN;
    switch (settings.action) {
    case ACTION_HELP:
        help_show(stdout);
        return EXIT_SUCCESS;
    case ACTION_HELP_ALL:
        help_show_all(stdout);
        return EXIT_SUCCESS;
    case ACTION_VERSION:
        puts("gpurun version " GPURUN_VERSION);
        return EXIT_SUCCESS;
    case ACTION_PLAN:
    case ACTION_TOPO:
    case ACTION_SAVE:
    case ACTION_SHOW_CONFIG:
        return command_show(&settings, err);
    case ACTION_AUDIT:
        return command_audit(&settings, err);
    case ACTION_TUNE:
        return command_tune(&settings, err);
    case ACTION_SUMMARY:
        return command_summary(&settings, err);
    default:
        return command_launch(&settings, err);
    }
}

int main(int argc, char **argv)
{
    struct error err = {0};
    int status = run(argv + (argc > 0), &err);

    if (status == EXIT_SUCCESS && (fflush(stdout) != 0 || ferror(stdout))) {
        error_set(&err, "cannot write the output: %s", strerror(errno));
        status = EXIT_GPURUN;
    }
    if (status != EXIT_SUCCESS && *err.text)
        report("%s", err.text);
    return status;
}
