#include "command.h"

#include "base/env.h"
#include "job/derived.h"
#include "machine/description.h"
#include "topo.h"
#include "view.h"

static bool load_machine(struct machine *machine, const struct options *options, char *const *env,
                         struct error *err)
{
    if (options->machine_file)
        return description_load(machine, options->machine_file, err);
    return machine_read(machine, env, err) && machine_read_details(machine, "", err);
}

/* The job that a launcher started from here would be, with that many ranks. */
static bool load_job(struct job *job, const struct machine *machine, unsigned ranks, char **env,
                     struct error *err)
{
    if (machine->described) {
        job_imagine(job, env, ranks, &machine->allowed_cpus);
        return true;
    }
    if (!job_read(job, env, (struct job_override){.has_rank = true, .ranks = ranks}, err))
        return false;
    job->placed = job->narrowed = false;
    job->lists = LISTS_COMMON;
    job->launcher = "--plan";
    return true;
}

static bool wants_colour(char *const *env)
{
    const char *no_colour = env_get(env, "NO_COLOR");

    return isatty(STDOUT_FILENO) && !(no_colour && *no_colour) &&
           !text_is(env_text(env, "TERM"), "dumb");
}

static bool show_plan(const struct options *options, const struct machine *machine,
                      const struct program *program, char **env, struct error *err)
{
    static __typeof__(view_text) *const views[] = {
        [FORMAT_TEXT] = view_text,
        [FORMAT_JSON] = view_json,
        [FORMAT_SVG] = view_svg,
    };
    const struct view_style style = {
        .colour = wants_colour(env),
        .reasons = options->verbosity >= VERBOSITY_REASONS,
        .program_name = *options->argv,
    };
    AUTO(plan) plan = {0};
    struct job job;

    if (!load_job(&job, machine, options->plan_ranks, env, err))
        return false;
    derived_forget(&job, (struct derived_options){options->request.omp_bind, options->request.nic});
    if (!plan_make(&plan, (struct facts){machine, &job, &options->request, program}, err))
        return false;
    plan_advise(&plan);
    return views[options->format](stdout, &plan, style, err);
}

static bool look(const struct options *options, const struct program *program, char **env,
                 struct error *err)
{
    AUTO(machine) machine = {0};
    struct job job;

    if (!load_machine(&machine, options, env, err))
        return false;
    if (options->action == ACTION_PLAN)
        return show_plan(options, &machine, program, env, err);
    if (options->action == ACTION_TOPO)
        return topo_show(stdout, &machine, options->format == FORMAT_JSON, err);
    return load_job(&job, &machine, 1, env, err) &&
           description_save(&machine, &job.pool_cpus, options->save_file, err);
}

int command_look(const struct options *options, char **env, struct error *err)
{
    struct program program = {0};

    if (options->action == ACTION_PLAN && *options->argv) {
        program_read(&program, *options->argv, env_get(env, "PATH"));
        if (!*program.path)
            return command_refuse_program(*options->argv, err);
    }
    return look(options, &program, env, err) ? EXIT_SUCCESS : EXIT_GPURUN;
}
