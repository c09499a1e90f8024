#include "settings/option.h"

#include "base/env.h"

#include <string.h>

enum { MAX_CHOICES = 128 }; /* from one origin */

static bool is_count(const char *word)
{
    unsigned number;

    return text_to_unsigned(text_of(word), &number) || text_is(text_of(word), "all");
}

static bool refuse_unknown(struct text name, struct error *err)
{
    struct text nearest = option_nearest(name);

    if (text_matches(name, "-n -np -N --np --bind-to --map-by --cpu-bind --gpu-bind --ntasks"))
        return fail(err, "%.*s is an option of the launcher, and goes before gpurun",
                    TEXT_ARGS(name));
    if (nearest.length > 0)
        return fail(err, "there is no option %.*s; did you mean %.*s?", TEXT_QUOTE(name),
                    TEXT_ARGS(nearest));
    return fail(err, "there is no option %.*s; gpurun --help lists them", TEXT_QUOTE(name));
}

/* Adds the choice, with a copy of its value, and tries it on *alone, which holds those of its
 * origin. */
static bool add_choice(struct settings *settings, struct choice choice, const char *value,
                       struct settings *alone, struct error *err)
{
    struct choice *all = reallocarray(settings->choices, settings->choice_count + 1, sizeof *all);

    if (all)
        settings->choices = all;
    if (!all || (value && !(choice.value = strdup(value))))
        return fail_memory(err);
    all[settings->choice_count++] = choice;
    return choice.dropped || option_apply(alone, &choice, err);
}

/* Reads the option at **words, with its value, and moves past them. */
static bool read_option(char *const **words, struct choice *choice, const char **value,
                        struct error *err)
{
    struct text rest = text_of(*(*words)++), name;

    text_split(&rest, '=', &name);
    *value = rest.start;
    if (!(choice->row = option_find(name)))
        return refuse_unknown(name, err);
    text_copy(choice->name, sizeof choice->name, name);

    const char *spelling = choice->row->value, *next = **words;
    if (!spelling && *value)
        return fail(err, "%s takes no value, but was given '%.*s'", choice->name, TEXT_QUOTE(rest));
    if (!spelling || *value || (*spelling == '[' && !is_count(next)))
        return true;
    if (spelling[1] == '=')
        return fail(err, "%s takes its number after an equals sign: %s=%s", choice->name,
                    choice->name, next);
    if (!next || option_find(text_of(next)))
        return fail(err, "%s needs a value: %s %s", choice->name, choice->name, spelling);
    *value = *(*words)++;
    return true;
}

/* Options end at "--" or at the program's name, where alone->argv is left. */
static bool read_words(struct settings *settings, char *const *words, enum origin origin,
                       struct settings *alone, struct error *err)
{
    bool local = false;

    for (unsigned count = 0; *words && **words == '-'; count++) {
        struct choice choice = {.origin = origin};
        const char *value;

        if (strcmp(*words, "--") == 0) {
            alone->argv = words + 1;
            return words[1] || fail(err, "no program follows --");
        }
        if (count == MAX_CHOICES)
            return fail(err, "there are more than %d options", MAX_CHOICES);
        if (!read_option(&words, &choice, &value, err))
            return false;
        /* As in AMD's script, -l beats -m in either order. */
        local |= strcmp(choice.name, "-l") == 0;
        choice.dropped = local && strcmp(choice.name, "-m") == 0;
        if (!add_choice(settings, choice, value, alone, err))
            return false;
    }
    alone->argv = words;
    return true;
}

static bool read_text(struct settings *settings, const char *text, enum origin origin,
                      struct settings *alone, struct error *err)
{
    AUTO_FREE char *copy = strdup(text);
    AUTO_FREE char **words = calloc(strlen(text) / 2 + 2, sizeof *words);
    char *const *argv = alone->argv;
    char *state;

    if (!copy || !words)
        return fail_memory(err);
    for (size_t i = 0; i == 0 || words[i - 1]; i++)
        words[i] = strtok_r(i ? NULL : copy, " \t\r\n", &state);
    bool read = read_words(settings, words, origin, alone, err) &&
                (!*alone->argv || fail(err, "'%.100s' is not an option", *alone->argv));

