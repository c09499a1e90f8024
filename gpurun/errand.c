#include "errand.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdalign.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>

/* Shared with the child. */
struct outcome {
    bool finished, succeeded;
    struct error err;
    alignas(max_align_t) char result[];
};

static _Noreturn void errand_do(struct errand errand, struct outcome *outcome)
{
    int null = open("/dev/null", O_WRONLY);

    prctl(PR_SET_PDEATHSIG, SIGKILL);
    dup2(null, STDOUT_FILENO);
    if (errand.silent)
        dup2(null, STDERR_FILENO);
    outcome->succeeded = errand.work(errand.input, outcome->result, &outcome->err);
    outcome->finished = true;
    _exit(0);
}

/* `lifeline` is a pipe whose other end closes with the child. */
static bool errand_await(struct errand errand, pid_t child, int lifeline,
                         const struct outcome *outcome, struct error *err)
{
    int status = 0;

    if (poll(&(struct pollfd){.fd = lifeline}, 1, (int)errand.seconds * 1000) <= 0) {
        /* No wait follows: a process that is stuck in a driver outlasts the signal. */
        kill(child, SIGKILL);
        return fail(err, "no answer within %u s", errand.seconds);
    }
    waitpid(child, &status, 0);
    if (!outcome->finished)
        return fail(err, "it crashed (%s)",
                    WIFSIGNALED(status) ? strsignal(WTERMSIG(status)) : "exit");
    return outcome->succeeded || fail(err, "%s", outcome->err.text);
}

static bool errand_fork(struct errand errand, struct outcome *outcome, struct error *err)
{
    int ends[2];

    if (pipe2(ends, O_CLOEXEC) != 0)
        return fail(err, "cannot make a pipe: %s", strerror(errno));
    AUTO_CLOSE int lifeline = ends[0];
    pid_t child = fork();
    int cause = errno;

    if (child == 0)
        errand_do(errand, outcome);
    close(ends[1]);
    if (child < 0)
        return fail(err, "cannot start a process: %s", strerror(cause));
    return errand_await(errand, child, lifeline, outcome, err);
}

bool errand_run(struct errand errand, void *result, struct error *err)
{
    size_t size = sizeof(struct outcome) + errand.result_size;
    struct outcome *outcome =
        mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);

    if (outcome == MAP_FAILED)
        return fail_memory(err);
    fflush(NULL); /* or a library that calls exit() writes our buffers again */
    bool succeeded = errand_fork(errand, outcome, err);
    if (succeeded)
        memcpy(result, outcome->result, errand.result_size);
    munmap(outcome, size);
    return succeeded;
}
