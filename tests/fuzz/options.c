/* Reads options, and plans what they ask for. The input's lines are the arguments; those that start
 * with GPURUN_ are the environment. */
#include "fuzz.h"

#include "settings/settings.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    AUTO(lines) lines = lines_split(data, size);
    AUTO_FREE char **argv = calloc(lines.count + 1, sizeof *argv);
    AUTO_FREE char **env = calloc(lines.count + 1, sizeof *env);
    AUTO(settings) settings = {0};
    AUTO(machine) machine = {0};
    struct error err = {0};
    size_t words = 0, variables = 0;

    assert(argv && env);
    for (char **line = lines.at; *line; line++)
        if (strncmp(*line, "GPURUN_", strlen("GPURUN_")) == 0)
            env[variables++] = *line;
        else
            argv[words++] = *line;
    if (!settings_read(&settings, argv, env, &err)) {
        assert(*err.text);
        return 0;
    }
    assert(settings.argv >= argv && settings.argv <= argv + words);
    if (settings.bypass || settings.action >= ACTION_HELP)
        return 0;
    assert(settings_check(&settings, &err));

    node_make(&machine, 0);
    const struct facts facts =
        facts_imagine(&settings, &machine, MAX(MAX(settings.plan_ranks, settings.ranks), 1));

    plan_verify(&facts);
    return 0;
}
