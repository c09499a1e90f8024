/* What the command tells a program that it has placed, besides the placement itself. */
#include "process/apply.h"

#include "vendor/daemon.h"
#include "vendor/variables.h"

#include <string.h>

enum { RANK, LOCAL_RANK, LOCAL_SIZE, GPUS, NESTING };
static const char *const own_names[] = {"GPURUN_RANK", "GPURUN_LOCAL_RANK", "GPURUN_LOCAL_SIZE",
                                        "GPURUN_GPUS", NESTING_VARIABLE};

/* What is not known is unset: an inherited value would be some other process's. */
static bool export_text(const char *name, bool known, const char *value)
{
    return (known ? setenv(name, value, 1) : unsetenv(name)) == 0;
}

static bool export_number(const char *name, bool known, unsigned number)
{
    char digits[TEXT_UNSIGNED_SIZE];

    text_write_unsigned(digits, number);
    return export_text(name, known, digits);
}

static bool export_rank(const struct facts *facts, bool is_rank)
{
    const struct launch *launch = &facts->launch;

    /* A container may have hidden the launcher of the rank that an outer gpurun placed. */
    if (is_rank && strcmp(launch->launcher, "none") == 0 && env_get(facts->env, NESTING_VARIABLE))
        return true;
    return export_number(own_names[RANK], is_rank && launch->job_rank != NO_JOB_RANK,
                         launch->job_rank) &&
           export_number(own_names[LOCAL_RANK], is_rank, launch->rank) &&
           export_number(own_names[LOCAL_SIZE], is_rank && launch->ranks != RANKS_UNKNOWN,
                         launch->ranks);
}

static bool export_gpus(const struct placement *placement, const struct job *job)
{
    char list[MAX_GPUS * sizeof "255,"] = "", *end = list;

    for (unsigned nth = 0; nth < placement->gpus.count; nth++)
        end = text_write_unsigned(stpcpy(end, nth ? "," : ""),
                                  job->facts->machine->gpus[placement->gpus.at[nth]].index);
    return export_text(own_names[GPUS], !job->pool.anonymous, list);
}

/* It may stand behind env or in a shell's line, and a wrong guess costs a few variables. */
static bool names_container(const char *word)
{
    return word &&
           (strstr(word, "apptainer") || strstr(word, "singularity") || strstr(word, ".sif"));
}

static bool has_expired(const char *name, const struct nesting *outer)
{
    for (const char *const *expired = outer->expired; *expired; expired++)
        if (strcmp(*expired, name) == 0)
            return true;
    return false;
}

/* Apptainer also reads Singularity's prefix, and remarks on it unless both agree. The user's own
 * value for the container is kept, unless it only passed on the one that has now changed. */
static bool forward(const char *name, const struct facts *facts)
{
    char *const *presets = facts->env;
    char names[2][128];
    const char *value = getenv(name), *before = env_get(presets, name);

    text_format(names[0], sizeof names[0], "APPTAINERENV_%s", name);
    text_format(names[1], sizeof names[1], "SINGULARITYENV_%s", name);
    for (size_t i = 0; i < LENGTH(names) && !has_expired(name, &facts->launch.outer); i++) {
        const char *chosen = env_get(presets, names[i]);

        if (chosen && !(before && strcmp(chosen, before) == 0))
            return true;
    }
    return export_text(names[0], value, value) && export_text(names[1], value, value);
}

static bool forward_all(const struct placement *placement, const struct job *job)
{
    const struct inherited_variable *kept = vendors[job->pool.vendor]->variables->inherited;
    bool done = true;

    for (size_t i = 0; i < LENGTH(own_names); i++)
        done &= forward(own_names[i], job->facts);
    for (unsigned i = 0; i < placement->variable_count; i++)
        done &= forward(placement->variables[i].name, job->facts);
    /* Inside a rank that is placed already, these hold its GPU and its share. */
    for (; placement->gpus.count > 0 && kept && kept->name; kept++)
        done &= forward(kept->name, job->facts);
    if (placement->gpus.count > 0 && vendors[job->pool.vendor]->daemon)
        done &= forward(vendors[job->pool.vendor]->daemon->variable, job->facts);
    return done;
}

bool export_placement(const struct placement *placement, const struct job *job, struct error *err)
{
    const struct settings *settings = job->facts->settings;
    const bool is_rank = !job->facts->lease_slots || !job->facts->command.is_launcher;
    bool contained = names_container(settings->wrap);

    for (char *const *word = settings->argv; *word; word++)
        contained |= names_container(*word);
    return (export_rank(job->facts, is_rank) && export_gpus(placement, job) &&
            (!contained || forward_all(placement, job))) ||
           fail_memory(err);
}
