#include "tune/choices.h"

#include "command.h"
#include "settings/option.h"
#include "tune/launch_line.h"
#include "tune/node.h"

#include <string.h>

enum { MOST_RANKS_PER_GPU = 32 };

struct chooser {
    struct space *space;
    char *const *line;
    uint64_t default_hash;
};

/* The settings that the line's gpurun has with these options. They point into *words. */
static bool read_settings(const struct chooser *chooser, const char *options,
                          struct word_list *words, struct settings *settings, struct error *err)
{
    static char gpurun[] = "gpurun", program[] = "program";
    char *const *line =
        launch_line_after_gpurun(chooser->line) ? chooser->line : (char *[]){gpurun, program, NULL};

    if (!launch_line_fill(words, line, 1, options))
        return fail_memory(err);
    return settings_read(settings, launch_line_after_gpurun(words->at), environ, err);
}

/* Equal hashes mean equal settings. */
static bool hash_settings(const struct chooser *chooser, const char *options, uint64_t *hash,
                          struct error *err)
{
    AUTO(word_list) words = {0};
    AUTO(settings) settings = {0};

    if (!read_settings(chooser, options, &words, &settings, err))
        return false;
    *hash = HASH_START;
    for (const struct option_row *row = option_rows; row->names; row++) {
        struct strbuf value = STRBUF(OPTIONS_SIZE);

        if (option_is_setting(row))
            option_print(&settings, row, &value);
        *hash = hash_string(*hash, value.text);
    }
    return true;
}

/* Leaves out a level that the line's own options rule out or override, or that is in force
 * already. */
static void offer(const struct chooser *chooser, struct axis *axis, struct level level)
{
    uint64_t hash, other;
    struct error ignored;

    if (!hash_settings(chooser, level.options, &hash, &ignored))
        return;
    for (unsigned i = 0; i < axis->count; i++)
        if (hash_settings(chooser, axis->levels[i].options, &other, &ignored) && hash == other)
            return;
    axis_add(axis, level);
}

static void offer_axis(const struct chooser *chooser, const char *const *options)
{
    struct axis *axis = space_add_axis(chooser->space);

    for (; *options; options++)
        offer(chooser, axis, (struct level){.options = *options});
}

/* From no limit on a rank's part of the GPU down to its own share. */
static void offer_sharing(const struct chooser *chooser, const struct node *node)
{
    static const struct {
        const char *options, *with_daemon;
        unsigned least_sharers;
    } caps[] = {
        {"--overlap 4", "--mps --overlap 4", 5},
        {"--overlap 2", "--mps --overlap 2", 3},
        {"--overlap 1", "--mps --overlap 1", 2},
    };
    struct axis *axis = space_add_axis(chooser->space);

    if (node->takes_turns || node->is_masked)
        offer(chooser, axis,
              (struct level){node->takes_turns ? "--mps" : "--overlap all", .least_sharers = 2});
    const unsigned uncapped = axis->count - 1;

    /* More ranks gain little while they take turns. */
    axis->start = node->takes_turns && uncapped && launch_line_varies_ranks(chooser->line);
    /* Where masks are the default, so is the last. */
    for (size_t i = 0; i < LENGTH(caps) - node->is_masked; i++)
        offer(chooser, axis,
              (struct level){node->takes_turns ? caps[i].with_daemon : caps[i].options,
                             .least_sharers = caps[i].least_sharers, .fallback = uncapped});
}

/* 1, 2, 4 and so on for each GPU, up to one for each core. */
static void offer_ranks(struct space *space, const struct node *node)
{
    const unsigned most = MIN(MAX(node->cores / space->gpus, 1), MOST_RANKS_PER_GPU);
    struct axis *axis = space_add_axis(space);

    axis->levels[0].ranks = space->gpus;
    for (unsigned per_gpu = 2; per_gpu < 2 * most; per_gpu *= 2)
        axis_add(axis, (struct level){"", .ranks = MIN(per_gpu, most) * space->gpus});
    /* With one, the ways to share a GPU could not be told apart. */
    axis->start = axis->count > 1;
}

/* An opposite is left out unless a site's default makes it a change. */
static void offer_cpus_and_memory(const struct chooser *chooser, const struct node *node)
{
    if (node->has_smt)
        offer_axis(chooser, (const char *[]){"--no-smt", "--smt", NULL});
    if (node->cores > 1)
        offer_axis(chooser, (const char *[]){"--bind all", "--bind near", NULL});
    if (node->numas > 1)
        offer_axis(chooser, (const char *[]){"-m", "-l", "--no-mem-bind", NULL});
}

static bool offer_tries(const struct chooser *chooser, const char *const *tries, unsigned count,
                        struct error *err)
{
    struct axis *axis = space_add_axis(chooser->space);

    for (unsigned i = 0; i < count; i++) {
        AUTO(settings) alone = {0};
        struct error cause;
        uint64_t hash;

        if (!settings_add(&alone, tries[i], &cause) ||
            !hash_settings(chooser, tries[i], &hash, &cause))
            return fail(err, "in --try '%.100s': %.380s", tries[i], cause.text);
        if (*tries[i] && hash == chooser->default_hash)
            report("--try '%s' is left out: with it, the line's gpurun has the same settings",
                   tries[i]);
        offer(chooser, axis, (struct level){.options = tries[i]});
    }
    return true;
}

bool choices_find(struct space *space, char *const *line, const char *const *tries,
                  unsigned try_count, struct error *err)
{
    struct chooser chooser = {space, line, 0};
    AUTO(word_list) words = {0};
    AUTO(settings) settings = {0};
    struct error cause;
    struct node node;

    if (!read_settings(&chooser, "", &words, &settings, &cause))
        return fail(err, "in the launch line: %.400s", cause.text);
    if (settings.bypass)
        return fail(err, "--tune cannot go with GPURUN_BYPASS, under which no option acts");
    if (settings.action != ACTION_LAUNCH || !*settings.argv)
        return fail(err, "--tune needs a launch line whose gpurun runs a program");
    if (!hash_settings(&chooser, "", &chooser.default_hash, err) ||
        !node_read(&node, &settings, err))
        return false;
    space->gpus = MAX(node.gpus, 1);
    space->most_ranks = launch_line_most_ranks(line);
    if (try_count > 0 && !offer_tries(&chooser, tries, try_count, err))
        return false;
    if (try_count == 0 && node.gpus > 0)
        offer_sharing(&chooser, &node);
    if (launch_line_varies_ranks(line))
        offer_ranks(space, &node);
    if (try_count == 0)
        offer_cpus_and_memory(&chooser, &node);
    return space_size(space) > 1 ||
           fail(err, "--tune finds nothing to choose here: write {ranks} in the launch line, or "
                     "name options with --try");
}
