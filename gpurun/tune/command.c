#include "command.h"

#include "settings/option.h"
#include "tune/tune.h"

#include <ctype.h>
#include <string.h>

struct tries {
    const char *options[MAX_TRIES];
    unsigned count;
};

/* Puts the value on one line, without blanks around it. */
static bool tries_add(struct tries *tries, char *value, struct error *err)
{
    const struct text options = text_of(value);

    if (tries->count == MAX_TRIES)
        return fail(err, "there are more than %d of --try", MAX_TRIES);
    if (options.length >= OPTIONS_SIZE)
        return fail(err, "a --try is longer than %d bytes", OPTIONS_SIZE - 1);
    value += options.start - value;
    value[options.length] = '\0';
    for (char *at = value; *at; at += text_printable_length(at)) {
        if (isspace((unsigned char)*at))
            *at = ' ';
        if (text_printable_length(at) == 0)
            return fail(err, "--try '%.100s' holds a byte that is not text", value);
    }
    tries->options[tries->count++] = value;
    return true;
}

/* A placement option before the launch line would do nothing. */
static bool read_options(const struct settings *settings, struct tries *tries, struct error *err)
{
    for (size_t i = 0; i < settings->choice_count; i++) {
        const struct choice *choice = &settings->choices[i];
        struct text names = text_of(choice->row->names), name;

        text_split(&names, ' ', &name);
        if (choice->origin == ORIGIN_COMMAND_LINE &&
            !text_matches(name, "--tune --try --metric --lowest --json -q -v -vv"))
            return fail(err,
                        "%s is not for --tune: put it after the launch line's gpurun, or in "
                        "--try '...'",
                        choice->name);
        if (!text_is(name, "--try") || !choice_counts(choice))
            continue;
        if (choice->opposite)
            tries->count = 0;
        else if (!tries_add(tries, choice->value, err))
            return false;
    }
    return *settings->argv ||
           fail(err,
                "--tune needs a launch line: gpurun --tune -- mpirun -np {ranks} gpurun ./app");
}

/* Tuners that run side by side would measure each other. */
static bool check_alone(const struct settings *settings, struct error *err)
{
    AUTO(launch) launch = {0};
    struct error ignored;

    return !launch_read(&launch, environ, settings, (struct launch_override){0}, &ignored) ||
           !launch.has_other_ranks ||
           fail(err,
                "--tune starts the ranks itself, so it goes before the launcher: gpurun --tune "
                "-- mpirun -np {ranks} gpurun ./app");
}

int command_tune(const struct settings *settings, struct error *err)
{
    struct space space = {0};
    struct tries tries = {0};
    const struct tune_request request = {
        .line = settings->argv,
        .space = &space,
        .preset = getenv("GPURUN_OPTIONS"),
        .metric = settings->metric,
        .lowest = settings->lowest,
        .json = settings->format == FORMAT_JSON,
        .quiet = settings->verbosity == VERBOSITY_QUIET,
    };
    int stop_signal = 0;

    if (!read_options(settings, &tries, err) || !check_alone(settings, err) ||
        !choices_find(&space, settings->argv, tries.options, tries.count, err) ||
        !tune(&request, &stop_signal, err))
        return EXIT_GPURUN;
    return stop_signal ? 128 + stop_signal : EXIT_SUCCESS;
}
