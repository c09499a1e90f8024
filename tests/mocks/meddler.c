/* Preloaded into gpurun, it undoes part of a placement behind its back.
 *
 * MEDDLE=NAME=value  sets that variable just before the runtime's process is forked
 * MEDDLE=cpus        sched_setaffinity() succeeds and does nothing
 * MEDDLE=memory      so does set_mempolicy()
 */
#include <dlfcn.h>
#include <pthread.h>
#include <sched.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

static char *meddling(void)
{
    static char nothing[] = "";
    char *what = getenv("MEDDLE");

    return what ? what : nothing;
}

static void set_variable(void)
{
    if (strchr(meddling(), '='))
        putenv(meddling());
}

__attribute__((constructor)) static void start(void)
{
    pthread_atfork(set_variable, NULL, NULL);
}

/* libnuma makes its calls through this. */
long syscall(long sysno, ...)
{
    long (*real)(long, ...), word[6];
    void *address = dlsym(RTLD_NEXT, "syscall");
    va_list args;

    if (sysno == SYS_set_mempolicy && strcmp(meddling(), "memory") == 0)
        return 0;
    va_start(args, sysno);
    for (int i = 0; i < 6; i++)
        word[i] = va_arg(args, long);
    va_end(args);
    memcpy(&real, &address, sizeof real);
    return real(sysno, word[0], word[1], word[2], word[3], word[4], word[5]);
}

int sched_setaffinity(pid_t pid, size_t cpusetsize, const cpu_set_t *cpuset)
{
    if (strcmp(meddling(), "cpus") == 0)
        return 0;
    return (int)syscall(SYS_sched_setaffinity, pid, cpusetsize, cpuset);
}
