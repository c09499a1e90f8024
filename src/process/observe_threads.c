/* Which of a rank's threads are busy, where they may run, and how long they wait. */
#include "process/observe_parts.h"

#include "base/array.h"
#include "base/file.h"
#include "base/kernel.h"
#include "base/proc.h"

/* A busy thread wants a CPU for this part of the time. Threads that are crowded sleep at barriers,
 * so it is well below a half. */
static const double BUSY = 0.25;
/* On a crowded CPU a thread that only polls waits long too, but it hardly runs. */
static const double LEAST_OF_BUSIEST = 0.02;

struct thread_counter {
    pid_t tid;
    uint64_t birth;
    bool runnable;
    unsigned last_cpu;
    double running, waiting; /* seconds */
    uint64_t slices;
};

static bool read_schedstat(struct thread_counter *thread, int tasks)
{
    uint64_t fields[3];
    char line[128];

    file_read_at(tasks, line, sizeof line, "%d/schedstat", thread->tid);
    struct text rest = text_of(line), field;

    for (size_t i = 0; i < LENGTH(fields); i++)
        if (!text_split(&rest, ' ', &field) || !text_to_u64(field, &fields[i]))
            return false;
    if (fields[2] == 0) /* the kernel has the file, but does not count */
        return false;
    thread->running = (double)fields[0] / 1e9;
    thread->waiting = (double)fields[1] / 1e9;
    thread->slices = fields[2];
    return true;
}

static bool read_process(struct thread_counters *counters, pid_t pid, struct error *err)
{
    AUTO(listing) tids = file_list("/proc/%d/task", pid);
    AUTO_CLOSE int tasks = file_open_directory("/proc/%d/task", pid);
    const double tick = 1.0 / (double)sysconf(_SC_CLK_TCK);

    for (size_t i = 0; i < tids.count; i++) {
        struct proc_stat stat;
        char line[1024];
        unsigned tid;

        if (!text_to_unsigned(text_of(tids.entries[i]->d_name), &tid) ||
            file_read_at(tasks, line, sizeof line, "%u/stat", tid) <= 0 ||
            !proc_stat_parse(&stat, line) || stat.state == 'Z')
            continue;
        struct thread_counter *thread = ARRAY_APPEND(counters->threads, counters->count, err);

        if (!thread)
            return false;
        *thread = (struct thread_counter){
            .tid = (pid_t)tid,
            .birth = stat.birth,
            .runnable = stat.state == 'R',
            .last_cpu = stat.last_cpu,
            .running = (double)(stat.user_time + stat.system_time) * tick,
        };
        counters->has_waiting |= read_schedstat(thread, tasks);
    }
    return true;
}

static int compare_tids(const void *a, const void *b)
{
    return ((const struct thread_counter *)a)->tid - ((const struct thread_counter *)b)->tid;
}

bool thread_counters_read(struct thread_counters *counters, const struct pids *family,
                          struct error *err)
{
    *counters = (struct thread_counters){.time = observe_now()};
    for (unsigned i = 0; i < family->count; i++)
        if (!read_process(counters, family->items[i], err))
            return false;
    if (counters->count > 0)
        qsort(counters->threads, counters->count, sizeof *counters->threads, compare_tids);
    return true;
}

void thread_counters_free(struct thread_counters *counters)
{
    free(counters->threads);
}

/* Parts of the time between two readings. */
struct activity {
    double running, waiting;
    bool never_slept;
};

static struct activity activity_of(const struct thread_counter *now,
                                   const struct thread_counters *before, double seconds)
{
    const struct thread_counter *then =
        before->count ? bsearch(now, before->threads, before->count, sizeof *now, compare_tids)
                      : NULL;

    /* A thread that calls exec takes over the number and the birth of the first one. */
    if (!then || then->birth != now->birth || then->running > now->running)
        return (struct activity){0};
    struct activity activity = {
        .running = (now->running - then->running) / seconds,
        .waiting = MIN(MAX(now->waiting - then->waiting, 0) / seconds, 1),
        .never_slept = then->runnable && now->runnable && then->slices == now->slices,
    };

    /* A wait is counted only when it ends. */
    if (activity.never_slept)
        activity.waiting = MAX(1 - activity.running, 0);
    return activity;
}

/* A thread that has ended by now is left out. */
static bool add_thread(struct rank_evidence *rank, const struct thread_counter *thread,
                       double waiting, struct error *err)
{
    struct thread_evidence evidence = {
        .count = 1, .last_cpu = thread->last_cpu, .waiting = waiting};

    return !kernel_get_cpus(thread->tid, &evidence.cpus) ||
           evidence_add_threads(rank, &evidence, err);
}

bool observe_threads(struct rank_evidence *rank, const struct thread_counters *before,
                     const struct thread_counters *after, struct error *err)
{
    const struct thread_counter *const end = after->threads + after->count, *first = NULL;
    const double seconds = MAX(after->time - before->time, 1e-3);
    double busiest = 0;

    free(rank->threads);
    rank->threads = NULL;
    rank->thread_count = 0;
    if (!after->threads)
        return true;
    for (const struct thread_counter *thread = after->threads; thread < end; thread++) {
        busiest = MAX(busiest, activity_of(thread, before, seconds).running);
        if (!first || thread->tid == rank->pid)
            first = thread;
    }
    for (const struct thread_counter *thread = after->threads; thread < end; thread++) {
        const struct activity activity = activity_of(thread, before, seconds);

        if ((activity.never_slept || (activity.running + activity.waiting >= BUSY &&
                                      activity.running >= LEAST_OF_BUSIEST * busiest)) &&
            !add_thread(rank, thread, after->has_waiting ? activity.waiting : UNMEASURED, err))
            return false;
    }
    rank->sleeps = rank->thread_count == 0;
    return !rank->sleeps || !first || add_thread(rank, first, 0, err);
}
