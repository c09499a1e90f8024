/* Reads options, and plans what they ask for. The input's lines are the arguments; those that start
 * with GPURUN_ are the environment, and those that start with '>' are the site's file. */
#include "fuzz.h"

#include "settings/settings.h"

#include <sys/mman.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    AUTO(lines) lines = lines_split(data, size);
    AUTO_FREE char **argv = calloc(lines.count + 1, sizeof *argv);
    AUTO_FREE char **env = calloc(lines.count + 2, sizeof *env);
    AUTO_FREE char **wrapped = NULL;
    AUTO_CLOSE int file = memfd_create("site", 0);
    AUTO(settings) settings = {0};
    AUTO(machine) machine = {0};
    struct error err = {0};
    char config[64];
    size_t words = 0, variables = 0;

    assert(argv && env && file >= 0);
    snprintf(env[variables++] = config, sizeof config, "GPURUN_CONFIG=/proc/self/fd/%d", file);
    for (char **line = lines.at; *line; line++)
        if (strncmp(*line, "GPURUN_", strlen("GPURUN_")) == 0)
            env[variables++] = *line;
        else if (**line == '>')
            dprintf(file, "%s\n", *line + 1);
        else
            argv[words++] = *line;
    if (!settings_read(&settings, argv, env, &err)) {
        assert(*err.text);
        return 0;
    }
    assert(settings.argv >= argv && settings.argv <= argv + words);
    if (settings.bypass || settings.action >= ACTION_HELP)
        return 0;
    node_make(&machine, 0);
    assert(settings_match_gpus(&settings, &machine, &err) && settings_check(&settings, &err));
    assert(wrap_program(&settings, settings.rank, &wrapped, &err));
    const struct facts facts =
        facts_imagine(&settings, &machine, MAX(MAX(settings.plan_ranks, settings.ranks), 1));

    plan_verify(&facts);
    return 0;
}
