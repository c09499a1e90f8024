/* Places this rank, and runs or checks the program. */
#include "command.h"

#include "process/apply.h"
#include "process/lease/lease.h"
#include "settings/settings.h"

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

/* `launch` is NULL for a fault of the node's. */
static void warn(const struct settings *settings, const struct launch *launch, const char *text)
{
    char origin[ORIGIN_SIZE];

    if (settings->verbosity > VERBOSITY_QUIET)
        report("warning: %s %s", text, report_origin(launch, origin));
}

/* Where nothing can be placed the program still runs; *err says why not. */
static int run_unplaced(const struct settings *settings, bool speaks, struct error *err)
{
    if (settings->strict || settings->action != ACTION_LAUNCH || !*settings->argv)
        return EXIT_GPURUN;
    if (speaks)
        warn(settings, NULL, err->text);
    return program_exec(settings->argv, err);
}

static void say_notes(struct job *job, unsigned need)
{
    const struct settings *settings = job->facts->settings;
    const struct launch *launch = &job->facts->launch;

    if (settings->verbosity >= VERBOSITY_REASONS)
        job_advise(job);
    for (unsigned i = 0; i < job->notes.count; i++) {
        const struct note *note = &job->notes.items[i];

        if (note->kind != NOTE_WARNING && settings->verbosity >= VERBOSITY_REASONS)
            report("rank %u: %s", launch->rank, note->text);
        else if (note->kind == NOTE_WARNING && note->speaker == SPEAKER_NODE &&
                 launch->rank == job->speaker)
            warn(settings, NULL, note->text);
        else if (note->kind == NOTE_WARNING &&
                 (note->speaker == SPEAKER_SELF || note->speaker == need))
            warn(settings, launch, note->text);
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

/* Inlined, its job would lie on the stack under that of --as-is. */
__attribute__((noinline)) static int place_and_run(const struct facts *facts, struct error *err)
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
    if (*refusal.text)
        warn(settings, &facts->launch, refusal.text);
    if (settings->verbosity >= VERBOSITY_RANK || dry)
        report_rank(facts, &placement, wrapped ? wrapped : settings->argv);
    if (settings->action == ACTION_CHECK)
        return check_placement(&job, &placement, err);
    if (dry)
        return EXIT_SUCCESS;
    if (!export_placement(&placement, &job, err))
        return EXIT_GPURUN;
    if (settings->watch && *facts->program.path && !watch_start(&job, &placement, err)) {
        if (settings->strict)
            return EXIT_GPURUN;
        warn(settings, &facts->launch, err->text);
    }
    if (wrapped)
        return program_exec(wrapped, err);
    /* A second search of PATH would go over the network on a cluster; it is left for failures. */
    if (facts->command.argv == settings->argv)
        execv(facts->program.path, settings->argv);
    return program_exec(settings->argv, err);
}

static int launch(struct facts *facts, struct settings *settings, struct error *err)
{
    char *const *argv = settings->argv;
    const bool has_facts = facts_read(facts, settings, NULL, err);

    if (facts->command.is_launcher && !settings->lease_slots) {
        error_set(err,
                  "%.100s starts ranks itself, so nothing was placed; if it takes a program, the "
                  "order is: %.100s [its options] gpurun PROGRAM; if not, leave gpurun out, or "
                  "reserve GPUs for it with gpurun --lease",
                  *facts->command.argv, *facts->command.argv);
        return run_unplaced(settings, true, err);
    }
    if (!has_facts)
        return facts->lacks_machine ? run_unplaced(settings, facts->launch.rank == 0, err)
                                    : EXIT_GPURUN;
    /* An unset variable in a job file must not pass for a run that went well. */
    if (!*argv && settings->action == ACTION_LAUNCH && facts->launch.has_other_ranks) {
        error_set(err, "there is no program to run; -dryrun shows where each rank would land");
        return EXIT_GPURUN;
    }
    /* Nobody should wait for a lease, or be told that all is well, for a missing program. */
    if (*argv && !*facts->program.path && settings->action == ACTION_CHECK)
        return command_refuse_program(*facts->command.argv, err);
    if (*argv && !*facts->program.path && !facts->command.is_launcher &&
        settings->action == ACTION_LAUNCH && facts->lease_slots)
        return program_exec(argv, err);
    return settings->as_is ? check_as_is(facts, err) : place_and_run(facts, err);
}

int command_launch(struct settings *settings, struct error *err)
{
    AUTO(facts) facts = {0};
    char origin[ORIGIN_SIZE];

    if (settings->bypass)
        return program_exec(settings->argv, err);
    const int status = launch(&facts, settings, err);

    if (status == EXIT_SUCCESS || !*err->text)
        return status;
    report("%s %s", err->text, report_origin(facts.machine ? &facts.launch : NULL, origin));
    *err->text = '\0';
    return status;
}
