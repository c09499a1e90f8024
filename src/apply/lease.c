#include "apply/lease.h"

#include "apply/lease_board.h"
#include "apply/lease_flag.h"

#include <errno.h>
#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <sys/signalfd.h>
#include <time.h>

/* The gate is held for a moment only, so a short time limit must not run out there. */
static const double GATE_SECONDS = 10;

struct contender {
    const struct plan *plan;
    const struct lease_terms *terms;
    double deadline;
    struct lease_directory directory;
    struct ticket ticket;

    /* Ctrl-Z is put off until the process is in nobody's way. */
    sigset_t stop;
    bool defers_stop;
};

enum outcome { FAILED, TAKEN, QUEUED };

static double clock_now(void)
{
    struct timespec now;

    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

/* Sleeps until a descriptor stirs or the deadline comes. Waking early is harmless. */
static bool sleep_until(struct pollfd *fds, unsigned count, double deadline)
{
    double milliseconds = (deadline - clock_now()) * 1000 + 1;

    return poll(fds, count, (int)MAX(0, MIN(milliseconds, INT_MAX))) >= 0 || errno == EINTR;
}

static void contender_free(struct contender *contender)
{
    ticket_free(&contender->ticket);
    lease_directory_free(&contender->directory);
    if (contender->defers_stop)
        pthread_sigmask(SIG_UNBLOCK, &contender->stop, NULL);
}

static void stop_defer(struct contender *contender)
{
    sigset_t before;

    sigemptyset(&contender->stop);
    sigaddset(&contender->stop, SIGTSTP);
    pthread_sigmask(SIG_BLOCK, &contender->stop, &before);
    contender->defers_stop = !sigismember(&before, SIGTSTP);
}

/* Returns the raised gate, or -1 with errno set. */
static int gate_pass(const struct contender *contender)
{
    int directory = contender->directory.fd, gate;
    double deadline = MAX(contender->deadline, clock_now() + GATE_SECONDS);

    while ((gate = flag_raise(directory, LEASE_GATE)) < 0 && errno == EAGAIN) {
        AUTO_CLOSE int watch = flag_watch(directory, LEASE_GATE);

        if (watch < 0 ? errno != ESRCH : !sleep_until(&(struct pollfd){watch, 0, 0}, 1, deadline))
            return -1;
        if (clock_now() >= deadline) {
            errno = ETIMEDOUT;
            return -1;
        }
    }
    return gate;
}

/* How many others are on the row's GPUs, or UINT_MAX if it cannot be had. */
static unsigned row_company(const struct board *board, unsigned row)
{
    const struct plan *plan = board->plan;
    unsigned company = 0;

    for (unsigned nth = 0; nth < plan->gpus_per_row; nth++) {
        struct board_gpu gpu = board->gpus[plan_gpu_at(plan, row, nth)];

        if (gpu.promised || gpu.foreign || board->taken[row])
            return UINT_MAX;
        company += gpu.holders;
    }
    return company;
}

static bool row_choose(const struct board *board, unsigned *row)
{
    unsigned least = UINT_MAX;

    for (unsigned candidate = 0; candidate < board->plan->row_count; candidate++) {
        unsigned company = row_company(board, candidate);

        if (company < least) {
            least = company;
            *row = candidate;
        }
    }
    return least < UINT_MAX;
}

static enum outcome directory_failed(const struct contender *contender, struct error *err)
{
    lease_directory_fail(&contender->directory, err);
    return FAILED;
}

/* Looks once, behind the gate, and takes a row or a place in the queue. */
static enum outcome contender_try(struct contender *contender, unsigned *row,
                                  struct watches *watches, struct error *err)
{
    AUTO_CLOSE int gate = gate_pass(contender);
    AUTO(board) board = {.directory = &contender->directory, .plan = contender->plan};

    if (gate < 0 && errno == ETIMEDOUT) {
        error_set(err, "a stopped process has locked %.400s/" LEASE_GATE,
                  contender->directory.path);
        return FAILED;
    }
    if (gate < 0 || !board_read(&board, contender->ticket, watches))
        return directory_failed(contender, err);
    if (row_choose(&board, row)) {
        ticket_free(&contender->ticket);
        return board_claim(&board, *row) ? TAKEN : directory_failed(contender, err);
    }
    /* The mark of an outer gpurun is lost when a program clears the environment. To wait for a
     * slot that is freed only after this process ends would be to wait for ever. */
    bool queued = contender->ticket.flag >= 0;
    unsigned ancestor = queued ? 0 : board_find_ancestor(&board, row);

    if (ancestor && *row < contender->plan->row_count)
        return TAKEN;
    if (ancestor) {
        error_set(err,
                  "cannot wait for a second lease inside that of process %u; let the variable "
                  "GPURUN_PLACED through, and the first is used",
                  ancestor);
        return FAILED;
    }
    if (clock_now() >= contender->deadline) {
        error_set(err, "no GPU slot came free within the %g s of --lease-timeout",
                  contender->terms->timeout);
        return FAILED;
    }
    if (!queued && !board_enqueue(&board, &contender->ticket))
        return directory_failed(contender, err);
    return QUEUED;
}

static void contender_announce(const struct contender *contender)
{
    char text[512];

    snprintf(text, sizeof text, "waiting for a GPU slot (%u per GPU; leases in %.400s)",
             contender->plan->facts.request->slots_per_gpu, contender->directory.path);
    if (contender->terms->announce_wait)
        contender->terms->announce_wait(text);
}

static bool contender_wait(struct contender *contender, struct watches *watches)
{
    if (contender->defers_stop) {
        int stop = signalfd(-1, &contender->stop, SFD_CLOEXEC);

        if (stop < 0 || !watches_add(watches, stop, POLLIN))
            return false;
    }
    if (!sleep_until(watches->fds, watches->count, contender->deadline))
        return false;
    if (contender->defers_stop && watches->fds[watches->count - 1].revents) {
        ticket_free(&contender->ticket);
        pthread_sigmask(SIG_UNBLOCK, &contender->stop, NULL);
        stop_defer(contender);
    }
    return true;
}

bool lease_take(const struct plan *plan, const struct lease_terms *terms, unsigned *row,
                struct error *err)
{
    *row = plan->own_row;
    if (plan->gpus_per_row == 0)
        return true;
    AUTO(contender)
    contender = {.plan = plan,
                 .terms = terms,
                 .deadline = terms->has_timeout ? clock_now() + terms->timeout : HUGE_VAL,
                 .ticket = NO_TICKET};

    if (!lease_directory_open(&contender.directory, terms->directory, err))
        return false;
    stop_defer(&contender);
    for (bool first = true;; first = false) {
        AUTO(watches) watches = {0};
        enum outcome outcome = contender_try(&contender, row, &watches, err);

        if (outcome != QUEUED)
            return outcome == TAKEN;
        if (first)
            contender_announce(&contender);
        if (!contender_wait(&contender, &watches))
            return lease_directory_fail(&contender.directory, err);
    }
}
