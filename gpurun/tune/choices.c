/* Which choices can matter to a launch line on this node. */
#include "tune/tune.h"

#include "command.h"
#include "job/job.h"
#include "settings/option.h"
#include "tune/launch_line.h"

#include <string.h>

enum { MOST_RANKS_PER_GPU = 32 };

/* The part of the node that ranks launched from here would have. */
struct node {
    unsigned gpus, cores, numas;
    bool has_smt;
    bool has_daemon;  /* their vendor has one */
    bool takes_turns; /* its GPUs run one process at a time, until a daemon is started */
    bool is_masked;   /* they are divided by default */
};

struct chooser {
    struct space *space;
    char *const *line;
    const struct machine *machine; /* for the site's file */
    uint64_t default_hash;
};

static void node_describe(struct node *node, const struct job *job)
{
    const struct core_pool *cores = &job->problem.cores;
    const bool has_gpus = job->gpus_per_rank > 0;
    struct idset numas = {0};

    for (unsigned i = 0; i < cores->count; i++)
        idset_add(&numas, cores->topology->cores[cores->cores[i]].numa);
    *node = (struct node){
        .gpus = has_gpus ? job->pool.gpus.count / job->gpus_per_rank : 0,
        .cores = cores->count,
        .numas = idset_count(&numas),
        .has_smt = cores->most_threads > 1,
        .has_daemon = has_gpus && vendors[job->pool.vendor]->daemon,
        .takes_turns = job->pool.takes_turns,
        .is_masked = has_gpus && job->facts->machine->gpus[*job->pool.gpus.at].grain > 0,
    };
}

/* Only what shapes the pools. */
static struct settings settings_for_plan(const struct settings *settings, unsigned ranks)
{
    static char *const no_program[] = {NULL};

    return (struct settings){.action = ACTION_PLAN,
                             .plan_ranks = ranks,
                             .argv = no_program,
                             .cpus = settings->cpus,
                             .excluded_cpus = settings->excluded_cpus,
                             .reserved_cores = settings->reserved_cores,
                             .gpus_per_rank = settings->gpus_per_rank,
                             .device_types = settings->device_types};
}

static bool node_read(struct node *node, const struct settings *settings, struct error *err)
{
    struct settings one_rank = settings_for_plan(settings, 1);
    AUTO(facts) facts = {0};
    AUTO(job) job = {0};

    /* Else a lone process would keep a whole list as its one set. */
    one_rank.gpus_per_rank = MAX(one_rank.gpus_per_rank, 1);
    if (!facts_read(&facts, &one_rank, NULL, err) || !job_plan(&job, &facts, err))
        return false;
    node_describe(node, &job);
    return true;
}

/* The most ranks that one GPU has in a launch of that many, and at least 1; 0 if the settings allow
 * no such launch. */
static unsigned node_count_sharers(const struct settings *settings, unsigned ranks)
{
    struct settings planned = settings_for_plan(settings, ranks);
    AUTO(facts) facts = {0};
    AUTO(job) job = {0};
    struct error ignored;
    unsigned most = 1;

    planned.gpu_map = settings->gpu_map;
    planned.cores = settings->cores;
    /* Some node of the job may have only ranks with GPUs. */
    if (!settings->gpu_ranks.job_wide)
        planned.gpu_ranks = settings->gpu_ranks;
    if (!facts_read(&facts, &planned, NULL, &ignored) || !job_plan(&job, &facts, &ignored))
        return 0;
    for (unsigned need = 0; need < job.problem.need_count; need++)
        if (job.plan.ranks[need].gpu_set != NO_GPUS)
            most = MAX(most, job.plan.ranks[need].sharers);
    return most;
}

/* The settings that the line's gpurun has with these options. They point into *words. */
static bool read_settings(const struct chooser *chooser, const char *options,
                          struct word_list *words, struct settings *settings, struct error *err)
{
    static char gpurun[] = "gpurun", program[] = "program";
    char *const *line =
        launch_line_after_gpurun(chooser->line) ? chooser->line : (char *[]){gpurun, program, NULL};

