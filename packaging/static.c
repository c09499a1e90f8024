/* Linked into the self-contained executable only. A static glibc can load other libraries only
 * beside the very glibc that it was copied from, and crashes beside others, so nothing is loaded.
 * The linker's --wrap=NAME sends each call of NAME to __wrap_NAME. */
#include <numaif.h>
#include <pwd.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

void *__wrap_dlopen(const char *file, int flags);
struct passwd *__wrap_getpwuid(uid_t uid);
void *udev_new(void);
void udev_unreachable(void);

/* hwloc's plugins. */
void *__wrap_dlopen(const char *file, int flags)
{
    (void)file, (void)flags;
    return NULL;
}

/* The real one loads the modules that nsswitch.conf names. */
struct passwd *__wrap_getpwuid(uid_t uid)
{
    FILE *accounts = fopen("/etc/passwd", "re");
    struct passwd *account;

    if (!accounts)
        return NULL;
    while ((account = fgetpwent(accounts)) && account->pw_uid != uid)
        continue;
    fclose(accounts);
    return account;
}

/* With these two, libnuma's archive would bring a name lookup, and a constructor that reads /sys in
 * every launch. */
long set_mempolicy(int mode, const unsigned long *nmask, unsigned long maxnode)
{
    return syscall(SYS_set_mempolicy, mode, nmask, maxnode);
}

long get_mempolicy(int *mode, unsigned long *nmask, unsigned long maxnode, void *addr,
                   unsigned flags)
{
    return syscall(SYS_get_mempolicy, mode, nmask, maxnode, addr, flags);
}

/* libudev comes in no archive. hwloc uses it only to name disks, and makes none of the other calls
 * when this one fails. */
void *udev_new(void)
{
    return NULL;
}

void udev_unreachable(void)
{
    abort();
}

#define UNREACHABLE(function) void function(void) __attribute__((alias("udev_unreachable")))
UNREACHABLE(udev_unref);
UNREACHABLE(udev_device_new_from_subsystem_sysname);
UNREACHABLE(udev_device_get_property_value);
UNREACHABLE(udev_device_unref);