    alone->argv = argv;
    return read;
}

static bool read_variables(struct settings *settings, char *const *env, struct error *err)
{
    const char *options = env_get(env, "GPURUN_OPTIONS");
    struct settings alone = {0};
    struct error cause;

    if (options && !(read_text(settings, options, ORIGIN_OPTIONS_VARIABLE, &alone, &cause) &&
                     settings_check(&alone, &cause)))
        return fail(err, "in GPURUN_OPTIONS: %.400s", cause.text);
    if (alone.action != ACTION_LAUNCH)
        return fail(err,
                    "in GPURUN_OPTIONS: an option that runs no program would stop every launch");
    for (const struct option_row *row = variable_rows; row->names; row++) {
        const char *value = env_get(env, row->names);
        struct choice choice = {.row = row, .origin = ORIGIN_AMD_VARIABLE};

        text_copy(choice.name, sizeof choice.name, text_of(row->names));
        choice.dropped = row->value && text_is(text_of(value), "mutex"); /* the default */
        if (text_of(value).length > 0 && !add_choice(settings, choice, value, &alone, err))
            return false;
    }
    return true;
}

/* Makes the settings anew from their choices. */
static bool combine(struct settings *settings, struct error *err)
{
    *settings = (struct settings){.argv = settings->argv,
                                  .choices = settings->choices,
                                  .choice_count = settings->choice_count};
    for (size_t i = 0; i < settings->choice_count; i++)
        if (!settings->choices[i].dropped && !option_apply(settings, &settings->choices[i], err))
            return false;
    if (settings->smi_named && settings->action == ACTION_LAUNCH && !*settings->argv)
        settings->action = ACTION_TOPO;
    return settings_check_action(settings, err) && settings_check(settings, err);
}

/* A default gives way to any later choice that it cannot go with. */
static bool combine_without_contradicted(struct settings *settings, struct error *err)
{
    struct choice *first = settings->choices;
    size_t count = settings->choice_count;

    for (size_t i = count; i-- > 0;) {
        struct settings later = {
            .argv = settings->argv, .choices = first + i, .choice_count = count - i};

        first[i].dropped |= first[i].origin < ORIGIN_AMD_VARIABLE && !combine(&later, err);
    }
    *err->text = '\0';
    return combine(settings, err);
}

bool settings_read(struct settings *settings, char *const *argv, char *const *env,
                   struct error *err)
{
    struct settings alone = {0};
    unsigned bypass = 0;

    /* --help, --version and a bypass need nothing but the command line to be right. */
    *settings = (struct settings){.argv = argv};
    if (!read_words(settings, argv, ORIGIN_COMMAND_LINE, settings, err))
        return false;
    if (settings->action >= ACTION_HELP)
        return true;
    if (!env_read_number(env, "GPURUN_BYPASS", 0, UINT_MAX, &bypass, err))
        return false;
    settings->bypass = bypass && settings->action == ACTION_LAUNCH;
    if (settings->bypass)
        return true;
    settings_free(settings);
    return read_variables(settings, env, err) &&
           read_words(settings, argv, ORIGIN_COMMAND_LINE, &alone, err) &&
           (combine(settings, err) || combine_without_contradicted(settings, err));
}

bool settings_add(struct settings *settings, const char *options, struct error *err)
{
    struct settings added = *settings;
    size_t before = settings->choice_count;

    if (!read_text(settings, options, ORIGIN_COMMAND_LINE, &added, err))
        goto undo;
    if (added.action != ACTION_LAUNCH || added.lease_slots) {
        error_set(err, "'%.100s' holds %s, which only the command takes", options,
                  added.lease_slots ? "--lease" : "an option that runs no program");
        goto undo;
    }
    if (!settings_check_action(&added, err))
        goto undo;
    added.choices = settings->choices;
    added.choice_count = settings->choice_count;
    *settings = added;
    return true;
undo:
    while (settings->choice_count > before)
        free(settings->choices[--settings->choice_count].value);
    return false;
}

void settings_free(struct settings *settings)
{
    while (settings->choice_count > 0)
        free(settings->choices[--settings->choice_count].value);
    free(settings->choices);
    settings->choices = NULL;
}
