/* How the parts of `mpirun A : B` differ. */
#include "launch/launcher.h"

#include "settings/option.h"

/* Each changes what a rank leaves to the others; the last least. */
static const char *const shared_options[] = {"--gpu-ranks", "--gpu-map",       "--gpus-per-rank",
                                             "--cpus",      "--reserve-cores", "--cores"};

/* A part with a mistake in its options says so itself. */
static void hash_options(char *const *words, uint64_t hashes[LENGTH(shared_options)])
{
    AUTO(settings) settings = {0};
    struct error ignored;

    choices_read(&settings, words, (struct choice){.origin = ORIGIN_COMMAND_LINE}, &settings,
                 &ignored);
    for (size_t i = 0; i < LENGTH(shared_options); i++) {
        struct choice choice = {.origin = ORIGIN_COMMAND_LINE};
        struct strbuf value = STRBUF(PIPE_BUF);

        option_find(&choice, text_of(shared_options[i]));
        option_print(&settings, choice.row, &value);
        hashes[i] = hash_string(HASH_START, value.text);
    }
}

static const char *find_differing_option(const struct part *parts, unsigned count)
{
    uint64_t hashes[2][LENGTH(shared_options)];
    unsigned seen = 0;

    for (const struct part *part = parts; part < parts + count; part++) {
        if (!part->options)
            continue;
        hash_options(part->options, hashes[seen++ > 0]);
        for (size_t i = 0; seen > 1 && i < LENGTH(shared_options); i++)
            if (hashes[0][i] != hashes[1][i])
                return shared_options[i];
    }
    return NULL;
}

/* Ranks are numbered part by part, so on the only node each is known by its number. */
static bool *list_runs_gpurun(const struct part *parts, unsigned count, unsigned node_ranks)
{
    uint64_t total = 0;

    for (const struct part *part = parts; part < parts + count; part++)
        total += part->ranks ? part->ranks : UINT_MAX;
    if (node_ranks == RANKS_UNKNOWN || total != node_ranks)
        return NULL;
    bool *runs = calloc(node_ranks, sizeof *runs), *next = runs;

    for (const struct part *part = parts; runs && part < parts + count; part++)
        for (unsigned rank = 0; rank < part->ranks; rank++)
            *next++ = part->options;
    return runs;
}

void parts_compare(const struct part *parts, unsigned count, struct launch *launch)
{
    for (const struct part *part = parts; part < parts + count; part++)
        launch->some_lack_gpurun |= !part->options;
    launch->differing_option = find_differing_option(parts, count);
    launch->runs_gpurun = list_runs_gpurun(parts, count, launch->ranks);
}
