#include "tune/tune.h"

#include "command.h"
#include "tune/launch_line.h"
#include "tune/metric.h"
#include "tune/results.h"
#include "tune/run.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <string.h>

/* A run is too slow after this many times the best one's time, and some seconds more. */
enum { SLOW_FACTOR = 3, SLOW_MARGIN_SECONDS = 5 };

struct tuner {
    const struct tune_request *request;
    struct metric metric;
    struct runner runner;
    char directory[sizeof "gpurun-tune-XXXXXX"];
    char log[160]; /* of the latest run */
    unsigned runs, most_runs;
    bool told_of_matches;
    struct error fatal; /* why no further run can be made, or empty */
};

/* "gpurun-tune-Ab12Cd/007-8-ranks-mps.log" */
static int log_create(struct tuner *tuner, const char *name)
{
    char letters[100], *end = letters;

    for (; *name && end < letters + sizeof letters - 1; name++)
        if (isalnum((unsigned char)*name))
            *end++ = *name;
        else if (end > letters && end[-1] != '-')
            *end++ = '-';
    text_format(tuner->log, sizeof tuner->log, "%s/%03u-%.*s.log", tuner->directory, tuner->runs,
                (int)(end - letters), letters);
    return open(tuner->log, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
}

static bool read_metric(struct tuner *tuner, double *value, struct error *err)
{
    unsigned matches;
    bool found = metric_read(&tuner->metric, tuner->log, value, &matches, err);

    if (matches > 1 && !tuner->told_of_matches && !tuner->request->quiet)
        report("%u lines match --metric; the last one counts", matches);
    tuner->told_of_matches |= matches > 1;
    return found;
}

/* Where gpurun itself has ended the run, its last message says why. */
static const char *explain_status(const struct tuner *tuner, struct strbuf *why)
{
    const int status = tuner->runner.status;
    FILE *log = status >= EXIT_GPURUN && status <= EXIT_NOT_FOUND ? fopen(tuner->log, "re") : NULL;

    for (char line[1024]; log && fgets(line, sizeof line, log);) {
        struct text message = text_of(line);

        if (text_skip(&message, "gpurun: ") && !text_skip(&message, "warning")) {
            *why = (struct strbuf){why->text, why->size, 0};
            strbuf_add(why, "", " (%.*s)", TEXT_ARGS(message));
        }
    }
    if (log)
        fclose(log);
    return why->text;
}

/* Launches the trial once, and gives it a value or a fault. False if no run may follow. */
static bool run_trial(struct tuner *tuner, struct trial *trial, const char *name, double time_limit)
{
    const struct tune_request *request = tuner->request;
    AUTO(word_list) argv = {0};
    char options[OPTIONS_SIZE];
    struct error cause;
    double seconds = 0;

    tuner->runs++;
    space_options(request->space, trial->candidate, options);
    AUTO_FREE char *variable = launch_line_variable(request->preset, options);
    AUTO_CLOSE int output = log_create(tuner, name);

    if (output < 0)
        return fail(&tuner->fatal, "cannot write %s: %s", tuner->log, strerror(errno));
    if (!variable || !launch_line_fill(&argv, request->line,
                                       space_ranks(request->space, trial->candidate), options))
        return fail_memory(&tuner->fatal);
    const struct run run = {argv.at, variable, output, time_limit};
    bool succeeded = runner_run(&tuner->runner, run, &seconds, &cause);
    double value = seconds;

    if (succeeded && (!request->metric || read_metric(tuner, &value, &cause))) {
        trial->values[trial->count++] = value;
        trial->longest_seconds = MAX(trial->longest_seconds, seconds);
        if (!request->quiet && request->metric)
            report("run %u/%u, %s: %.5g in %.2f s", tuner->runs, tuner->most_runs, name, value,
                   seconds);
        else if (!request->quiet)
            report("run %u/%u, %s: %.2f s", tuner->runs, tuner->most_runs, name, seconds);
    } else if (tuner->runner.abandoned) {
        text_copy(trial->fault, sizeof trial->fault, text_of("left running"));
        return fail(&tuner->fatal, "run %u, %.100s: %.380s", tuner->runs, name, cause.text);
    } else if (tuner->runner.signal) {
        trial->runs--, tuner->runs--;
    } else if (tuner->runs == 1) {
        return fail(&tuner->fatal,
                    "the first run gave no result: %.100s%.200s; its output is in %s", cause.text,
                    explain_status(tuner, &STRBUF(200)), tuner->log);
    } else {
        text_copy(trial->fault, sizeof trial->fault, text_of(cause.text));
        report("run %u/%u, %s: %s%s; see %s", tuner->runs, tuner->most_runs, name, cause.text,
               explain_status(tuner, &STRBUF(200)), tuner->log);
    }
    return !tuner->runner.signal;
}

/* 0, for none, until a run has succeeded. */
static double find_time_limit(const struct tuner *tuner, const struct trials *trials,
                              const struct trial *trial)
{
    const struct space *space = tuner->request->space;
    const struct trial *best = trials->items;

    if (best->count == 0)
        return 0;
    for (const struct trial *other = best; other < trials->items + trials->count; other++)
        if (trial_is_usable(trials, other) && trial_lead(trials, other, best) > 0)
            best = other;
    const unsigned ranks = space_ranks(space, trial->candidate);
    const unsigned best_ranks = space_ranks(space, best->candidate);
    double seconds = best->longest_seconds;

    /* Where a metric counts the work, more ranks may well be doing more of it. */
    if (tuner->request->metric && ranks > best_ranks)
        seconds *= (double)ranks / best_ranks;
    return SLOW_FACTOR * MAX(seconds, trial->longest_seconds) + SLOW_MARGIN_SECONDS;
}

static bool measure(struct search *search, struct trial *trial)
{
    struct tuner *tuner = search->context;
    struct strbuf name = STRBUF(OPTIONS_SIZE);

    /* The first run reads the program from disk, which would make the default look slow. */
    if (tuner->runs == 0 && !tuner->request->metric &&
        !run_trial(tuner, &(struct trial){.runs = 1}, "warm-up", 0))
        return false;
    results_name_candidate(&name, search->space, trial->candidate);
    return run_trial(tuner, trial, name.text, find_time_limit(tuner, &search->trials, trial));
}

static bool write_results(const struct tuner *tuner, const struct search *search, struct error *err)
{
    const struct tune_request *request = tuner->request;
    const struct candidate best = search->best->candidate;
    char options[OPTIONS_SIZE];
    AUTO_FREE char *command =
        launch_line_quote(request->line, space_ranks(request->space, best), request->preset,
                          space_options(request->space, best, options));
    const struct results results = {search, request->metric, tuner->directory, command,
                                    tuner->runs};

    if (!command)
        return fail_memory(err);
    return (request->json ? results_write_json : results_write_table)(stdout, results, err);
}

static bool search_and_write(struct tuner *tuner, struct error *err)
{
    const struct tune_request *request = tuner->request;
    AUTO(search)
    search = {.space = request->space,
              .measure = measure,
              .context = tuner,
              .seed = (unsigned)getpid(),
              .trials.lowest = request->lowest || !request->metric};

    runner_init(&tuner->runner);
    if (!mkdtemp(strcpy(tuner->directory, "gpurun-tune-XXXXXX")))
        return fail(err, "cannot make a directory for the runs' output here: %s", strerror(errno));
    tuner->most_runs = search_budget(request->space) + !request->metric;
    if (!request->quiet) {
        report("at most %u runs to choose among %u launches; their output goes to %s",
               tuner->most_runs, space_size(request->space), tuner->directory);
        if (!launch_line_after_gpurun(request->line))
            report("the launch line has no gpurun, so options act only on one that it starts with "
                   "GPURUN_OPTIONS; Open MPI passes that to other nodes with -x GPURUN_OPTIONS");
    }
    if (!search_run(&search, err) ||
        (search.trials.items->count > 0 && !write_results(tuner, &search, err)))
        return false;
    return !*tuner->fatal.text || fail(err, "%s", tuner->fatal.text);
}

bool tune(const struct tune_request *request, int *stop_signal, struct error *err)
{
    struct tuner tuner = {.request = request};
    bool done = (!request->metric || metric_compile(&tuner.metric, request->metric, err)) &&
                search_and_write(&tuner, err);

    metric_free(&tuner.metric);
    *stop_signal = tuner.runner.signal;
    return done;
}
