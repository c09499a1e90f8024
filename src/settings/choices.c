/* The options that were given, from all origins, and how they add up. */
#include "settings/option.h"

#include "base/array.h"

#include <string.h>

enum { MAX_CHOICES = 128 }; /* in one line */

static bool is_count(const char *word)
{
    unsigned number;

    return text_to_unsigned(text_of(word), &number) || text_is(text_of(word), "all");
}

static bool refuse_unknown(struct text name, struct error *err)
{
    char nearest[OPTION_NAME_SIZE];

    if (text_matches(name, "-n -np -N --np --bind-to --map-by --cpu-bind --gpu-bind --ntasks"))
        return fail(err, "%.*s is an option of the launcher, and goes before gpurun",
                    TEXT_ARGS(name));
    if (*option_nearest(name, nearest))
        return fail(err, "there is no option %.*s; did you mean %s?", TEXT_QUOTE(name), nearest);
    return fail(err, "there is no option %.*s; gpurun --help-all lists them", TEXT_QUOTE(name));
}

bool choices_add(struct settings *settings, struct choice choice, const char *value,
                 struct settings *alone, struct error *err)
{
    struct choice *added = ARRAY_APPEND(settings->choices, settings->choice_count, err);

    if (!added)
        return false;
    *added = choice;
    added->value = value ? strdup(value) : NULL;
    added->targets = choice.targets ? strdup(choice.targets) : NULL;
    if ((value && !added->value) || (choice.targets && !added->targets))
        return fail_memory(err);
    return option_apply(alone, added, err);
}

void choices_truncate(struct settings *settings, size_t count)
{
    for (; settings->choice_count > count; settings->choice_count--) {
        free(settings->choices[settings->choice_count - 1].value);
        free(settings->choices[settings->choice_count - 1].targets);
    }
}

/* Reads the option at **words, with its value, and moves past them. */
static bool read_option(char *const **words, struct choice *choice, const char **value,
                        struct error *err)
{
    struct text rest = text_of(*(*words)++), name;

    text_split(&rest, '=', &name);
    *value = rest.start;
    if (!option_find(choice, name))
        return refuse_unknown(name, err);

    const char *spelling = choice->opposite ? NULL : choice->row->value, *next = **words;
    if (!spelling && *value)
        return fail(err, "%s takes no value, but was given '%.*s'", choice->name, TEXT_QUOTE(rest));
    if (!spelling || *value || (*spelling == '[' && !is_count(next)))
        return true;
    if (spelling[1] == '=')
        return fail(err, "%s takes its number after an equals sign: %s=%s", choice->name,
                    choice->name, next);
    if (!next || (*next == '-' && strcmp(spelling, "OPTIONS") != 0 &&
                  option_find(&(struct choice){.origin = choice->origin}, text_of(next))))
        return fail(err, "%s needs a value: %s %s", choice->name, choice->name, spelling);
    *value = *(*words)++;
    return true;
}

bool choices_read(struct settings *settings, char *const *words, struct choice blank,
                  struct settings *alone, struct error *err)
{
    bool local = false;

    for (unsigned count = 0; *words && **words == '-'; count++) {
        struct choice choice = blank;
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
        if (!(local && strcmp(choice.name, "-m") == 0) &&
            !choices_add(settings, choice, value, alone, err))
            return false;
    }
    alone->argv = words;
    return true;
}

bool choices_read_defaults(struct settings *settings, char *const *words, struct choice blank,
                           struct settings *alone, struct error *err)
{
    char nearest[OPTION_NAME_SIZE];

    if (!choices_read(settings, words, blank, alone, err) || !settings_check(alone, err))
        return false;
    if (*alone->argv && *option_nearest(text_of(*alone->argv), nearest))
        return fail(err, "'%.100s' is not an option; did you mean %s?", *alone->argv, nearest);
    if (*alone->argv)
        return fail(err, "'%.100s' is not an option", *alone->argv);
    return alone->action == ACTION_LAUNCH ||
           fail(err, "an option that runs no program works only on gpurun's command line");
}

/* The settings that the choices from `first` on would give. */
static bool add_up(const struct settings *settings, size_t first, struct settings *sum,
                   struct error *err)
{
    *sum = (struct settings){.argv = settings->argv,
                             .choices = settings->choices,
                             .choice_count = settings->choice_count,
                             .site_file = settings->site_file,
                             .has_site_file = settings->has_site_file};
    for (size_t i = first; i < sum->choice_count; i++)
        if (choice_counts(&sum->choices[i]) && !option_apply(sum, &sum->choices[i], err))
            return false;
    if (sum->smi_named && sum->action == ACTION_LAUNCH && !*sum->argv)
        sum->action = ACTION_TOPO;
    return settings_check_action(sum, err) && settings_check(sum, err);
}

bool choices_combine(struct settings *settings, struct error *err)
{
    struct choice *choices = settings->choices;
    struct settings trial;
    struct error cause;

    for (size_t i = 0; i < settings->choice_count; i++)
        choices[i].gave_way = false;
    if (add_up(settings, 0, settings, &cause))
        return true;
    for (size_t i = settings->choice_count; i-- > 0;)
        choices[i].gave_way = choices[i].origin < ORIGIN_AMD_VARIABLE && !choices[i].ignored &&
                              !add_up(settings, i, &trial, &cause);
    return add_up(settings, 0, settings, err);
}
