#include "options.h"

#include "base/env.h"
#include "option_table.h"

#include <string.h>

enum { MAX_CHOICES = 128 };

struct choices {
    struct choice items[MAX_CHOICES];
    size_t count;
};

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

/* Reads the option at **words, with its value, and moves past them. */
static bool read_choice(char *const **words, struct choice *choice, struct error *err)
{
    struct text rest = text_of(*(*words)++), name;

    text_split(&rest, '=', &name);
    *choice = (struct choice){.row = option_find(name), .value = rest.start};
    if (!choice->row)
        return refuse_unknown(name, err);
    text_copy(choice->name, sizeof choice->name, name);

    const char *spelling = choice->row->value, *next = **words;
    if (!spelling && choice->value)
        return fail(err, "%s takes no value, but was given '%.*s'", choice->name, TEXT_QUOTE(rest));
    if (!spelling || choice->value || (*spelling == '[' && !is_count(next)))
        return true;
    if (spelling[1] == '=')
        return fail(err, "%s takes its number after an equals sign: %s=%s", choice->name,
                    choice->name, next);
    if (!next || option_find(text_of(next)))
        return fail(err, "%s needs a value: %s %s", choice->name, choice->name, spelling);
    choice->value = *(*words)++;
    return true;
}

/* Options end at "--" or at the program's name, where *words is left. */
static bool read_choices(char *const **words, struct choices *choices, struct error *err)
{
    for (choices->count = 0; **words && (**words)[0] == '-'; choices->count++) {
        if (strcmp(**words, "--") == 0) {
            return *++*words || fail(err, "no program follows --");
        }
        if (choices->count == MAX_CHOICES)
            return fail(err, "there are more than %d options", MAX_CHOICES);
        if (!read_choice(words, &choices->items[choices->count], err))
            return false;
    }
    return true;
}

static bool apply_choices(struct options *options, const struct choices *choices, struct error *err)
{
    bool local = false;

    for (const struct choice *choice = choices->items; choice < choices->items + choices->count;
         choice++) {
        /* As in AMD's script, -l beats -m in either order. */
        local |= strcmp(choice->name, "-l") == 0;
        if (!(local && strcmp(choice->name, "-m") == 0) && !choice->row->set(options, *choice, err))
            return false;
    }
    return true;
}

static bool check_together(const struct options *options, struct error *err)
{
    const enum action action = options->action;
    bool looks = action == ACTION_PLAN || action == ACTION_TOPO;

    if (action >= ACTION_HELP)
        return true;
    if (options->format == FORMAT_JSON && !looks)
        return fail(err, "--json needs --plan N or --topo");
    if (options->format == FORMAT_SVG && action != ACTION_PLAN)
        return fail(err, "--svg needs --plan N");
    if (options->machine_file && !looks)
        return fail(err, "--machine needs --plan N or --topo: a program runs on this node");
    if (action == ACTION_PLAN && (options->override.has_rank || options->override.ranks))
        return fail(err, "--plan N shows all N ranks, and cannot go with --rank or --ranks");
    if (action == ACTION_SAVE && *options->argv)
        return fail(err, "--save runs no program, but was given '%.100s'", *options->argv);
    return request_check(&options->request, err);
}

static bool read_amd_variables(struct options *options, char *const *env, struct error *err)
{
    static const char policy_var[] = "GPURUN_MASK_POLICY";
    struct text policy = env_text(env, policy_var);
    unsigned verbosity = 0;

    if (!env_read_number(env, "GPURUN_VERBOSE", 0, 3, &verbosity, err) ||
        !env_read_number(env, "GPURUN_DEVICE_BIAS", 0, UINT_MAX, &options->request.device_bias,
                         err))
        return false;
    options->request.biased = env_find(env, "GPURUN_DEVICE_BIAS");
    if (env_find(env, "GPURUN_VERBOSE"))
        options->verbosity = (enum verbosity)MIN(verbosity, VERBOSITY_REASONS);
    if (env_find(env, "GPURUN_VISIBLE_DEVICE_TYPES"))
        options->request.device_types = env_get(env, "GPURUN_VISIBLE_DEVICE_TYPES");
    if (text_matches(policy, "nomask preset")) {
        const struct choice nomask = {.row = option_find(text_of("-nomask"))};

        return nomask.row->set(options, nomask, err);
    }
    return policy.length == 0 || text_is(policy, "mutex") ||
           fail(err, "%s is '%.*s', but must be one of mutex|nomask|preset", policy_var,
                TEXT_QUOTE(policy));
}

static bool read_defaults(struct options *options, char *const *env, struct choices *defaults,
                          struct error *err)
{
    const char *text = env_get(env, "GPURUN_OPTIONS");
    char *words[2 * MAX_CHOICES + 3] = {0}, *state;
    char *const *rest = words;
    struct options alone = *options;
    struct error cause;

    defaults->count = 0;
    if (!text)
        return true;
    if (!(options->defaults = strdup(text)))
        return fail_memory(err);
    for (size_t i = 0; i + 1 < LENGTH(words) && (i == 0 || words[i - 1]); i++)
        words[i] = strtok_r(i ? NULL : options->defaults, " \t\r\n", &state);
    if (!read_choices(&rest, defaults, &cause) || !apply_choices(&alone, defaults, &cause) ||
        !request_check(&alone.request, &cause))
        return fail(err, "in GPURUN_OPTIONS: %.400s", cause.text);
    if (*rest)
        return fail(err, "in GPURUN_OPTIONS: '%.100s' is not an option", *rest);
    return alone.action == ACTION_LAUNCH ||
           fail(err, "in GPURUN_OPTIONS: an option that runs no program would stop every launch");
}

static bool combine(struct options *options, const struct choices *defaults, char *const *env,
                    const struct choices *given, struct error *err)
{
    if (!apply_choices(options, defaults, err) || !read_amd_variables(options, env, err) ||
        !apply_choices(options, given, err))
        return false;
    if (options->smi_named && options->action == ACTION_LAUNCH && !*options->argv)
        options->action = ACTION_TOPO;
    return check_together(options, err);
}

/* The command line wins, so a default that cannot go with it is dropped. */
static void drop_contradicted(const struct options *blank, struct choices *defaults,
                              char *const *env, const struct choices *given)
{
    const size_t count = defaults->count;
    struct error ignored;

    defaults->count = 0;
    for (size_t i = 0; i < count; i++) {
        struct options trial = *blank;

        defaults->items[defaults->count++] = defaults->items[i];
        defaults->count -= !combine(&trial, defaults, env, given, &ignored);
    }
}

bool options_read(struct options *options, char *const *argv, char *const *env, struct error *err)
{
    struct choices given, defaults;
    unsigned bypass = 0;

    *options = (struct options){.argv = argv};
    if (!read_choices(&options->argv, &given, err) || !apply_choices(options, &given, err))
        return false;
    /* Neither needs anything else to be right. */
    if (options->action >= ACTION_HELP)
        return true;
    if (!env_read_number(env, "GPURUN_BYPASS", 0, UINT_MAX, &bypass, err))
        return false;
    options->bypass = bypass && options->action == ACTION_LAUNCH;
    if (options->bypass)
        return true;

    *options = (struct options){.argv = options->argv};
    if (!read_defaults(options, env, &defaults, err))
        return false;
    drop_contradicted(options, &defaults, env, &given);
    return combine(options, &defaults, env, &given, err);
}

void options_free(struct options *options)
{
    free(options->defaults);
}
