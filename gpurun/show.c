/* The commands that run nothing. */
#include "command.h"

#include "base/env.h"
#include "settings/option.h"
#include "view/view.h"

#include <string.h>

static const char *describe_origin(const struct settings *settings, const struct choice *choice,
                                   struct strbuf *text)
{
    if (choice && choice->origin == ORIGIN_SITE_FILE)
        strbuf_add(text, "", "%s:%u", settings->site_file, choice->line);
    else
        strbuf_add(text, "", "%s",
                   !choice                                     ? "default"
                   : choice->origin == ORIGIN_OPTIONS_VARIABLE ? "GPURUN_OPTIONS"
                   : choice->origin == ORIGIN_AMD_VARIABLE     ? choice->name
                                                               : "command line");
    return text->text;
}

static void show_setting(FILE *out, const struct settings *settings, const struct option_row *row)
{
    struct strbuf value = STRBUF(PIPE_BUF);
    const struct choice *choice = option_print(settings, row, &value);

    fprintf(out, "%-27.*s  %-14s  %s\n", (int)strcspn(row->names, " "), row->names, value.text,
            describe_origin(settings, choice, &STRBUF(PATH_MAX)));
}

static void show_config(FILE *out, const struct settings *settings)
{
    struct strbuf path = STRBUF(PATH_MAX);

    strbuf_add(&path, "", "%s", settings->site_file);
    fprintf(out, "The site's file: %s%s\n%-27s  %-14s  FROM\n", path.text,
            settings->has_site_file ? ""
            : path.length > 0       ? " (there is none)"
                                    : "none, since GPURUN_CONFIG is empty",
            "SETTING", "VALUE");
    for (const struct option_row *row = option_rows; row->names; row++)
        if (option_is_setting(row))
            show_setting(out, settings, row);
    for (const struct option_row *row = variable_rows; row->names; row++)
        if (!row->help)
            show_setting(out, settings, row);
    for (size_t i = 0; i < settings->choice_count; i++)
        if (settings->choices[i].gave_way)
            fprintf(out, "%s from %s gave way to a later option that it cannot go with.\n",
                    settings->choices[i].name,
                    describe_origin(settings, &settings->choices[i], &STRBUF(PATH_MAX)));
}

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
        show_config(stdout, settings);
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
