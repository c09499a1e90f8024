#include "settings/option.h"

#include "base/env.h"
#include "base/text.h"

static bool read_text(struct settings *settings, const char *text, enum origin origin,
                      struct settings *alone, struct error *err)
{
    AUTO_FREE char **words = words_split(text_of(text), false, err);
    char *const *argv = alone->argv;
    bool read = words && choices_read_defaults(settings, words, (struct choice){.origin = origin},
                                               alone, err);

    alone->argv = argv;
    return read;
}

static bool read_variables(struct settings *settings, char *const *env, struct error *err)
{
    const char *options = env_get(env, "GPURUN_OPTIONS");
    struct settings alone = {0};
    struct error cause;

    if (options && !read_text(settings, options, ORIGIN_OPTIONS_VARIABLE, &alone, &cause))
        return fail(err, "in GPURUN_OPTIONS: %.400s", cause.text);
    for (const struct option_row *row = variable_rows; row->names; row++) {
        const char *value = env_get(env, row->names);
        struct choice choice = {.row = row, .origin = ORIGIN_AMD_VARIABLE};

        text_copy(choice.name, sizeof choice.name, text_of(row->names));
        choice.ignored = !row->member.size && text_is(text_of(value), "mutex"); /* the default */
        if (text_of(value).length > 0 && !choices_add(settings, choice, value, &alone, err))
            return false;
    }
    return true;
}

bool settings_read(struct settings *settings, char *const *argv, char *const *env,
                   struct error *err)
{
    const struct choice given = {.origin = ORIGIN_COMMAND_LINE};
    struct settings alone = {0};
    unsigned bypass = 0;

    /* --help, --version and a bypass need nothing but the command line to be right. */
    *settings = (struct settings){.argv = argv};
    if (!choices_read(settings, argv, given, settings, err))
        return false;
    if (settings->action >= ACTION_HELP)
        return true;
    if (!env_read_number(env, "GPURUN_BYPASS", 0, UINT_MAX, &bypass, err))
        return false;
    settings->bypass = bypass && settings->action == ACTION_LAUNCH;
    if (settings->bypass)
        return true;
    const char *host = settings->machine_file ? "" : NULL; /* a description has no name */

    choices_truncate(settings, 0);
    return site_file_read(settings, env, host, err) && read_variables(settings, env, err) &&
           choices_read(settings, argv, given, &alone, err) && choices_combine(settings, err);
}

bool settings_add(struct settings *settings, const char *options, struct error *err)
{
    struct settings added = *settings;
    size_t before = settings->choice_count;

    if (!read_text(settings, options, ORIGIN_COMMAND_LINE, &added, err) ||
        !settings_check_action(&added, err) ||
        (added.lease_slots && !fail(err, "--lease works only with the command gpurun"))) {
        choices_truncate(settings, before);
        return false;
    }
    added.choices = settings->choices;
    added.choice_count = settings->choice_count;
    *settings = added;
    return true;
}

void settings_free(struct settings *settings)
{
    choices_truncate(settings, 0);
    free(settings->choices);
    settings->choices = NULL;
}
