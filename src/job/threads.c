/* Whether OpenMP's settings fit the CPUs that ranks get. */
#include "job/steps.h"

#include "base/env.h"

/* The need with the fewest cores among those known to have this rank's threads. */
static unsigned find_need_with_fewest(const struct job *job)
{
    const struct problem *problem = &job->problem;
    const struct launch *launch = &job->facts->launch;
    unsigned fewest = problem->own_need;

    if (problem->others.exist || !launch->threads_are_common || !launch->runs_alike)
        return fewest;
    for (unsigned need = problem->need_count; need-- > 0;)
        if (job->plan.ranks[need].core_count <= job->plan.ranks[fewest].core_count)
            fewest = need;
    return fewest;
}

/* The runtime drops the whole list for one bad level. */
static bool is_list_of_threads(struct text levels)
{
    unsigned threads;

    for (struct text level; text_split(&levels, ',', &level);)
        if (!text_to_unsigned(level, &threads) || threads == 0)
            return false;
    return true;
}

void review_threads(struct job *job)
{
    const struct launch *launch = &job->facts->launch;
    const struct text value = env_text(job->facts->env, "OMP_NUM_THREADS");
    const unsigned threads = job_own_threads(job);
    const unsigned speaker = job_speaker_of_variables(job);
    /* Ranks that keep their CPUs have different ones. */
    const bool is_own = job->problem.others.exist || !launch->threads_are_common ||
                        (job->keep_reason && !idset_equal(&launch->own_cpus, &launch->job_cpus));
    unsigned cores;
    char list[128];

    if (launch->outer.placed)
        return;
    if (value.length > 0 && !is_list_of_threads(value))
        notes_add(&job->notes, NOTE_WARNING, speaker,
                  "OMP_NUM_THREADS='%.*s' is not a number of threads", TEXT_QUOTE(value));
    if (threads > 1) {
        const unsigned fewest = find_need_with_fewest(job);
        const struct idset cpus = job_cpus(job, fewest, &cores);
        const bool is_left_out =
            job->problem.needs[fewest].gpu_set == NO_GPUS && job->pool.gpus.count > 0;

        if (cores > 0 && threads > idset_count(&cpus))
            notes_add(&job->notes, NOTE_WARNING, is_own ? SPEAKER_SELF : speaker,
                      "OMP_NUM_THREADS=%u is more than the %u core%s (%u CPUs) of a rank%s",
                      threads, cores, plural(cores), idset_count(&cpus),
                      is_left_out ? " without a GPU; --cores can give it more" : "");
    }
    for (unsigned i = 0; i < PLACE_VARIABLES; i++) {
        const struct places places = places_read(job->facts->env, i);

        if (!idset_includes(&job->problem.cores.cpus, &places.cpus))
            notes_add(&job->notes, NOTE_WARNING, is_own ? SPEAKER_SELF : speaker,
                      "%s='%.60s' names CPUs outside the mask, which is %s", places.name,
                      places.value, idset_format(&job->problem.cores.cpus, list, sizeof list));
    }
}

void advise_on_threads(struct job *job)
{
    const struct problem *problem = &job->problem;
    const unsigned threads = job_own_threads(job), ranks = problem->need_count;
    unsigned cores;
    const struct idset cpus = job_cpus(job, find_need_with_fewest(job), &cores);

    if (threads > cores && threads <= idset_count(&cpus))
        note_advice(&job->notes,
                    "OMP_NUM_THREADS=%u is more than the %u core%s (%u CPUs) of a rank", threads,
                    cores, plural(cores), idset_count(&cpus));
    if (!problem->others.exist && !problem->keeps_cpus && ranks > problem->cores.count)
        note_advice(&job->notes, "%u ranks share %u core%s", ranks, problem->cores.count,
                    plural(problem->cores.count));
    for (unsigned i = 0; i < PLACE_VARIABLES; i++) {
        const struct places places = places_read(job->facts->env, i);

        if (idset_count(&places.cpus) > 0 && idset_includes(&problem->cores.cpus, &places.cpus) &&
            job->facts->launch.ranks > 1)
            note_advice(&job->notes, "%s='%.60s' puts the threads of every rank on the same CPUs",
                        places.name, places.value);
    }
}
