/* One sample of all ranks of the node. */
#include "process/observe_parts.h"

#include "base/subprocess.h"

#include <string.h>

static const double SAMPLING_SECONDS = 1;
/* A rank without a GPU is taken to be starting while it is younger, or does not compute. */
static const double STARTING_SECONDS = 10;
enum { DRIVER_TIMEOUT = 30 };

static bool snapshot_take(const void *machine, void *snapshot, struct error *err)
{
    (void)err;
    gpu_snapshot_read(snapshot, machine);
    return true;
}

static void snapshot_take_in_child(struct gpu_snapshot *snapshot, const struct machine *machine)
{
    const struct subprocess child = {
        .work = snapshot_take, .input = machine, .seconds = DRIVER_TIMEOUT, .silent = true};
    struct error cause;

    if (machine->gpu_count == 0 || subprocess_run(child, snapshot, sizeof *snapshot, &cause))
        return;
    error_set(&snapshot->fault, "asking the driver failed: %.400s", cause.text);
    idset_add_range(&snapshot->clients.unread, 0, machine->gpu_count);
}

/* One rank during the sample. */
struct subject {
    const struct found_rank *found;
    struct thread_counters before;
    bool gpus_are_certain;
};

struct subjects {
    struct subject *items; /* in the order of evidence->ranks */
    unsigned count;
};

static void subjects_free(struct subjects *subjects)
{
    for (unsigned i = 0; i < subjects->count; i++)
        thread_counters_free(&subjects->items[i].before);
    free(subjects->items);
}

static bool subject_start(struct subject *subject, struct observation *observation,
                          const struct gpu_snapshot *snapshot, struct error *err)
{
    const struct found_rank *found = subject->found;
    const unsigned at = observation->evidence.rank_count;
    struct rank_evidence *rank = evidence_add_rank(&observation->evidence, err);
    AUTO_FREE char **env = proc_read_words(found->family.items[0], "environ");

    if (!rank)
        return false;
    if (!env)
        return fail_memory(err);
    rank->pid = found->family.items[0];
    memcpy(rank->name, found->stat.name, sizeof rank->name);
    observe_variables(rank, observation->evidence.machine, env);
    subject->gpus_are_certain = observe_gpus(observation, at, &found->family, snapshot);
    if (!found->is_readable)
        idset_add(&observation->gaps[GAP_PRIVATE], at);
    return thread_counters_read(&subject->before, &found->family, err);
}

static bool subject_finish(const struct subject *subject, struct observation *observation,
                           unsigned at, double snapshot_time, struct error *err)
{
    const struct found_rank *found = subject->found;
    struct rank_evidence *rank = &observation->evidence.ranks[at];
    AUTO(thread_counters) after = {0};
    const double age = snapshot_time - (double)found->stat.birth / (double)sysconf(_SC_CLK_TCK);

    if (!thread_counters_read(&after, &found->family, err) ||
        !observe_threads(rank, &subject->before, &after, err))
        return false;
    if (!after.has_waiting)
        idset_add(&observation->gaps[GAP_WAITING], at);
    rank->had_time = subject->gpus_are_certain &&
                     (idset_count(&rank->gpus) > 0 || (age >= STARTING_SECONDS && !rank->sleeps));
    if (subject->gpus_are_certain && !rank->had_time && idset_count(&rank->given_gpus) > 0)
        idset_add(&observation->gaps[GAP_STARTING], at);
    return true;
}

static bool has_ended(const struct subject *subject, const struct rank_evidence *rank)
{
    struct proc_stat stat;

    return rank->thread_count == 0 || !proc_stat_read(&stat, rank->pid) ||
           stat.birth != subject->found->stat.birth;
}

/* A batch script and a daemon that a rank has left behind have a rank's variables too. */
static bool only_inherits_rank(const struct subjects *subjects, const struct evidence *evidence,
                               unsigned at)
{
    const struct found_rank *found = subjects->items[at].found;
    const struct rank_evidence *rank = &evidence->ranks[at];

    if (found->is_named || !rank->sleeps || idset_count(&rank->gpus) > 0 ||
        !subjects->items[at].gpus_are_certain)
        return false;
    for (unsigned other = 0; other < subjects->count; other++)
        if (subjects->items[other].found->variables.launched == found->variables.launched &&
            (!evidence->ranks[other].sleeps || idset_count(&evidence->ranks[other].gpus) > 0))
            return true;
    return !found->variables.is_placed && found->variables.ranks < 2;
}

struct order_item {
    pid_t launcher, pid;
    int rank;
    unsigned at;
};

static int compare_ranks(const void *first, const void *second)
{
    const struct order_item *a = first, *b = second;

    return a->launcher != b->launcher ? a->launcher - b->launcher
           : a->rank != b->rank       ? COMPARE(a->rank, b->rank)
                                      : a->pid - b->pid;
}

