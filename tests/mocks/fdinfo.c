/* For LD_PRELOAD: the file fdinfo.PID, if there is one, stands for that process's fdinfo. */
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name) */
int openat(int directory, const char *path, int flags, ...)
{
    char own[32];

    if (strncmp(path, "/proc/", strlen("/proc/")) == 0 && strstr(path, "/fdinfo/")) {
        snprintf(own, sizeof own, "fdinfo.%ld", strtol(path + strlen("/proc/"), NULL, 10));
        path = access(own, F_OK) == 0 ? own : path;
    }
    return (int)syscall(SYS_openat, directory, path, flags, 0600);
}
