/* The commands that run nothing. */
#include "command.h"

#include "base/env.h"
#include "view/view.h"

static bool show_plan(const struct facts *facts, struct error *err)
{
    AUTO(job) job = {0};

    if (!job_plan(&job, facts, err))
        return false;
    job_advise(&job);
    if (facts->settings->format == FORMAT_JSON)
        return view_json(stdout, &job, err);
    if (facts->settings->format == FORMAT_SVG)
        return view_svg(stdout, &job, err);
    return view_text(stdout, &job, view_wants_colour(facts->env), err);
}

int command_show(struct settings *settings, struct error *err)
{
    AUTO(facts) facts = {0};
    bool shown = true;

    if (!facts_read(&facts, settings, NULL, err))
        return EXIT_GPURUN;
    if (settings->action == ACTION_SHOW_CONFIG)
        config_show(stdout, settings);
    else if (settings->action == ACTION_TOPO)
        shown = topo_show(stdout, facts.machine, settings->format == FORMAT_JSON, err);
    else if (settings->action == ACTION_SAVE)
        shown = machine_file_save(facts.machine, &facts.launch.job_cpus, settings->save_file, err);
    else if (*settings->argv && !*facts.program.path)
        return command_refuse_program(*settings->argv, err);
    else
        shown = show_plan(&facts, err);
    return shown ? EXIT_SUCCESS : EXIT_GPURUN;
}
