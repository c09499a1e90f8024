#include "process/lease/lock.h"

#include "base/file.h"
#include "base/kernel.h"
#include "base/text.h"

#include <errno.h>
#include <pwd.h>
#include <string.h>
#include <sys/stat.h>

#define CURE "name another directory with --lease-dir"

enum { OPEN_DIRECTORY = O_RDONLY | O_DIRECTORY | O_CLOEXEC };

/* The byte that is locked in every held lock. The tags follow it. */
enum { HELD = -1 };

static struct flock tag_range(off_t number)
{
    return (struct flock){.l_type = F_WRLCK, .l_start = number - HELD, .l_len = 1};
}

bool lock_tag(int held, off_t number)
{
    struct flock lock = tag_range(number);

    return fcntl(held, F_OFD_SETLK, &lock) == 0;
}

bool lock_has_tag(int watched, off_t number)
{
    struct flock lock = tag_range(number);

    return fcntl(watched, F_OFD_GETLK, &lock) == 0 && lock.l_type != F_UNLCK;
}

static bool lock_make(int directory, const char *name)
{
    /* A kill could cut off a later chmod, and leave a lock that the group cannot read. */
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
static int lock_open(int directory, const char *name, int access)
{
    int fd = openat(directory, name, access | O_NONBLOCK | O_NOFOLLOW | O_NOCTTY | O_CLOEXEC);
    struct stat status;

    if (fd >= 0 && (fstat(fd, &status) != 0 || !S_ISFIFO(status.st_mode)))
        return close_with(fd, EEXIST);
    return fd;
}

int lock_take(int directory, const char *name)
{
    int fd = lock_make(directory, name) ? lock_open(directory, name, O_RDWR) : -1;

    return fd < 0 || lock_tag(fd, HELD) ? fd : close_with(fd, errno);
}

int lock_watch(int directory, const char *name)
{
    int fd = lock_open(directory, name, O_RDONLY);

    if (fd < 0 && (errno == EEXIST || errno == ELOOP || errno == ENXIO))
        errno = ESRCH; /* not a lock at all */
    return fd < 0 || lock_has_tag(fd, HELD) ? fd : close_with(fd, ESRCH);
}

bool lock_directory_fail(const struct lock_directory *directory, struct error *err)
{
    return fail(err, "cannot keep leases in %.300s: %s; " CURE, directory->path, strerror(errno));
}

static bool path_append(struct lock_directory *directory, const char *separator, const char *name)
{
    size_t length = strlen(directory->path), room = sizeof directory->path - length;

    errno = ENAMETOOLONG;
    return (size_t)snprintf(directory->path + length, room, "%s%s", separator, name) < room;
}

/* Others can take a name in /tmp or /dev/shm first, and /run/user goes at logout and is missing in
 * batch jobs. That leaves the home. The account's comes first because test harnesses change HOME.
 */
static const char *home_find(void)
{
    const struct passwd *account = getpwuid(geteuid());
    const char *homes[] = {account ? account->pw_dir : NULL, getenv("HOME")};
    struct stat status;

    for (size_t i = 0; i < LENGTH(homes); i++)
        if (homes[i] && stat(homes[i], &status) == 0 && S_ISDIR(status.st_mode) &&
            status.st_uid == geteuid())
            return homes[i];
    return NULL;
}

/* Opens the directory that holds those of the nodes. */
static bool top_open(struct lock_directory *top, const char *named, struct stat *status,
                     struct error *err)
{
    const char *start = named ? named : home_find();

    if (!start)
        return fail(err,
                    "user %u has no home of their own to keep leases in; name a directory "
                    "with --lease-dir",
                    geteuid());
    if (!path_append(top, "", start) || (!named && !path_append(top, "/", ".gpurun-leases")) ||
        (mkdir(top->path, named ? 0777 : 0700) != 0 && errno != EEXIST) ||
        (top->fd = open(top->path, OPEN_DIRECTORY)) < 0 || fstat(top->fd, status) != 0)
        return lock_directory_fail(top, err);
    if (!named && (status->st_uid != geteuid() || status->st_mode & (S_IWGRP | S_IWOTH)))
        return fail(err, "other users can change %.300s; remove it, or " CURE, top->path);
    return true;
}

/* Whoever may write in the top directory gets in, and nobody else: to open a lock is to be able to
 * block it. There is no sticky bit, since each clears away what the dead have left. */
static bool node_share(int node, const struct stat *top)
{
    bool grouped = top->st_mode & S_IWGRP && fchown(node, (uid_t)-1, top->st_gid) == 0;

    return fchmod(node, top->st_mode & S_IWOTH ? 0777 : grouped ? 0770 : 0700) == 0;
}

/* The directory gets its name only when it is ready. The gate inside keeps a rival's rename() from
 * replacing it. */
static bool node_make(const char *path, const struct stat *top)
{
    char draft[PATH_MAX + sizeof ".XXXXXX"];

    snprintf(draft, sizeof draft, "%s.XXXXXX", path);
    if (!mkdtemp(draft))
        return false;
    AUTO_CLOSE int node = open(draft, OPEN_DIRECTORY | O_NOFOLLOW);

    if (node >= 0 && node_share(node, top) && lock_make(node, LOCK_GATE) &&
        rename(draft, path) == 0)
        return true;
    int error = errno;

    unlinkat(node, LOCK_GATE, 0);
    rmdir(draft);
    if (access(path, F_OK) == 0)
        return true;
    errno = error;
    return false;
}

bool lock_directory_open(struct lock_directory *directory, const char *named, struct error *err)
{
    char boot[64];
    struct stat status;

    *directory = (struct lock_directory){.fd = -1};
    if (file_read(boot, sizeof boot, KERNEL_BOOT_ID) < 0)
        return fail(err, "cannot tell this node's leases from another's: " KERNEL_BOOT_ID ": %s",
                    strerror(errno));
    boot[strcspn(boot, "\n")] = '\0';
    if (!top_open(directory, named, &status, err))
        return false;
    AUTO_CLOSE int top = directory->fd;

    directory->fd = -1;
    if (!path_append(directory, "/", boot))
        return lock_directory_fail(directory, err);
    directory->fd = openat(top, boot, OPEN_DIRECTORY | O_NOFOLLOW);
    if (directory->fd < 0 && errno == ENOENT && node_make(directory->path, &status))
        directory->fd = openat(top, boot, OPEN_DIRECTORY | O_NOFOLLOW);
    return directory->fd >= 0 || lock_directory_fail(directory, err);
}
