#include "base/subprocess.h"

#include "base/proc.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>

/* It lies behind the result. */
struct outcome {
    bool finished, succeeded;
    struct error err;
};

static _Noreturn void child_work(struct subprocess child, int output, void *result,
                                 struct outcome *outcome)
{
    int null = open("/dev/null", O_RDWR);

    prctl(PR_SET_PDEATHSIG, SIGKILL);
    dup2(null, STDIN_FILENO);
    dup2(child.work ? null : output, STDOUT_FILENO);
    if (child.silent)
        dup2(null, STDERR_FILENO);
    if (child.work) {
        outcome->succeeded = child.work(child.input, result, &outcome->err);
    } else {
        execvpe(*child.argv, child.argv, child.env);
        error_set(&outcome->err, "cannot run %s: %s", *child.argv, strerror(errno));
    }
    outcome->finished = true;
    _exit(0);
}

/* The pipe's other end closes with the child. False if that takes too long. */
static bool output_read(int pipe, unsigned seconds, char *next, const char *end)
{
    for (ssize_t got = 1; got > 0; next += MAX(got, 0)) {
        if (TEMP_FAILURE_RETRY(poll(&(struct pollfd){pipe, POLLIN, 0}, 1, (int)seconds * 1000)) < 1)
            return false;
        got = read(pipe, next, (size_t)(end - next));
    }
    return true;
}

bool subprocess_share(struct subprocess child, struct shared *result, size_t size,
                      struct error *err)
{
    char *memory = mmap(NULL, size + sizeof(struct outcome), PROT_READ | PROT_WRITE,
                        MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    int ends[2], status = 0;

    if (memory == MAP_FAILED)
        return fail_memory(err);
    *result = (struct shared){memory, size + sizeof(struct outcome)};
    if (pipe2(ends, O_CLOEXEC) != 0)
        return fail(err, "cannot make a pipe: %s", strerror(errno));
    AUTO_CLOSE int output = ends[0];
    struct outcome *outcome = (struct outcome *)(memory + size);

    fflush(NULL); /* or a library that calls exit() writes our buffers again */
    pid_t pid = fork();
    int cause = errno;

    if (pid == 0)
        child_work(child, ends[1], memory, outcome);
    close(ends[1]);
    if (pid < 0)
        return fail(err, "cannot start a process: %s", strerror(cause));
    if (!output_read(output, child.seconds, memory, memory + size - 1)) {
        /* No wait follows: a process that is stuck in a driver outlasts the signal. */
        kill(pid, SIGKILL);
        return fail(err, "no answer within %u s", child.seconds);
    }
    descriptor_close(&output); /* a command that has more to say must not wait for a reader */
    output = -1;
    TEMP_FAILURE_RETRY(waitpid(pid, &status, 0));
    if (outcome->finished)
        return outcome->succeeded || fail(err, "%s", outcome->err.text);
    return (!child.work && status == 0) ||
           fail(err, "it crashed (%s)", WIFSIGNALED(status) ? strsignal(WTERMSIG(status)) : "exit");
}

void shared_free(struct shared *shared)
{
    if (shared->memory)
        munmap(shared->memory, shared->size);
}

bool subprocess_run(struct subprocess child, void *result, size_t size, struct error *err)
{
    AUTO(shared) shared = {0};

    return subprocess_share(child, &shared, size, err) && memcpy(result, shared.memory, size);
}

int subprocess_detach(void)
{
    pid_t pid = fork();
    int status = 0;
    sigset_t all;

    if (pid == 0) {
        sigfillset(&all);
        sigprocmask(SIG_SETMASK, &all, NULL);
        setsid();
        if ((pid = fork()) == 0)
            return 0;
        _exit(pid < 0 ? errno : 0);
    }
    if (pid < 0)
        return -1;
    TEMP_FAILURE_RETRY(waitpid(pid, &status, 0));
    errno = WIFEXITED(status) ? WEXITSTATUS(status) : EINTR;
    return status == 0 ? 1 : -1;
}

void subprocess_close_files(int kept)
{
    const int null = open("/dev/null", O_RDWR);
    AUTO(pids) fds = pids_list("/proc/self/fd");

    dup2(null, STDIN_FILENO);
    dup2(null, STDOUT_FILENO);
    for (unsigned i = 0; i < fds.count; i++)
        if (fds.items[i] > STDERR_FILENO && fds.items[i] != kept)
            close(fds.items[i]);
}
