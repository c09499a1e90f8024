#include "command.h"

#include "apply/apply.h"
#include "base/env.h"
#include "check.h"
#include "job/derived.h"
#include "machine/nic.h"
#include "report.h"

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

static void warn(const struct options *options, const char *text)
{
    if (options->verbosity > VERBOSITY_QUIET)
        report("warning: %s", text);
}

/* Where nothing can be placed the program still runs; *err says why not. */
static int run_unplaced(const struct options *options, bool speaks, struct error *err)
{
    if (options->request.strict || options->action != ACTION_LAUNCH || !*options->argv)
        return EXIT_GPURUN;
    if (speaks)
        warn(options, err->text);
    return program_exec(options->argv, err);
}

static void say_notes(const struct options *options, struct plan *plan)
{
    const unsigned rank = plan->facts.job->rank;

    if (options->verbosity >= VERBOSITY_REASONS)
        plan_advise(plan);
    for (unsigned i = 0; i < plan->notes.count; i++) {
        const struct note *note = &plan->notes.items[i];

        /* Row 0 is not always rank 0, and rank 0 may hold any slot of a lease. */
        if (note->kind == NOTE_WARNING &&
            (note->speaker ? note->speaker == plan->own_row : rank == 0))
            warn(options, note->text);
        else if (note->kind != NOTE_WARNING && options->verbosity >= VERBOSITY_REASONS)
            report("rank %u: %s", rank, note->text);
    }
}

static void announce_wait(const char *text)
{
    report("%s", text);
}

/* A lease that is held already covers this process too, as does a grant of CTest's. */
static bool settle_lease(struct options *options, struct job *job, struct error *err)
{
    if (job->leased || idset_count(&job->granted_gpus) > 0)
        options->request.slots_per_gpu = 0;
    if (!options->request.slots_per_gpu)
        return true;
    job->placed = false;
    if (options->verbosity > VERBOSITY_QUIET)
        options->lease.announce_wait = announce_wait;
    return job->ranks == 1 ||
           fail(err,
                "--lease cannot go with several ranks, since two jobs could each hold half of "
                "what both need; lease for the whole job: gpurun --lease mpirun -np %u gpurun "
                "%.100s",
                MAX(job->ranks, 2), *options->argv ? *options->argv : "./test");
}

static int place_and_run(const struct options *options, struct facts facts, struct error *err)
{
    const bool dry =
        options->action == ACTION_DRY_RUN || (options->action == ACTION_LAUNCH && !*options->argv);
    AUTO(plan) plan = {0};
    AUTO(placement) placement = {0};
    struct error refusal = {0};

    if (!plan_make(&plan, facts, err) ||
        (facts.request->slots_per_gpu && !dry &&
         !lease_take(&plan, &options->lease, &plan.own_row, err)) ||
        !placement_make(&placement, &plan, plan.own_row, err) ||
        (!dry && !apply_placement(&placement, &refusal, err)))
        return EXIT_GPURUN;
    say_notes(options, &plan);
    if (*refusal.text && options->verbosity > VERBOSITY_QUIET)
        report("warning: rank %u: %s", facts.job->rank, refusal.text);
    if (options->verbosity >= VERBOSITY_RANK || dry)
        report_rank(&placement, options->argv);
    if (options->action == ACTION_CHECK)
        return check_placement(&placement) ? EXIT_SUCCESS : EXIT_MISMATCH;
    if (dry)
        return EXIT_SUCCESS;
    /* A second search of PATH would go over the network on a cluster; it is left for failures. */
    execv(facts.program->path, options->argv);
    return program_exec(options->argv, err);
}

/* Each of these costs about a fifth of a launch. */
static bool read_details(struct machine *machine, const struct options *options, struct error *err)
{
    if (options->verbosity >= VERBOSITY_REASONS)
        return machine_read_details(machine, "", err);
    if (options->request.memory == MEMORY_BIND)
        machine_read_barred_nodes(machine);
    return !options->request.nic || nic_read(machine, "", err);
}

int command_launch(struct options *options, char **env, struct error *err)
{
    char *const *argv = options->argv;
    AUTO(machine) machine = {0};
    struct program program = {0};
    struct job job;

    if (options->bypass)
        return program_exec(argv, err);
    if (*argv && !options->request.slots_per_gpu && job_is_launcher(argv)) {
        error_set(err,
                  "%.100s starts ranks itself, so nothing was placed; the order is: %.100s "
                  "[its options] gpurun PROGRAM",
                  *argv, *argv);
        return run_unplaced(options, true, err);
    }
    if (!job_read(&job, env, options->override, err) || !settle_lease(options, &job, err))
        return EXIT_GPURUN;
    derived_forget(&job, (struct derived_options){options->request.omp_bind, options->request.nic});
    if (!machine_read(&machine, env, err))
        return run_unplaced(options, job.rank == 0, err);
    if (!read_details(&machine, options, err))
        return EXIT_GPURUN;
    if (*argv)
        program_read(&program, *argv, env_get(env, "PATH"));
    /* Nobody should wait for a lease, or be told that all is well, for a program that is not there.
     */
    if (*argv && !*program.path && options->action == ACTION_CHECK)
        return command_refuse_program(*argv, err);
    if (*argv && !*program.path && options->action == ACTION_LAUNCH &&
        options->request.slots_per_gpu)
        return program_exec(argv, err);
    return place_and_run(options, (struct facts){&machine, &job, &options->request, &program}, err);
}
