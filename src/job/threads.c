/* Whether OpenMP's settings fit the CPUs that ranks get. */
#include "job/steps.h"

#include "base/env.h"

#include <string.h>

/* The need with the fewest cores among those known to have this rank's threads. */
static unsigned find_poorest(const struct job *job)
{
    const struct problem *problem = &job->problem;
    const struct launch *launch = &job->facts->launch;
    unsigned poorest = problem->own_need;

    if (problem->others.exist || !launch->threads_are_common || !launch->runs_alike)
        return poorest;
    for (unsigned need = problem->need_count; need-- > 0;)
        if (job->plan.ranks[need].core_count <= job->plan.ranks[poorest].core_count)
            poorest = need;
    return poorest;
}

/* Only the CPUs that are spelt out count: those after a colon are lengths and strides. */
static bool places_leave(const char *places, const struct idset *cpus)
{
    for (const char *at = places; *(at += strcspn(at, "0123456789"));) {
        bool is_cpu = at == places || !strchr(":!", at[-1]);
        char *end;
        unsigned long number = strtoul(at, &end, 10);

        if (is_cpu && !(at - places > 1 && at[-1] == '-' && at[-2] == ':') &&
            !idset_has(cpus, (unsigned)MIN(number, IDSET_LIMIT)))
            return true;
        at = end;
    }
    return false;
}

/* The variable's value if it names CPUs by number, or NULL. */
static const char *find_numbered_places(const struct job *job, const char *name)
{
    const char *places = env_get(job->facts->env, name);

    return text_of(places).length == 0 ||
                   strpbrk(places, "(abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ")
               ? NULL
               : places;
}

static const char *const place_variables[] = {"OMP_PLACES", "GOMP_CPU_AFFINITY"};

void review_threads(struct job *job)
{
    const struct launch *launch = &job->facts->launch;
    const struct text value = env_text(job->facts->env, "OMP_NUM_THREADS");
    const unsigned threads = job_own_threads(job);
    const unsigned speaker = launch->runs_alike ? SPEAKER_NODE : SPEAKER_SELF;
    /* Ranks that keep their CPUs have different ones. */
    const bool is_own = job->problem.others.exist || !launch->threads_are_common ||
                        (job->keep_reason && !idset_equal(&launch->own_cpus, &launch->job_cpus));
    unsigned cores;
    char list[128];

    if (launch->outer.placed)
        return;
    if (value.length > 0 && threads == 0)
        notes_add(&job->notes, NOTE_WARNING, speaker,
                  "OMP_NUM_THREADS='%.*s' is not a number of threads", TEXT_QUOTE(value));
    if (threads > 1) {
        const struct idset cpus = job_cpus(job, find_poorest(job), &cores);

        if (cores > 0 && threads > idset_count(&cpus))
            notes_add(&job->notes, NOTE_WARNING, is_own ? SPEAKER_SELF : speaker,
                      "OMP_NUM_THREADS=%u is more than the %u core%s (%u CPUs) of a rank", threads,
                      cores, plural(cores), idset_count(&cpus));
    }
    for (size_t i = 0; i < LENGTH(place_variables); i++) {
        const char *places = find_numbered_places(job, place_variables[i]);

        if (places && places_leave(places, &job->problem.cores.cpus))
            notes_add(&job->notes, NOTE_WARNING, is_own ? SPEAKER_SELF : speaker,
                      "%s='%.60s' names CPUs outside the mask, which is %s", place_variables[i],
                      places, idset_format(&job->problem.cores.cpus, list, sizeof list));
    }
}

void advise_on_threads(struct job *job)
{
    const struct problem *problem = &job->problem;
    const unsigned threads = job_own_threads(job), ranks = problem->need_count;
    unsigned cores;
    const struct idset cpus = job_cpus(job, find_poorest(job), &cores);

    if (threads > cores && threads <= idset_count(&cpus))
        note_advice(&job->notes,
                    "OMP_NUM_THREADS=%u is more than the %u core%s (%u CPUs) of a rank", threads,
                    cores, plural(cores), idset_count(&cpus));
    if (!problem->others.exist && !problem->keeps_cpus && ranks > problem->cores.count)
        note_advice(&job->notes, "%u ranks share %u core%s", ranks, problem->cores.count,
                    plural(problem->cores.count));
    for (size_t i = 0; i < LENGTH(place_variables); i++) {
        const char *places = find_numbered_places(job, place_variables[i]);

        if (places && !places_leave(places, &problem->cores.cpus) && job->facts->launch.ranks > 1)
            note_advice(&job->notes, "%s='%.60s' puts the threads of every rank on the same CPUs",
                        place_variables[i], places);
    }
}
