#include "apply/lease_flag.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>

/* The byte that is locked in every raised flag. The marks follow it. */
enum { RAISED = -1 };

static struct flock mark_lock(off_t number)
{
    return (struct flock){.l_type = F_WRLCK, .l_start = number - RAISED, .l_len = 1};
}

bool flag_mark(int raised, off_t number)
{
    struct flock lock = mark_lock(number);

    return fcntl(raised, F_OFD_SETLK, &lock) == 0;
}

bool flag_is_marked(int watched, off_t number)
{
    struct flock lock = mark_lock(number);

    return fcntl(watched, F_OFD_GETLK, &lock) == 0 && lock.l_type != F_UNLCK;
}

bool flag_make(int directory, const char *name)
{
    /* A later chmod could be cut off by a kill, and would leave a flag that the group cannot read.
     */
    mode_t mask = umask(0);
    bool made = mkfifoat(directory, name, 0666) == 0 || errno == EEXIST;

    umask(mask);
    return made;
}

static int close_with(int fd, int error)
{
    close(fd);
    errno = error;
    return -1;
}

/* In a group's directory the name may stand for anything. */
static int flag_open(int directory, const char *name, int access)
{
    int fd = openat(directory, name, access | O_NONBLOCK | O_NOFOLLOW | O_NOCTTY | O_CLOEXEC);
    struct stat status;

    if (fd >= 0 && (fstat(fd, &status) != 0 || !S_ISFIFO(status.st_mode)))
        return close_with(fd, EEXIST);
    return fd;
}

int flag_raise(int directory, const char *name)
{
    int fd = flag_make(directory, name) ? flag_open(directory, name, O_RDWR) : -1;

    return fd < 0 || flag_mark(fd, RAISED) ? fd : close_with(fd, errno);
}

int flag_watch(int directory, const char *name)
{
    int fd = flag_open(directory, name, O_RDONLY);

    if (fd < 0 && (errno == EEXIST || errno == ELOOP || errno == ENXIO))
        errno = ESRCH; /* not a flag at all */
    return fd < 0 || flag_is_marked(fd, RAISED) ? fd : close_with(fd, ESRCH);
}
