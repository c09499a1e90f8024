/* --watch: a process beside the rank, which reports when the rank has ended. */
#include "command.h"

#include "base/proc.h"
#include "base/subprocess.h"
#include "process/observe_watch.h"
#include "view/findings.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <string.h>

/* One thread samples, and may hang in a driver. The other only waits for the rank's end: Slurm
 * kills what is left of a step a moment after its last task. */
static struct {
    const struct settings *settings;
    const struct machine *machine;
    struct rank_evidence rank;
    pthread_mutex_t lock;
    struct watch_result result;
} watcher = {.lock = PTHREAD_MUTEX_INITIALIZER};

static void publish(const struct watch_result *result)
{
    pthread_mutex_lock(&watcher.lock);
    watcher.result = *result;
    pthread_mutex_unlock(&watcher.lock);
}

static void *follow(void *unused)
{
    struct error err;

    watch_follow(watcher.machine, &watcher.rank, publish, &err);
    report("warning: --watch has stopped looking at process %d: %s", watcher.rank.pid, err.text);
    return unused;
}

static void write_report(FILE *out, struct judgement judgement)
{
    const struct evidence *evidence = &judgement.observation->evidence;
    struct strbuf line = STRBUF(1000);
    const struct rank_evidence *rank = evidence->ranks;
    const bool is_sure = idset_count(&rank->gpus) > 0 || idset_count(&rank->given_gpus) == 0;

    judgement_name_ranks(&line, evidence, IDSET_OF(0));
    strbuf_add(&line, ": ", "%s: ",
               judgement.findings->count > 0 ? "POOR"
               : is_sure                     ? "ok"
                                             : "no finding");
    judgement_describe_rank(&line, evidence->machine, rank);
    fprintf(out, "gpurun: %s\n", line.text);
    judgement_write_text(out, judgement, "gpurun: ");
}

static void conclude(void)
{
    AUTO(observation) observation = {.evidence.machine = watcher.machine};
    AUTO(findings) findings = {0};
    struct error err;

    pthread_mutex_lock(&watcher.lock);
    if (!watch_conclude(&watcher.result, &observation, &findings, &err))
        report("warning: --watch cannot report on process %d: %s", watcher.rank.pid, err.text);
    else if (findings.count > 0 || watcher.settings->verbosity > VERBOSITY_QUIET)
        judgement_send(STDERR_FILENO,
                       watcher.settings->format == FORMAT_JSON ? judgement_write_json
                                                               : write_report,
                       (struct judgement){&observation, &findings, "watch", NULL}, &err);
}

/* Linux has had a pidfd since 5.3. */
static void await_end(int pidfd, uint64_t birth)
{
    enum { POLLING_MILLISECONDS = 10 };

    while (poll(&(struct pollfd){pidfd, POLLIN, 0}, 1, pidfd < 0 ? POLLING_MILLISECONDS : -1) <= 0)
        if (proc_has_ended(watcher.rank.pid, birth))
            return;
}

/* It outlasts the signals that end the job, so as to report on it. */
static _Noreturn void run_watcher(int own_pidfd, uint64_t birth)
{
    enum { STACK_SIZE = 1 << 21 }; /* for a driver's library, whatever the rank's limit is */
    /* One of the first three is free if the rank was started without it. */
    const int pidfd = fcntl(own_pidfd, F_DUPFD, STDERR_FILENO + 1);
    pthread_attr_t attributes;
    pthread_t thread;

    /* A launcher waits for the rank's stderr to close, and so for the report. Any other file would
     * keep a pipeline waiting, or a lease held. */
    subprocess_close_files(pidfd);
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_SIZE);
    if (pthread_create(&thread, &attributes, follow, NULL) != 0)
        report("warning: --watch cannot start a thread");
    await_end(pidfd, birth);
    conclude();
    _exit(EXIT_SUCCESS);
}

static void describe_rank(struct rank_evidence *rank, const struct job *job,
                          const struct placement *placement)
{
    const unsigned job_rank = job->facts->launch.job_rank;

    *rank = (struct rank_evidence){.pid = getpid(),
                                   .rank = job_rank <= INT_MAX ? (int)job_rank : NO_RANK,
                                   .planned_cpus = placement->cpus,
                                   .given_gpus = gpu_list_members(&placement->gpus),
                                   .gpus_are_planned = !job->pool.anonymous};
}

bool watch_start(const struct job *job, const struct placement *placement, struct error *err)
{
    AUTO_CLOSE int pidfd = proc_open_pidfd(getpid());
    struct proc_stat stat;

    if (getpid() == 1)
        return fail(err, "--watch cannot outlast a container's first process; start the container "
                         "with an init process");
    if (!proc_stat_read(&stat, getpid()) || stat.parent != getppid())
        return fail(err, "--watch needs the /proc of this PID namespace");
    watcher.settings = job->facts->settings;
    watcher.machine = job->facts->machine;
    describe_rank(&watcher.rank, job, placement);
    watcher.result.rank = watcher.rank;
    watcher.result.cpus = placement->cpus;
    const int started = subprocess_detach();

    if (started == 0)
        run_watcher(pidfd, stat.birth);
    return started > 0 || fail(err, "--watch cannot start a process: %s", strerror(errno));
}
