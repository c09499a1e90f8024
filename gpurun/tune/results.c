#include "tune/results.h"

#include "view/json.h"

#include <string.h>

/* The trials that ran: the usable ones by their means, then the others. */
struct ranking {
    const struct trial **trials;
    unsigned count;
};

static void ranking_free(struct ranking *ranking)
{
    free((void *)ranking->trials);
}

static bool ranks_before(const struct trials *trials, const struct trial *a, const struct trial *b)
{
    return trial_is_usable(trials, a) &&
           (!trial_is_usable(trials, b) || trial_lead(trials, a, b) > 0);
}

static bool ranking_make(struct ranking *ranking, const struct trials *trials, struct error *err)
{
    ranking->trials = (const struct trial **)calloc(trials->count, sizeof(struct trial *));
    if (!ranking->trials)
        return fail_memory(err);
    for (const struct trial *trial = trials->items; trial < trials->items + trials->count;
         trial++) {
        if (trial->count == 0 && !*trial->fault)
            continue;
        unsigned at = ranking->count++;

        for (; at > 0 && ranks_before(trials, trial, ranking->trials[at - 1]); at--)
            ranking->trials[at] = ranking->trials[at - 1];
        ranking->trials[at] = trial;
    }
    return true;
}

/* How many times as good as the default. */
static double gain(const struct trials *trials, const struct trial *trial)
{
    double ratio = trial_mean(trial) / trial_mean(trials->items);

    return trials->lowest ? 1 / ratio : ratio;
}

void results_name_candidate(struct strbuf *name, const struct space *space,
                            struct candidate candidate)
{
    const unsigned ranks = space_ranks(space, candidate);
    char options[OPTIONS_SIZE];

    if (ranks > 0)
        strbuf_add(name, "", "%u rank%s", ranks, plural(ranks));
    if (*space_options(space, candidate, options) || ranks == 0)
        strbuf_add(name, ", ", "%s", *options ? options : "default");
}

static const char *name_trial(struct strbuf name, const struct search *search,
                              const struct trial *trial)
{
    results_name_candidate(&name, search->space, trial->candidate);
    return name.text;
}

#define NAME(search, trial) name_trial(STRBUF(OPTIONS_SIZE + 20), search, trial)

static const char *remark(const struct search *search, const struct trial *trial)
{
    const struct trials *trials = &search->trials;

    if (*trial->fault)
        return trial->fault;
    if (trial == search->best)
        return "chosen";
    double lead = trial_lead(trials, search->best, trial);

    if (lead <= -LEAST_GAIN)
        return "ahead, but not proved";
    return lead < LEAST_GAIN || trial_gap_is_close(trials, trial, search->best, lead, 2)
               ? "too close to tell"
               : "";
}

static void write_row(FILE *out, const struct search *search, const struct trial *trial, int width)
{
    struct strbuf row = STRBUF(1024);
    double least = trial->values[0], most = least;

    strbuf_add(&row, "", "%-*s  %4u", width, NAME(search, trial), trial->runs);
    for (unsigned i = 0; i < trial->count; i++)
        least = MIN(least, trial->values[i]), most = MAX(most, trial->values[i]);
    if (!trial_is_usable(&search->trials, trial))
        strbuf_add(&row, "  ", "%10s  %6s  %6s", "-", "-", "-");
    else if (trial->count == 1)
        strbuf_add(&row, "  ", "%10.5g  %6s  %5.2fx", least, "-", gain(&search->trials, trial));
    else
        strbuf_add(&row, "  ", "%10.5g  %5.1f%%  %5.2fx", trial_mean(trial),
                   100 * (most - least) / trial_mean(trial), gain(&search->trials, trial));
    if (*remark(search, trial))
        strbuf_add(&row, "  ", "%s", remark(search, trial));
    fprintf(out, "%s\n", row.text);
}

