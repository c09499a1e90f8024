/* Finds and ends a run's processes. */
#include "tune/run.h"

#include "base/env.h"
#include "base/proc.h"
#include "launch/launch.h"
#include "vendor/daemon.h"
#include "vendor/vendor.h"

#include <signal.h>
#include <string.h>

enum {
    POLLS_PER_SECOND = 20,
    LINGER_SECONDS = 2,
    GRACE_SECONDS = 5, /* mpirun and srun need a few to end the ranks of other nodes */
};

struct processes {
    pid_t *pids;
    size_t count;
    size_t daemons; /* a vendor's, which are not among `pids`: they end when their clients have */
};

static void processes_free(struct processes *processes)
{
    free(processes->pids);
}

static bool end_work(pid_t pid, bool *ended, struct error *err)
{
    for (unsigned vendor = 0; vendor < vendor_count; vendor++)
        if (vendors[vendor]->daemon && !vendors[vendor]->daemon->end_work(pid, ended, err))
            return false;
    return true;
}

static bool is_daemon(const char *name)
{
    for (unsigned vendor = 0; vendor < vendor_count; vendor++)
        if (vendors[vendor]->daemon &&
            text_matches(text_of(name), vendors[vendor]->daemon->processes))
            return true;
    return false;
}

static bool has_id(pid_t pid, const char *id)
{
    AUTO_FREE char **env = proc_read_words(pid, "environ");

    return env && text_is(env_text(env, RUN_VARIABLE), id);
}

/* The run's living processes. */
static struct processes processes_find(pid_t launcher, const char *id)
{
    AUTO(pids) all = pids_list("/proc");
    struct processes found = {.pids = calloc(all.count + 1, sizeof *found.pids)};

    for (size_t i = 0; found.pids && i < all.count; i++) {
        const pid_t pid = all.items[i];
        struct proc_stat stat;

        if ((pid != launcher && getsid(pid) != launcher && !has_id(pid, id)) ||
            !proc_stat_read(&stat, pid) || stat.state == 'Z')
            continue;
        if (is_daemon(stat.name))
            found.daemons++;
        else
            found.pids[found.count++] = pid;
    }
    return found;
}

static bool processes_are_gone(pid_t launcher, const char *id, bool with_daemons, unsigned seconds)
{
    for (unsigned polls = seconds * POLLS_PER_SECOND;; polls--) {
        AUTO(processes) left = processes_find(launcher, id);

        if (left.count == 0 && !(with_daemons && left.daemons > 0))
            return true;
        if (polls == 0)
            return false;
        usleep(1000000 / POLLS_PER_SECOND);
    }
}

void run_processes_await(pid_t launcher, const char *id)
{
    processes_are_gone(launcher, id, true, LINGER_SECONDS);
}

static void processes_signal(const struct processes *processes, int signal)
{
    for (size_t i = 0; i < processes->count; i++)
        kill(processes->pids[i], signal);
}

static bool is_launcher(pid_t pid)
{
    AUTO_FREE char **argv = proc_read_words(pid, "cmdline");

    return argv && *argv && command_find(argv, NULL).is_launcher;
}

/* Ending work takes time, in which a rank that is still starting may become a client. So the others
 * are asked again, until none of them has any. */
static bool end_all_work(const struct processes *all, struct error *err)
{
    AUTO_FREE bool *ended = calloc(all->count + 1, sizeof *ended);

    if (!ended)
        return fail_memory(err);
    for (bool any = true; any;) {
        any = false;
        for (size_t i = 0; i < all->count; i++) {
            if (ended[i])
                continue;
            if (!end_work(all->pids[i], &ended[i], err))
                return false;
            any |= ended[i];
        }
    }
    return true;
}

/* A rank whose work is ended may exit, whereupon mpirun would signal the others while they still
 * have theirs. So launchers are stopped meanwhile; no other process is, as it may have work. */
static bool end_work_and_signal(pid_t launcher, const char *id, int signal, struct error *err)
{
    AUTO(processes) all = processes_find(launcher, id);
    struct processes stopped = {.pids = calloc(all.count + 1, sizeof(pid_t))};
    bool safe = (all.pids && stopped.pids) || fail_memory(err);

    for (size_t i = 0; safe && i < all.count; i++)
        if (is_launcher(all.pids[i]))
            stopped.pids[stopped.count++] = all.pids[i];
    processes_signal(&stopped, SIGSTOP);
    safe = safe && end_all_work(&all, err);
    if (safe)
        processes_signal(&all, signal);
    processes_signal(&stopped, SIGCONT);
    processes_free(&stopped);
    return safe;
}

bool run_processes_end(pid_t launcher, const char *id, struct error *err)
{
    /* The second SIGKILL is for a process that was forked during the first. */
    static const int signals[] = {SIGTERM, SIGKILL, SIGKILL};

    for (size_t i = 0; i < LENGTH(signals); i++) {
        if (!end_work_and_signal(launcher, id, signals[i], err))
            return false;
        if (processes_are_gone(launcher, id, false, GRACE_SECONDS)) {
            run_processes_await(launcher, id);
            return true;
        }
    }
    return fail(err, "a process of session %d outlasts SIGKILL", launcher);
}
