#include "apply/lease_directory.h"

#include "apply/lease_flag.h"
#include "base/file.h"
#include "base/kernel.h"
#include "base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <pwd.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#define CURE "name another directory with --lease-dir"

enum { OPEN_DIRECTORY = O_RDONLY | O_DIRECTORY | O_CLOEXEC };

bool lease_directory_fail(const struct lease_directory *directory, struct error *err)
{
    return fail(err, "cannot keep leases in %.300s: %s; " CURE, directory->path, strerror(errno));
}

static bool path_append(struct lease_directory *directory, const char *separator, const char *name)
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
static bool top_open(struct lease_directory *top, const char *named, struct stat *status,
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
        return lease_directory_fail(top, err);
    if (!named && (status->st_uid != geteuid() || status->st_mode & (S_IWGRP | S_IWOTH)))
        return fail(err, "other users can change %.300s; remove it, or " CURE, top->path);
    return true;
}

/* Whoever may write in the top directory gets in, and nobody else: to open a flag is to be able to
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

    if (node >= 0 && node_share(node, top) && flag_make(node, LEASE_GATE) &&
        rename(draft, path) == 0)
        return true;
    int error = errno;

    unlinkat(node, LEASE_GATE, 0);
    rmdir(draft);
    if (access(path, F_OK) == 0)
        return true;
    errno = error;
    return false;
}

bool lease_directory_open(struct lease_directory *directory, const char *named, struct error *err)
{
    char boot[64];
    struct stat status;

    *directory = (struct lease_directory){.fd = -1};
    if (file_read(boot, sizeof boot, KERNEL_BOOT_ID) < 0)
        return fail(err, "cannot tell this node's leases from another's: " KERNEL_BOOT_ID ": %s",
                    strerror(errno));
    boot[strcspn(boot, "\n")] = '\0';
    if (!top_open(directory, named, &status, err))
        return false;
    AUTO_CLOSE int top = directory->fd;

    directory->fd = -1;
    if (!path_append(directory, "/", boot))
        return lease_directory_fail(directory, err);
    directory->fd = openat(top, boot, OPEN_DIRECTORY | O_NOFOLLOW);
    if (directory->fd < 0 && errno == ENOENT && node_make(directory->path, &status))
        directory->fd = openat(top, boot, OPEN_DIRECTORY | O_NOFOLLOW);
    return directory->fd >= 0 || lease_directory_fail(directory, err);
}

void lease_directory_free(struct lease_directory *directory)
{
    descriptor_close(&directory->fd);
}
