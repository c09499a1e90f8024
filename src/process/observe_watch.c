#include "process/observe_watch.h"

#include "base/file.h"
#include "base/proc.h"
#include "process/observe_parts.h"

#include <string.h>
#include <time.h>

/* Seconds. A GPU runtime takes longer to start and end than lies between two samples. */
static const double FIRST_PAUSE = 0.01, SEARCHING_PAUSE = 0.1, LONGEST_SEARCHING_PAUSE = 0.5;
static const double STEADY_PAUSE = 1, FIRST_WINDOW = 0.25, LONGEST_WINDOW = 1;
static const double SHORTEST_RUN = 0.5; /* of which it is claimed that it used no GPU */
/* The part of a CPU that counting pages may take, and the rest of the sampling too. */
static const double BUDGET = 0.0025;
/* A finding is told if it held for this part of the time; a short phase is no poor placement. */
static const double LASTING = 1.0 / 3;
static const double NOTABLE_WAITING = 0.25;

struct watch {
    struct observation observation;
    struct watch_result result;
    struct pids family;
    struct pids known;     /* /proc, when it was last listed */
    uint64_t last_pids[2]; /* the latest PID on the node, at the last two samples */
    struct thread_counters counters;
    struct gpu_snapshot *snapshot;
    double next_pages;

    /* Since the start, or since the rank began to use a GPU. */
    double seconds, held[FINDING_KINDS], waited;
    struct finding latest[FINDING_KINDS];
};

static void watch_free(struct watch *watch)
{
    observation_free(&watch->observation);
    pids_free(&watch->family);
    pids_free(&watch->known);
    thread_counters_free(&watch->counters);
    free(watch->snapshot);
}

static double cpu_seconds(void)
{
    return (double)clock() / CLOCKS_PER_SEC;
}

static int compare_pids(const void *a, const void *b)
{
    return COMPARE(*(const pid_t *)a, *(const pid_t *)b);
}

/* Listing /proc takes milliseconds on a large node. A new PID shows there a moment later. */
static bool may_have_forked(struct watch *watch)
{
    char line[128];

    file_read(line, sizeof line, "/proc/loadavg");
    const uint64_t last_pid = strrchr(line, ' ') ? strtoull(strrchr(line, ' '), NULL, 10) : 0;
    const bool is_settled = last_pid > 0 && last_pid == watch->last_pids[1];

    watch->last_pids[1] = watch->last_pids[0];
    watch->last_pids[0] = last_pid;
    return !is_settled;
}

/* `listed` has those with a lower PID. Once PIDs have wrapped around, a parent's is higher. */
static bool descends_from(pid_t pid, const struct pids *old, const struct pids *listed)
{
    struct proc_stat stat = {.parent = pid};

    while (stat.parent >= pid && proc_stat_read(&stat, stat.parent))
        if (pids_has(old, stat.parent) || pids_has(listed, stat.parent))
            return true;
    return false;
}

/* Only a process that is new since the last sample is asked for its parent. */
static bool update_family(struct watch *watch, struct error *err)
{
    AUTO(pids) before = watch->known;
    AUTO(pids) old = watch->family;

    watch->known = pids_list("/proc");
    watch->family = (struct pids){0};
    for (size_t i = 0; i < watch->known.count; i++) {
        const pid_t pid = watch->known.items[i];
        bool belongs = pids_has(&old, pid);

        if (!belongs &&
            !(before.count && bsearch(&pid, before.items, before.count, sizeof pid, compare_pids)))
            belongs = descends_from(pid, &old, &watch->family);
        if (belongs && !pids_add(&watch->family, pid, err))
            return false;
    }
    return true;
}

static void forget_start(struct watch *watch)
{
    watch->seconds = watch->waited = 0;
    memset(watch->held, 0, sizeof watch->held);
}