bool results_write_table(FILE *out, struct results results, struct error *err)
{
    const struct search *search = results.search;
    const struct trials *trials = &search->trials;
    AUTO(ranking) ranking = {0};
    int width = (int)strlen("Launch");

    if (!ranking_make(&ranking, trials, err))
        return false;
    for (unsigned i = 0; i < ranking.count; i++)
        width = MAX(width, (int)strlen(NAME(search, ranking.trials[i])));
    fprintf(out, "%-*s  Runs  %10s  Spread    Gain\n", width, "Launch",
            results.metric ? "Metric" : "Seconds");
    for (unsigned i = 0; i < ranking.count; i++)
        write_row(out, search, ranking.trials[i], width);
    fprintf(out, "\n%s %u run%s; their output is in %s.\n",
            search->stopped ? "Stopped early, after" : "Made", results.runs, plural(results.runs),
            results.directory);
    if (ranking.count > 0 && trial_is_usable(trials, *ranking.trials) &&
        trial_lead(trials, *ranking.trials, search->best) >= LEAST_GAIN)
        fputs("A lead is not proved: tune a longer run, or name the close launches with --try.\n",
              out);
    if (search->best != trials->items)
        fprintf(out, "This launch is %.2f times as good as the default:\n",
                gain(trials, search->best));
    else
        fputs("Nothing beat the default by more than the noise:\n", out);
    fprintf(out, "%s\n", results.command);
    return true;
}

static void write_candidate(FILE *out, const struct space *space, struct candidate candidate)
{
    char options[OPTIONS_SIZE];

    if (space_ranks(space, candidate) > 0)
        fprintf(out, "{\"ranks\": %u, \"options\": ", space_ranks(space, candidate));
    else
        fputs("{\"ranks\": null, \"options\": ", out);
    json_string(out, space_options(space, candidate, options));
}

static void write_trial(FILE *out, const struct search *search, const struct trial *trial)
{
    write_candidate(out, search->space, trial->candidate);
    fprintf(out, ", \"runs\": %u, \"values\": [", trial->runs);
    for (unsigned i = 0; i < trial->count; i++)
        fprintf(out, "%s%.12g", i ? ", " : "", trial->values[i]);
    if (trial_is_usable(&search->trials, trial))
        fprintf(out, "], \"mean\": %.12g, \"gain\": %.4g", trial_mean(trial),
                gain(&search->trials, trial));
    else
        fputs("], \"mean\": null, \"gain\": null", out);
    fputs(", \"fault\": ", out);
    json_string(out, *trial->fault ? trial->fault : NULL);
    fputc('}', out);
}

static void write_untried(FILE *out, const struct space *space, const struct ranking *ranking)
{
    const char *separator = "";

    for (struct candidate candidate = {0}; space_next(space, &candidate);) {
        bool tried = false;

        for (unsigned i = 0; i < ranking->count; i++)
            tried |= candidate_equal(ranking->trials[i]->candidate, candidate);
        if (tried)
            continue;
        fprintf(out, "%s\n  ", separator);
        write_candidate(out, space, candidate);
        fputc('}', out);
        separator = ",";
    }
}

bool results_write_json(FILE *out, struct results results, struct error *err)
{
    const struct search *search = results.search;
    AUTO(ranking) ranking = {0};

    if (!ranking_make(&ranking, &search->trials, err))
        return false;
    fputs("{\"format\": 1, \"best\": ", out);
    write_candidate(out, search->space, search->best->candidate);
    fputs("},\n \"command\": ", out);
    json_string(out, results.command);
    fputs(",\n \"metric\": ", out);
    json_string(out, results.metric);
    fprintf(out, ", \"lowest\": %s, \"runs\": %u, \"complete\": %s, \"directory\": ",
            search->trials.lowest ? "true" : "false", results.runs,
            search->stopped ? "false" : "true");
    json_string(out, results.directory);
    fputs(",\n \"trials\": [", out);
    for (unsigned i = 0; i < ranking.count; i++) {
        fputs(i ? ",\n  " : "\n  ", out);
        write_trial(out, search, ranking.trials[i]);
    }
    fputs("],\n \"untried\": [", out);
    write_untried(out, search->space, &ranking);
    fputs("]}\n", out);
    return true;
}