    if (!launch_line_fill(words, line, 1, options))
        return fail_memory(err);
    return settings_read(settings, launch_line_after_gpurun(words->at), environ, err) &&
           settings_match_gpus(settings, chooser->machine, err);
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

/* False if the line says --no-mps. */
static bool can_start_daemon(const struct chooser *chooser)
{
    AUTO(word_list) words = {0};
    AUTO(settings) settings = {0};
    struct error ignored;

    return read_settings(chooser, "--mps", &words, &settings, &ignored) &&
           settings.daemon == DAEMON_WANTED;
}

/* From no limit on a rank's part of the GPU down to its own share. */
static void offer_sharing(const struct chooser *chooser, const struct node *node,
                          const struct settings *settings)
{
    static const struct {
        const char *options, *with_daemon;
        unsigned overlap, least_sharers;
    } caps[] = {
        {"--overlap all", "--mps --overlap all", OVERLAP_ALL, 2},
        {"--overlap 4", "--mps --overlap 4", 4, 5},
        {"--overlap 2", "--mps --overlap 2", 2, 3},
        {"--overlap 1", "--mps --overlap 1", 1, 2},
    };
    const bool adds_daemon = node->takes_turns && settings->daemon != DAEMON_WANTED;
    const unsigned in_force = settings->overlap                          ? settings->overlap
                              : node->is_masked || settings->share_count ? 1
                                                                         : OVERLAP_ALL;

    if (adds_daemon ? !can_start_daemon(chooser) : !node->is_masked && !node->has_daemon)
        return;
    struct axis *axis = space_add_axis(chooser->space);
    unsigned uncapped = 0;

    if (adds_daemon)
        offer(chooser, axis, (struct level){"--mps", .least_sharers = 2});
    /* More ranks gain little while they take turns. */
    axis->start = adds_daemon && launch_line_varies_ranks(chooser->line);
    for (size_t i = 0; i < LENGTH(caps); i++) {
        if (caps[i].overlap != in_force)
            offer(chooser, axis,
                  (struct level){adds_daemon ? caps[i].with_daemon : caps[i].options,
                                 .least_sharers = caps[i].least_sharers, .fallback = uncapped});
        if (caps[i].overlap == OVERLAP_ALL)
            uncapped = axis->count - 1;
    }
    if (node->takes_turns && !adds_daemon)
        offer(chooser, axis, (struct level){"--no-mps", .least_sharers = 2});
}

/* The fewest ranks of which so many use GPUs; just so many if --gpu-ranks names fewer. */
static unsigned count_ranks(const struct rank_set *gpu_ranks, unsigned users)
{
    for (unsigned rank = 0, found = 0; !gpu_ranks->job_wide && rank < MAX_RANKS; rank++)
        if (rank_set_has(gpu_ranks, rank) && ++found == users)
            return rank + 1;
    return users;
}

static struct level plan_level(const struct settings *settings, unsigned users)
{
    const unsigned ranks = count_ranks(&settings->gpu_ranks, users);

    return (struct level){"", .ranks = ranks, .sharers = node_count_sharers(settings, ranks)};
}

/* 1, 2, 4 and so on for each GPU, up to one for each core, or as many as --cores leaves room for.
 */
static void offer_ranks(struct space *space, const struct node *node,
                        const struct settings *settings)
{
    const unsigned gpus = MAX(node->gpus, 1);
    unsigned most = MIN(MAX(node->cores / gpus, 1), MOST_RANKS_PER_GPU);
    struct axis *axis = space_add_axis(space);

    for (; most > 1; most--) {
        const struct level level = plan_level(settings, most * gpus);

        if (level.sharers > 0 && level.ranks <= node->cores)
            break;
    }
    axis->levels[0] = plan_level(settings, gpus);
    for (unsigned per_gpu = 2; per_gpu < 2 * most; per_gpu *= 2) {
        const struct level level = plan_level(settings, MIN(per_gpu, most) * gpus);

        if (level.ranks > axis->levels[axis->count - 1].ranks)
            axis_add(axis, level);
    }
    /* With one, the ways to share a GPU could not be told apart. */
    axis->start = axis->count > 1;
}

/* A list with an item for each rank tells how many a node has. 0 if there is none. */
static unsigned count_listed_ranks(const struct settings *settings)
{
    return MAX(settings->gpu_map.length, settings->cores.for_all ? 0 : settings->cores.length);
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
    AUTO(machine) machine = {0};
    struct chooser chooser = {space, line, &machine, 0};
    AUTO(word_list) words = {0};
    AUTO(settings) settings = {0};
    struct error cause;
    struct node node;

    if (!launch_line_check(line, err) || !machine_read(&machine, environ, err))
        return false;
    if (!read_settings(&chooser, "", &words, &settings, &cause))
        return fail(err, "in the launch line: %.400s", cause.text);
    if (settings.bypass)
        return fail(err, "--tune cannot go with GPURUN_BYPASS, under which no option acts");
    if (settings.action != ACTION_LAUNCH || !*settings.argv)
        return fail(err, "--tune needs a launch line whose gpurun runs a program");
    if (!hash_settings(&chooser, "", &chooser.default_hash, err) ||
        !node_read(&node, &settings, err))
        return false;
    const unsigned listed = count_listed_ranks(&settings);
    const unsigned ranks = listed ? listed : MIN(launch_line_most_ranks(line), MAX_RANKS);

    if (listed && launch_line_varies_ranks(line))
        return fail(err, "%s lists %u rank%s, so their number cannot vary: write %u for {ranks}",
                    settings.gpu_map.length ? "--gpu-map" : "--cores", listed, plural(listed),
                    listed);
    /* Others' processes share the GPU of a lease. */
    if (ranks > 0 && !settings.lease_slots)
        space->sharers = node_count_sharers(&settings, ranks);
    if (try_count > 0 && !offer_tries(&chooser, tries, try_count, err))
        return false;
    if (try_count == 0)
        offer_sharing(&chooser, &node, &settings);
    if (launch_line_varies_ranks(line))
        offer_ranks(space, &node, &settings);
    if (try_count == 0)
        offer_cpus_and_memory(&chooser, &node);
    return space_size(space) > 1 ||
           fail(err, "--tune finds nothing to choose here: write {ranks} in the launch line, or "
                     "name options with --try");
}