/* A rank that has opened no GPU's file spares the driver the question, and us its library. */
static void sample_gpus(struct watch *watch, struct rank_evidence *rank)
{
    const bool had_gpu = idset_count(&rank->gpus) > 0;
    bool may_use = false;

    for (unsigned i = 0; !may_use && i < watch->family.count; i++)
        may_use = observe_may_use_gpu(watch->observation.evidence.machine, watch->family.items[i]);
    memset(watch->observation.evidence.gpus, 0, sizeof watch->observation.evidence.gpus);
    if (!may_use)
        return;
    memset(watch->snapshot, 0, offsetof(struct gpu_snapshot, clients.at));
    gpu_snapshot_read(watch->snapshot, watch->observation.evidence.machine);
    gpu_snapshot_count(watch->snapshot, &watch->observation.evidence);
    observe_gpus(&watch->observation, 0, &watch->family, watch->snapshot);
    if (!had_gpu && idset_count(&rank->gpus) > 0)
        forget_start(watch);
}

static bool sample_threads(struct watch *watch, struct rank_evidence *rank, struct error *err)
{
    AUTO(thread_counters) before = watch->counters;

    if (!thread_counters_read(&watch->counters, &watch->family, err))
        return false;
    if (before.count == 0 || watch->counters.count == 0)
        return true;
    if (!watch->counters.has_waiting)
        idset_add(&watch->observation.gaps[GAP_WAITING], 0);
    return observe_threads(rank, &before, &watch->counters, err);
}

static bool sample_pages(struct watch *watch, struct rank_evidence *rank, struct error *err)
{
    const double now = observe_now(), age = now - watch->result.start, cpu = cpu_seconds();

    if (now < watch->next_pages || idset_count(&rank->gpus) == 0)
        return true;
    if (!observe_pages(rank, &watch->family, &watch->observation.evidence.machine->topology, err))
        return false;
    watch->next_pages = now + MIN(MAX((cpu_seconds() - cpu) / BUDGET, age / 2), age);
    return true;
}

static bool is_in_doubt(const struct observation *observation)
{
    return idset_has(&observation->gaps[GAP_DRIVER], 0) ||
           idset_has(&observation->gaps[GAP_NAMESPACE], 0) ||
           idset_has(&observation->gaps[GAP_HIDDEN_GPUS], 0);
}

static bool tally(struct watch *watch, const struct rank_evidence *rank, double seconds,
                  struct error *err)
{
    AUTO(findings) findings = {0};
    bool counted[FINDING_KINDS] = {0};
    double waiting = 0;

    if (!judge(&watch->observation.evidence, &findings, err))
        return false;
    watch->seconds += seconds;
    for (unsigned i = 0; i < findings.count; i++) {
        const enum finding_kind kind = findings.items[i].kind;

        watch->held[kind] += counted[kind] ? 0 : seconds;
        watch->latest[kind] = findings.items[i];
        counted[kind] = true;
    }
    for (unsigned i = 0; i < rank->thread_count; i++)
        waiting += rank->threads[i].waiting;
    if (!counted[FINDING_CROWDED_THREADS] && waiting > NOTABLE_WAITING * rank->thread_count)
        watch->waited += seconds;
    /* This one is about the whole run, so it holds or it does not. */
    watch->held[FINDING_GPU_UNUSED] = counted[FINDING_GPU_UNUSED] ? watch->seconds : 0;
    return true;
}

static void sum_up(struct watch *watch, const struct rank_evidence *rank)
{
    struct watch_result *result = &watch->result;

    result->rank = *rank;
    result->rank.threads = NULL;
    result->rank.thread_count = 0;
    result->rank.numa_bytes = NULL;
    if (rank->thread_count > 0 && evidence_busy_threads(rank) >= result->busy_threads) {
        result->cpus = evidence_cpus(rank);
        result->busy_threads = evidence_busy_threads(rank);
    }
    result->finding_count = 0;
    for (enum finding_kind kind = 0; kind < FINDING_KINDS; kind++)
        if (watch->held[kind] > LASTING * watch->seconds)
            result->findings[result->finding_count++] = watch->latest[kind];
    for (enum gap gap = 0; gap < GAP_KINDS; gap++)
        result->gaps[gap] = idset_has(&watch->observation.gaps[gap], 0);
    if (idset_count(&rank->gpus) > 0)
        result->gaps[GAP_DRIVER] = result->gaps[GAP_NAMESPACE] = result->gaps[GAP_HIDDEN_GPUS] = 0;
    result->gaps[GAP_OTHER_WAITING] = watch->waited > LASTING * watch->seconds;
    result->driver_fault = watch->observation.driver_fault;
}

