#include "apply/lease_process.h"

#include "base/file.h"
#include "base/text.h"

#include <poll.h>
#include <string.h>
#include <sys/syscall.h>

#ifndef SYS_pidfd_open
#define SYS_pidfd_open 434 /* newer than some C libraries that run on kernels with it */
#endif

enum { SELF = 0 };
enum { STAT_NAME = 2, STAT_PARENT = 4, STAT_BIRTH = 22 };

/* A numeric field of /proc/PID/stat, or 0. */
static uint64_t stat_field(unsigned pid, unsigned number)
{
    char line[1024];
    struct text field = {0};
    uint64_t value = 0;

    /* If /proc is another PID namespace's, our number there is that of a stranger. */
    if (pid == SELF)
        file_read(line, sizeof line, "/proc/self/stat");
    else
        file_read(line, sizeof line, "/proc/%u/stat", pid);
    struct text rest = text_of(strrchr(line, ')'));

    for (unsigned at = STAT_NAME; at <= number; at++)
        text_split(&rest, ' ', &field);
    text_to_u64(field, &value);
    return value;
}

struct process process_self(void)
{
    return (struct process){(unsigned)getpid(), stat_field(SELF, STAT_BIRTH)};
}

static bool process_exists(struct process process)
{
    return process.birth != 0 && stat_field(process.pid, STAT_BIRTH) == process.birth;
}

int process_watch(struct process process)
{
    struct pollfd end = {(int)syscall(SYS_pidfd_open, process.pid, 0), POLLIN, 0};

    if (end.fd < 0 || (poll(&end, 1, 0) == 0 && process_exists(process)))
        return end.fd;
    close(end.fd);
    return -1;
}

bool process_is_ancestor(struct process process)
{
    unsigned pid = (unsigned)getpid();

    while (pid != 0 && pid != process.pid)
        pid = (unsigned)stat_field(pid, STAT_PARENT);
    return pid != 0 && process_exists(process);
}
