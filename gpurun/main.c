#include "command.h"

#include "base/env.h"
#include "help.h"
#include "report.h"

#include <errno.h>
#include <string.h>

static int run(char *const *argv, struct error *err)
{
    /* The plan goes on reading the presets after the placement has changed them. */
    AUTO_FREE char **env = env_copy(environ);
    AUTO(options) options = {0};

    if (env ? !options_read(&options, argv, env, err) : !fail_memory(err))
        return EXIT_GPURUN;
    switch (options.action) {
    case ACTION_HELP:
        help_show(stdout);
        return EXIT_SUCCESS;
    case ACTION_VERSION:
        puts("gpurun version " GPURUN_VERSION);
        return EXIT_SUCCESS;
    case ACTION_PLAN:
    case ACTION_TOPO:
    case ACTION_SAVE:
        return command_look(&options, env, err);
    default:
        return command_launch(&options, env, err);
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