static bool sample(struct watch *watch, struct error *err)
{
    struct rank_evidence *rank = watch->observation.evidence.ranks;
    const double now = observe_now(), age = now - watch->result.start;
    const double window = MIN(MAX(age / 4, FIRST_WINDOW), LONGEST_WINDOW);
    struct proc_stat stat;

    if (may_have_forked(watch) && !update_family(watch, err))
        return false;
    if (proc_stat_read(&stat, rank->pid))
        memcpy(rank->name, stat.name, sizeof rank->name);
    observe_peak_memory(rank, &watch->family);
    sample_gpus(watch, rank);
    if (now - watch->counters.time >= window && !sample_threads(watch, rank, err))
        return false;
    rank->had_time =
        idset_count(&rank->gpus) > 0 || (age >= SHORTEST_RUN && !is_in_doubt(&watch->observation));
    if (!tally(watch, rank, now - watch->result.time, err))
        return false;
    watch->result.time = now;
    sum_up(watch, rank);
    return true;
}

/* A sample is costly while the rank starts a GPU, since both want the driver's lock. So that this
 * does not leave the start unseen, a pause is never more than a part of the time so far. */
static double choose_pause(const struct watch *watch, double cost)
{
    const double longest = MAX((observe_now() - watch->result.start) / 5, FIRST_PAUSE);
    const double wanted = idset_count(&watch->result.rank.gpus) == 0
                              ? MIN(MAX(cost / BUDGET, SEARCHING_PAUSE), LONGEST_SEARCHING_PAUSE)
                              : MAX(cost / BUDGET, STEADY_PAUSE);

    return MIN(wanted, longest);
}

void watch_follow(const struct machine *machine, const struct rank_evidence *rank,
                  void (*publish)(const struct watch_result *result), struct error *err)
{
    AUTO(watch) watch = {.observation.evidence.machine = machine, .result.start = observe_now()};
    struct rank_evidence *watched = evidence_add_rank(&watch.observation.evidence, err);

    watch.snapshot = calloc(1, sizeof *watch.snapshot);
    if (!watched || !(watch.snapshot || fail_memory(err)) ||
        !pids_add(&watch.family, rank->pid, err))
        return;
    *watched = *rank;
    watch.result.cpus = rank->planned_cpus;
    watch.result.time = watch.result.start;
    for (;;) {
        const double cpu = cpu_seconds();

        if (!sample(&watch, err))
            return;
        const double cost = cpu_seconds() - cpu;

        publish(&watch.result);
        if (!sample_pages(&watch, watched, err))
            return;
        observe_sleep(choose_pause(&watch, cost));
    }
}

bool watch_conclude(const struct watch_result *result, struct observation *observation,
                    struct findings *findings, struct error *err)
{
    const struct thread_evidence threads = {result->cpus, MAX(result->busy_threads, 1), NO_CPU,
                                            UNMEASURED};
    const bool ended_unseen = observe_now() - result->time > result->time - result->start;
    struct rank_evidence *rank = evidence_add_rank(&observation->evidence, err);

    if (!rank)
        return false;
    *rank = result->rank;
    rank->sleeps = result->busy_threads == 0;
    observation->driver_fault = result->driver_fault;
    for (enum gap gap = 0; gap < GAP_KINDS; gap++)
        if (result->gaps[gap])
            idset_add(&observation->gaps[gap], 0);
    if (idset_count(&rank->gpus) == 0 && idset_count(&rank->given_gpus) > 0 &&
        (ended_unseen || !rank->had_time) && !is_in_doubt(observation))
        idset_add(&observation->gaps[GAP_BRIEF], 0);
    for (const struct finding *finding = result->findings;
         finding < result->findings + result->finding_count; finding++)
        if (finding->kind != FINDING_GPU_UNUSED || !ended_unseen)
            findings_add(findings, finding->kind, &finding->ranks, finding->cure, "%s",
                         finding->text);
    return evidence_add_threads(rank, &threads, err);
}
