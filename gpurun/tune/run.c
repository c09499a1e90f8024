#include "tune/run.h"

#include "base/kernel.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <time.h>

void runner_init(struct runner *runner)
{
    static const int stops[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT};
    struct sigaction action;
    struct stat input;

    *runner = (struct runner){.input_start = -1};
    if (fstat(STDIN_FILENO, &input) == 0 && S_ISREG(input.st_mode))
        runner->input_start = lseek(STDIN_FILENO, 0, SEEK_CUR);
    signal(SIGCHLD, SIG_DFL);
    sigemptyset(&runner->awaited);
    sigaddset(&runner->awaited, SIGCHLD);
    /* One that nohup ignores would be queued all the same once it is blocked. */
    for (size_t i = 0; i < LENGTH(stops); i++)
        if (sigaction(stops[i], NULL, &action) == 0 && action.sa_handler != SIG_IGN)
            sigaddset(&runner->awaited, stops[i]);
    sigprocmask(SIG_BLOCK, &runner->awaited, &runner->original_mask);
}

static _Noreturn void child_exec(const struct runner *runner, struct run run, const char *id)
{
    setsid();
    if (runner->input_start < 0 || lseek(STDIN_FILENO, runner->input_start, SEEK_SET) < 0)
        dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
    dup2(run.output, STDOUT_FILENO);
    dup2(run.output, STDERR_FILENO);
    sigprocmask(SIG_SETMASK, &runner->original_mask, NULL);
    if (setenv(RUN_VARIABLE, id, true) == 0 && setenv("GPURUN_OPTIONS", run.options, true) == 0)
        execvp(*run.argv, run.argv);
    dprintf(STDERR_FILENO, "gpurun: cannot run %s: %s\n", *run.argv, strerror(errno));
    _exit(127);
}

static void await_signal(struct runner *runner, double seconds)
{
    const struct timespec timeout = {(time_t)seconds,
                                     (long)((seconds - (double)(time_t)seconds) * 1e9)};
    int received = sigtimedwait(&runner->awaited, NULL, &timeout);

    if (received > 0 && received != SIGCHLD)
        runner->signal = received;
}

/* The launcher is not reaped, so that its PID names its session until the run is ended. */
static bool await_success(struct runner *runner, pid_t launcher, double start, double time_limit,
                          struct error *err)
{
    for (;;) {
        siginfo_t end = {0};
        double left = time_limit > 0 ? start + time_limit - kernel_seconds(CLOCK_MONOTONIC) : 3600;

        if (waitid(P_PID, (id_t)launcher, &end, WEXITED | WNOHANG | WNOWAIT) != 0)
            return fail(err, "cannot wait for it: %s", strerror(errno));
        runner->status = end.si_pid != 0 && end.si_code == CLD_EXITED ? end.si_status : 0;
        if (end.si_pid != 0 && end.si_code == CLD_EXITED)
            return end.si_status == 0 || fail(err, "failed with status %d", end.si_status);
        if (end.si_pid != 0)
            return fail(err, "failed: %s", strsignal(end.si_status));
        if (runner->signal)
            return fail(err, "interrupted");
        if (left <= 0)
            return fail(err, "too slow: ended after %.1f s", time_limit);
        await_signal(runner, left);
    }
}

bool runner_run(struct runner *runner, struct run run, double *seconds, struct error *err)
{
    char id[64];
    struct error cause;

    await_signal(runner, 0);
    if (runner->signal)
        return fail(err, "interrupted");
    const double start = kernel_seconds(CLOCK_MONOTONIC);

    text_format(id, sizeof id, "%d-%u-%.6f", getpid(), ++runner->started, start);
    pid_t launcher = fork();

    if (launcher == 0)
        child_exec(runner, run, id);
    if (launcher < 0)
        return fail(err, "cannot start a process: %s", strerror(errno));
    bool succeeded = await_success(runner, launcher, start, run.time_limit, err);

    *seconds = kernel_seconds(CLOCK_MONOTONIC) - start;
    if (succeeded) {
        run_processes_await(launcher, id);
    } else if (!run_processes_end(launcher, id, &cause)) {
        runner->abandoned = true;
        error_set(err, "left running: %.400s", cause.text);
    }
    waitpid(launcher, NULL, WNOHANG);
    return succeeded;
}
