#include "process/lease/queue.h"

#include "base/kernel.h"

#include <errno.h>
#include <math.h>
#include <signal.h>
#include <sys/signalfd.h>
#include <time.h>

/* The gate is held for a moment only, so a short time limit must not run out there. */
static const double GATE_SECONDS = 10;

/* Sleeps until a descriptor stirs or the deadline comes. Waking early is harmless. */
static bool sleep_until(struct pollfd *fds, unsigned count, double deadline)
{
    double milliseconds = (deadline - kernel_seconds(CLOCK_MONOTONIC)) * 1000 + 1;

    return poll(fds, count, (int)MAX(0, MIN(milliseconds, INT_MAX))) >= 0 || errno == EINTR;
}

/* Returns the gate's lock, or -1 with errno set. */
static int gate_take(int directory, double deadline)
{
    int gate;

    while ((gate = lock_take(directory, LOCK_GATE)) < 0 && errno == EAGAIN) {
        AUTO_CLOSE int watch = lock_watch(directory, LOCK_GATE);

        if (watch < 0 ? errno != ESRCH : !sleep_until(&(struct pollfd){watch, 0, 0}, 1, deadline))
            return -1;
        if (kernel_seconds(CLOCK_MONOTONIC) >= deadline) {
            errno = ETIMEDOUT;
            return -1;
        }
    }
    return gate;
}

/* Looks once, behind the gate, and takes a slot or a place in the queue; then *taken is the
 * count of slots. */
static bool try_once(struct queue *queue, const struct settings *settings, double deadline,
                     unsigned *taken, struct error *err)
{
    struct contender *contender = queue->contender;
    const struct lock_directory *directory = &contender->directory;
    AUTO_CLOSE int gate =
        gate_take(directory->fd, MAX(deadline, kernel_seconds(CLOCK_MONOTONIC) + GATE_SECONDS));

    if (gate < 0 && errno == ETIMEDOUT)
        return fail(err, "a stopped process has locked %.400s/" LOCK_GATE, directory->path);
    if (gate < 0 || !queue_read(queue))
        return lock_directory_fail(directory, err);
    if ((*taken = queue_find_free(queue)) < contender->slot_count) {
        queue_leave(contender);
        return queue_claim(contender, &contender->slots[*taken]) ||
               lock_directory_fail(directory, err);
    }
    /* GPURUN_PLACED is lost when a program clears the environment. To wait for a slot that is freed
     * only after this process ends would be to wait for ever. */
    bool queued = contender->ticket_lock >= 0;
    pid_t ancestor = queued ? 0 : queue_find_ancestor(queue, taken);

    if (ancestor)
        return *taken < contender->slot_count ||
               fail(err,
                    "cannot wait for a second lease inside that of process %d; let the variable "
                    "GPURUN_PLACED through, and the first is used",
                    ancestor);
    if (kernel_seconds(CLOCK_MONOTONIC) >= deadline)
        return fail(err, "no GPU slot came free within the %g s of --lease-timeout",
                    settings->lease_timeout);
    return queued || queue_join(queue) || lock_directory_fail(directory, err);
}

/* If one of the blocked signals in `stop` comes, it leaves the queue before it lets it in. */
static bool wait_for_change(struct queue *queue, const sigset_t *stop, double deadline)
{
    int signals = signalfd(-1, stop, SFD_CLOEXEC);

    if (signals < 0 || !queue_watch(queue, signals, POLLIN) ||
        !sleep_until(queue->watches, queue->watch_count, deadline))
        return false;
    if (queue->watches[queue->watch_count - 1].revents) {
        queue_leave(queue->contender);
        pthread_sigmask(SIG_UNBLOCK, stop, NULL);
        pthread_sigmask(SIG_BLOCK, stop, NULL);
    }
    return true;
}

static bool contend(struct contender *contender, const struct settings *settings,
                    const sigset_t *stop, void (*announce_wait)(const char *text), unsigned *taken,
                    struct error *err)
{
    double deadline = settings->has_lease_timeout
                          ? kernel_seconds(CLOCK_MONOTONIC) + settings->lease_timeout
                          : HUGE_VAL;
    char text[512];

    for (;; announce_wait = NULL) {
        AUTO(queue) queue = {.contender = contender};

        if (!try_once(&queue, settings, deadline, taken, err))
            return false;
        if (*taken < contender->slot_count)
            return true;
        if (announce_wait)
            announce_wait(text_format(text, sizeof text,
                                      "waiting for a GPU slot (%u per GPU; leases in %.400s)",
                                      settings->lease_slots, contender->directory.path));
        if (!wait_for_change(&queue, stop, deadline))
            return lock_directory_fail(&contender->directory, err);
    }
}

bool lease_take(const struct machine *machine, const struct settings *settings,
                const struct lease_slot *slots, unsigned count, unsigned overlap,
                void (*announce_wait)(const char *text), unsigned *taken, struct error *err)
{
    const bool splits = overlap > 0 && slots->gpu_count == 1;
    uint64_t layout =
        2 * (uint64_t)settings->lease_slots + (splits ? 1 + ((overlap - 1) << 16) : 0);
    struct contender contender = {machine, slots, count, layout, .ticket_lock = -1};
    sigset_t stop, before;

    /* Ctrl-Z is put off until the process is in nobody's way. */
    sigemptyset(&stop);
    sigaddset(&stop, SIGTSTP);
    pthread_sigmask(SIG_BLOCK, &stop, &before);
    if (sigismember(&before, SIGTSTP))
        sigemptyset(&stop);
    bool took = lock_directory_open(&contender.directory, settings->lease_directory, err) &&
                contend(&contender, settings, &stop, announce_wait, taken, err);

    queue_leave(&contender);
    descriptor_close(&contender.directory.fd);
    pthread_sigmask(SIG_UNBLOCK, &stop, NULL);
    return took;
}
