/* Places this rank, and runs or checks the program. */
#include "command.h"

#include "daemon.h"
#include "process/apply.h"
#include "process/export.h"
#include "process/lease/lease.h"
#include "settings/wrap.h"

#include <errno.h>
#include <string.h>

static const char *missing_program_hint(const char *name)
{
    if (strchr(name, '/') && access(name, F_OK) == 0)
        return " (its interpreter is missing; a script saved with CRLF names a wrong one)";
    if (strchr(name, '\r'))
        return " (the name holds a carriage return; was the job file saved with CRLF?)";
    return strchr(name, '=') ? " (to set a variable, put it before gpurun or after env)" : "";
}

static int program_exec(char *const *argv, struct error *err)
{
    if (!*argv)
        return EXIT_SUCCESS;
    execvp(*argv, argv);
    int error = errno;
    error_set(err, "cannot run '%.300s': %s%s", *argv, strerror(error),
              error == ENOENT ? missing_program_hint(*argv) : "");
    return error == ENOENT ? EXIT_NOT_FOUND : EXIT_CANNOT_RUN;
}

int command_refuse_program(const char *name, struct error *err)
{
    error_set(err, "cannot find a program '%.300s' to look at", name);
    return EXIT_NOT_FOUND;
}

static void warn(const struct settings *settings, const char *text)
{
    if (settings->verbosity > VERBOSITY_QUIET)
        report("warning: %s", text);
}

/* Where nothing can be placed the program still runs; *err says why not. */
static int run_unplaced(const struct settings *settings, bool speaks, struct error *err)
{
    if (settings->strict || settings->action != ACTION_LAUNCH || !*settings->argv)
        return EXIT_GPURUN;
    if (speaks)
        warn(settings, err->text);
    return program_exec(settings->argv, err);
}

static void say_notes(struct job *job, unsigned need)
{
    const struct settings *settings = job->facts->settings;
    const unsigned rank = job->facts->launch.rank;

    if (settings->verbosity >= VERBOSITY_REASONS)
        job_advise(job);
    for (unsigned i = 0; i < job->notes.count; i++) {
        const struct note *note = &job->notes.items[i];

        /* Need 0 is not always rank 0, and rank 0 may hold any slot of a lease. */
        if (note->kind == NOTE_WARNING && (note->speaker ? note->speaker == need : rank == 0))
            warn(settings, note->text);
        else if (note->kind != NOTE_WARNING && settings->verbosity >= VERBOSITY_REASONS)
            report("rank %u: %s", rank, note->text);
    }
}

static void announce_wait(const char *text)
{
    report("%s", text);
}

/* Each of the job's needs is a slot; *need becomes the one that is taken. */
static bool take_lease(const struct job *job, unsigned *need, struct error *err)
{
    const struct settings *settings = job->facts->settings;
    const unsigned count = job->problem.need_count;
    AUTO_FREE struct lease_slot *slots = calloc(count, sizeof *slots);

    if (!slots)
        return fail_memory(err);
    for (unsigned i = 0; i < count; i++) {
        slots[i].gpu_count = job_gpus(job, i, &slots[i].gpus);
        slots[i].slot = job->plan.ranks[i].slot;
    }
    return slots->gpu_count == 0 ||
           lease_take(job->facts->machine, settings, slots, count, job->splits ? job->overlap : 0,
                      settings->verbosity > VERBOSITY_QUIET ? announce_wait : NULL, need, err);
}

static int place_and_run(const struct facts *facts, struct error *err)
{
    const struct settings *settings = facts->settings;
    const bool dry = settings->action == ACTION_DRY_RUN ||
                     (settings->action == ACTION_LAUNCH && !*settings->argv);
    AUTO(job) job = {0};
    AUTO(placement) placement = {0};
    AUTO_FREE char **wrapped = NULL;
    struct error refusal = {0};

    if (!wrap_program(settings, facts->launch.job_rank, &wrapped, err) ||
        !job_plan(&job, facts, err))
        return EXIT_GPURUN;
    unsigned need = job.problem.own_need;

    if ((facts->lease_slots && !dry && !take_lease(&job, &need, err)) ||
        !placement_make(&placement, &job, need, err) ||
        (!dry && !apply_placement(&placement, facts, &refusal, err)))
        return EXIT_GPURUN;
    say_notes(&job, need);
    if (!dry && !daemon_join(&job, need, &placement, err))
        return EXIT_GPURUN;
    if (*refusal.text && settings->verbosity > VERBOSITY_QUIET)
        report("warning: rank %u: %s", facts->launch.rank, refusal.text);
    if (settings->verbosity >= VERBOSITY_RANK || dry)
        report_rank(facts, &placement, wrapped ? wrapped : settings->argv);
    if (settings->action == ACTION_CHECK)
        return check_placement(&job, &placement) ? EXIT_SUCCESS : EXIT_MISMATCH;
    if (dry)
        return EXIT_SUCCESS;
    if (!export_placement(&placement, &job, err))
        return EXIT_GPURUN;
    if (wrapped)
        return program_exec(wrapped, err);
    /* A second search of PATH would go over the network on a cluster; it is left for failures. */
    execv(facts->program.path, settings->argv);
    return program_exec(settings->argv, err);
}

int command_launch(struct settings *settings, struct error *err)
{
    char *const *argv = settings->argv;
    AUTO(facts) facts = {0};

    if (settings->bypass)
        return program_exec(argv, err);
    if (*argv && !settings->lease_slots && launch_is_launcher(argv)) {
        error_set(err,
                  "%.100s starts ranks itself, so nothing was placed; the order is: %.100s "
                  "[its options] gpurun PROGRAM",
                  *argv, *argv);
        return run_unplaced(settings, true, err);
    }
    if (!facts_read(&facts, settings, NULL, err))
        return facts.lacks_machine ? run_unplaced(settings, facts.launch.rank == 0, err)
                                   : EXIT_GPURUN;
    /* Nobody should wait for a lease, or be told that all is well, for a missing program. */
    if (*argv && !*facts.program.path && settings->action == ACTION_CHECK)
        return command_refuse_program(*argv, err);
    if (*argv && !*facts.program.path && settings->action == ACTION_LAUNCH && facts.lease_slots)
        return program_exec(argv, err);
    return place_and_run(&facts, err);
}
