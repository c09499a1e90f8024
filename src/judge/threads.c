/* Busy threads that have too few CPUs, or not those that were planned. */
#include "judge/rules.h"

#include "base/array.h"

/* Threads that wait less, in seconds per second, take turns by themselves. */
static const double LEAST_WAITING = 0.3;

/* The busy threads that cannot leave a set of CPUs. */
struct confined {
    unsigned threads;
    unsigned demand; /* as `threads`, but no rank counts for more than the CPUs it has there */
    struct idset ranks;
    double waiting;
    bool unmeasured;
};

/* The ranks first to first + count - 1, judged together. */
struct rank_span {
    const struct evidence *evidence;
    unsigned first, count;
};

static struct confined confined_in(struct rank_span span, const struct idset *cpus)
{
    struct confined confined = {0};

    for (unsigned at = span.first; at < span.first + span.count; at++) {
        const struct rank_evidence *rank = &span.evidence->ranks[at];
        struct idset own = {0};
        unsigned count = 0;

        for (unsigned i = 0; !rank->sleeps && i < rank->thread_count; i++) {
            const struct thread_evidence *threads = &rank->threads[i];

            if (!idset_includes(cpus, &threads->cpus))
                continue;
            count += threads->count;
            idset_unite(&own, &threads->cpus);
            confined.waiting += MAX(threads->waiting, 0);
            confined.unmeasured |= threads->waiting < 0;
        }
        if (count == 0)
            continue;
        confined.threads += count;
        confined.demand += MIN(count, idset_count(&own));
        idset_add(&confined.ranks, at);
    }
    return confined;
}

struct masks {
    struct idset *items;
    unsigned count;
};

static void masks_free(struct masks *masks)
{
    free(masks->items);
}

static void masks_add(struct masks *masks, struct idset mask, struct error *err)
{
    for (unsigned i = masks->count; i--;)
        if (idset_equal(&masks->items[i], &mask))
            return;
    struct idset *added = ARRAY_APPEND(masks->items, masks->count, err);

    if (added)
        *added = mask;
}

/* Masks that overlap in part can be too small together, though each is large enough. */
static void masks_add_chains(struct masks *masks, struct error *err)
{
    const unsigned count = masks->count;
    struct idset covered = {0};

    for (unsigned start = 0; start < count; start++) {
        struct idset chain = masks->items[start], before;

        if (idset_includes(&covered, &chain))
            continue;
        do {
            before = chain;
            for (unsigned i = 0; i < count; i++)
                if (idset_overlaps(&masks->items[i], &chain))
                    idset_unite(&chain, &masks->items[i]);
        } while (!idset_equal(&before, &chain));
        idset_unite(&covered, &chain);
        masks_add(masks, chain, err);
    }
}

/* The CPUs for which one rank's threads, or else those of different ranks, have to wait. */
static struct idset find_contested(struct rank_span span, struct error *err)
{
    AUTO(masks) masks = {0};
    struct idset contested = {0};

    for (unsigned at = span.first; at < span.first + span.count; at++) {
        const struct rank_evidence *rank = &span.evidence->ranks[at];

        for (unsigned i = 0; !rank->sleeps && i < rank->thread_count; i++)
            masks_add(&masks, rank->threads[i].cpus, err);
    }
    masks_add_chains(&masks, err);
    for (unsigned i = 0; i < masks.count; i++) {
        const struct confined confined = confined_in(span, &masks.items[i]);

        if ((span.count == 1 ? confined.threads : confined.demand) > idset_count(&masks.items[i]) &&
            (confined.unmeasured || confined.waiting >= LEAST_WAITING))
            idset_unite(&contested, &masks.items[i]);
    }
    return contested;
}

static const char *confined_describe(struct strbuf *text, const struct confined *confined,
                                     const struct idset *cpus)
{
    strbuf_add(text, "", "%u busy threads have only %s", confined->threads, NAMED("CPU", cpus));
    if (!confined->unmeasured)
        strbuf_add(text, "", " and wait %.0f%% of the time",
                   100 * confined->waiting / confined->threads);
    return text->text;
}

void rule_crowded_threads(const struct evidence *evidence, struct findings *findings)
{
    for (unsigned at = 0; at < evidence->rank_count; at++) {
        const struct rank_span span = {evidence, at, 1};
        const struct idset cpus = find_contested(span, &findings->fault);
        char cure[sizeof findings->items->cure];

        if (idset_count(&cpus) == 0)
            continue;
        const struct confined confined = confined_in(span, &cpus);

        text_format(cure, sizeof cure,
                    "run fewer threads (OMP_NUM_THREADS=%u), or ask for more cores and run: "
                    "gpurun --cores %u PROGRAM",
                    idset_count(&cpus), confined.threads);
        findings_add(findings, FINDING_CROWDED_THREADS, IDSET_OF(at), cure, "%s",
                     confined_describe(&STRBUF(200), &confined, &cpus));
    }
}

static unsigned count_idle_cpus(const struct evidence *evidence)
{
    struct idset reached = {0};
    unsigned busy = 0;

    for (unsigned at = 0; at < evidence->rank_count; at++) {
        const struct idset cpus = evidence_cpus(&evidence->ranks[at]);

        busy += MIN(evidence_busy_threads(&evidence->ranks[at]), idset_count(&cpus));
        if (!evidence->ranks[at].sleeps)
            idset_unite(&reached, &cpus);
    }
    const unsigned all = evidence->machine->topology.count.cpus;

    return all - MIN(all, MIN(busy, idset_count(&reached)));
}

void rule_shared_cores(const struct evidence *evidence, struct findings *findings)
{
    const struct rank_span span = {evidence, 0, evidence->rank_count};

    if (span.count < 2)
        return;
    const struct idset cpus = find_contested(span, &findings->fault);

    if (idset_count(&cpus) == 0)
        return;
    const struct confined confined = confined_in(span, &cpus);
    const char *text = confined_describe(&STRBUF(200), &confined, &cpus);
    const unsigned idle = count_idle_cpus(evidence);

    if (idle > 0)
        findings_add(findings, FINDING_SHARED_CORES, &confined.ranks,
                     "ask for a core for each thread, " CURE_PLACE,
                     "their %s, while %u of the node's CPUs %s none of them", text, idle,
                     idle == 1 ? "has" : "have");
    else
        findings_add(findings, FINDING_CROWDED_THREADS, &confined.ranks,
                     "run fewer ranks on a node, or fewer threads (OMP_NUM_THREADS)", "their %s",
                     text);
}

void rule_moved_threads(const struct evidence *evidence, struct findings *findings)
{
    for (unsigned at = 0; at < evidence->rank_count; at++) {
        const struct rank_evidence *rank = &evidence->ranks[at];
        struct idset cpus = {0};
        unsigned moved = 0;

        for (unsigned i = 0; !rank->sleeps && i < rank->thread_count; i++)
            if (!idset_includes(&rank->planned_cpus, &rank->threads[i].cpus)) {
                moved += rank->threads[i].count;
                idset_unite(&cpus, &rank->threads[i].cpus);
            }
        if (moved > 0 && idset_count(&rank->planned_cpus) > 0)
            findings_add(findings, FINDING_MISMATCH, IDSET_OF(at),
                         "turn the program's own pinning off (GROMACS: -pin off; OpenMP: no CPU "
                         "numbers in OMP_PLACES, GOMP_CPU_AFFINITY or KMP_AFFINITY)",
                         "%u busy thread%s moved to %s, but gpurun gave it %s", moved,
                         plural(moved), NAMED("CPU", &cpus), NAMED("CPU", &rank->planned_cpus));
    }
}