/* The job has the GPUs that its launcher was left; where that is not known, those that we were. */
static bool add_job_gpus(struct evidence *evidence, pid_t launcher, char *const *own_env,
                         struct error *err)
{
    AUTO_FREE char **env = proc_read_words(launcher, "environ");

    if (!env)
        return fail_memory(err);
    if (!observe_visible_gpus(evidence->machine, env, &evidence->job_gpus) &&
        !observe_visible_gpus(evidence->machine, own_env, &evidence->job_gpus))
        idset_add_range(&evidence->job_gpus, 0, evidence->machine->gpu_count);
    return true;
}

/* Moves the ranks that count from *all to *kept, job by job and in the order of their numbers. */
static bool keep_ranks(struct observation *kept, struct observation *all,
                       const struct subjects *subjects, char *const *env, struct error *err)
{
    AUTO_FREE struct order_item *order = calloc(subjects->count + 1, sizeof *order);
    unsigned count = 0;

    if (!order)
        return fail_memory(err);
    for (unsigned at = 0; at < subjects->count; at++) {
        const struct rank_evidence *rank = &all->evidence.ranks[at];

        if (!has_ended(&subjects->items[at], rank) &&
            !only_inherits_rank(subjects, &all->evidence, at))
            order[count++] =
                (struct order_item){subjects->items[at].found->launcher, rank->pid, rank->rank, at};
    }
    qsort(order, count, sizeof *order, compare_ranks);
    kept->driver_fault = all->driver_fault;
    kept->evidence.is_whole_job = count > 0 && order[0].launcher == order[count - 1].launcher &&
                                  subjects->items[order[0].at].found->variables.ranks == count;
    kept->evidence.is_mapped =
        kept->evidence.is_whole_job && subjects->items[order[0].at].found->variables.is_mapped;
    for (unsigned i = 0; i < count; i++) {
        struct rank_evidence *rank = evidence_add_rank(&kept->evidence, err);

        if (!rank || ((i == 0 || order[i].launcher != order[i - 1].launcher) &&
                      !add_job_gpus(&kept->evidence, order[i].launcher, env, err)))
            return false;
        *rank = all->evidence.ranks[order[i].at];
        all->evidence.ranks[order[i].at] = (struct rank_evidence){0};
        for (enum gap gap = 0; gap < GAP_KINDS; gap++)
            if (idset_has(&all->gaps[gap], order[i].at))
                idset_add(&kept->gaps[gap], i);
    }
    return true;
}

static bool sample(struct observation *all, struct subjects *subjects,
                   const struct gpu_snapshot *snapshot, double snapshot_time, struct error *err)
{
    const double start = observe_now();

    for (unsigned at = 0; at < subjects->count; at++)
        if (!subject_start(&subjects->items[at], all, snapshot, err))
            return false;
    for (unsigned at = 0; at < subjects->count; at++) {
        const struct pids *family = &subjects->items[at].found->family;

        observe_peak_memory(&all->evidence.ranks[at], family);
        if (!observe_pages(&all->evidence.ranks[at], family, &all->evidence.machine->topology, err))
            return false;
    }
    if (subjects->count > 0)
        observe_sleep(start + SAMPLING_SECONDS - observe_now());
    for (unsigned at = 0; at < subjects->count; at++)
        if (!subject_finish(&subjects->items[at], all, at, snapshot_time, err))
            return false;
    return true;
}

bool observe_node(struct observation *observation, const struct pids *pids, char *const *env,
                  struct error *err)
{
    const struct machine *machine = observation->evidence.machine;
    const double snapshot_time = observe_now();
    AUTO_FREE struct gpu_snapshot *snapshot = calloc(1, sizeof *snapshot);
    AUTO(observation) all = {.evidence.machine = machine};
    AUTO(found_ranks) found = {0};
    AUTO(subjects) subjects = {0};

    if (!snapshot)
        return fail_memory(err);
    snapshot_take_in_child(snapshot, machine);
    gpu_snapshot_count(snapshot, &observation->evidence);
    if (!found_ranks_read(&found, machine, snapshot, pids, err))
        return false;
    subjects.items = calloc(found.count + 1, sizeof *subjects.items);
    if (!subjects.items)
        return fail_memory(err);
    for (; subjects.count < found.count; subjects.count++)
        subjects.items[subjects.count].found = &found.items[subjects.count];
    if (!sample(&all, &subjects, snapshot, snapshot_time, err) ||
        !keep_ranks(observation, &all, &subjects, env, err))
        return false;
    /* Nothing is known to idle where the driver does not tell. */
    if (idset_count(&snapshot->clients.unread) > 0)
        observation->evidence.job_gpus = (struct idset){0};
    return true;
}
