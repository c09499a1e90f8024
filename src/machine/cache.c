#include "machine/readers.h"

#include "base/env.h"
#include "base/file.h"

#include <errno.h>
#include <link.h>
#include <string.h>
#include <sys/file.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <sys/utsname.h>
#include <time.h>

enum {
    FILES_PER_USER = 16, /* so that jobs with different keys seldom evict each other */
    MAX_PCI_DEVICES = 65536,
    TIMEOUT_MS = 500, /* a writer that takes longer is stopped, or slower than hwloc here */
    LONGEST_NAP_MS = 16,
};

/* The last bytes of a text hardly reach the middle bits of its hash without this odd factor. */
static const uint64_t SPREAD = 0x9e3779b97f4a7c15;

struct header {
    uint64_t sum; /* of the key, the library's file, the rest of the header and the topology */
    struct topology_counts count;
    char library[256];
};

/* The notes of the executable or library that holds this code include the linker's hash of it. */
static int hash_own_notes(struct dl_phdr_info *object, size_t size, void *result)
{
    uint64_t hash = *(uint64_t *)result;
    bool own = false;

    (void)size;
    for (unsigned i = 0; i < object->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &object->dlpi_phdr[i];
        uintptr_t start = object->dlpi_addr + segment->p_vaddr;

        own |= (uintptr_t)hash_own_notes - start < segment->p_memsz;
        if (segment->p_type == PT_NOTE) /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
            hash = hash_bytes(hash, (const void *)start, segment->p_filesz);
    }
    if (own)
        *(uint64_t *)result = hash;
    return own;
}

/* Sysfs gives each new link a new inode number, which is the same in every container. */
static uint64_t hash_directory(uint64_t hash, const char *path, bool with_inodes)
{
    AUTO_CLOSE int directory = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    _Alignas(struct dirent64) char entries[8192];

    /* opendir() would add a system call and 32 kB of heap to every launch. */
    for (long size; directory >= 0 &&
                    (size = syscall(SYS_getdents64, directory, entries, sizeof entries)) > 0;)
        for (const char *next = entries; next < entries + size;) {
            const struct dirent64 *entry = (const void *)next;

            hash = hash_string(hash, entry->d_name);
            if (with_inodes && entry->d_name[0] != '.')
                hash = hash_bytes(hash, &entry->d_ino, sizeof entry->d_ino);
            next += entry->d_reclen;
        }
    return hash;
}

/* False if the topology depends on something that the key cannot hold. */
static bool make_key(const char *boot_id, char *const *env, uint64_t *key)
{
    static const char *const hotplug[] = {"cpu/online", "node/has_memory"};
    char text[4096];

    *key = hash_string(hash_string(HASH_START, GPURUN_VERSION), boot_id);
    *key = hash_directory(*key, "/sys/bus/pci/devices", false);
    for (unsigned vendor = 0; vendor < vendor_count; vendor++)
        if (driver_of(vendor)->bindings)
            *key = hash_directory(*key, driver_of(vendor)->bindings, true);
    dl_iterate_phdr(hash_own_notes, key);
    for (size_t i = 0; i < LENGTH(hotplug); i++) {
        file_read(text, sizeof text, "/sys/devices/system/%s", hotplug[i]);
        *key = hash_string(*key, text);
    }
    for (; *env; env++) {
        struct text rest = text_of(*env), name;

        if (**env != 'H' && **env != 'L')
            continue;
        text_split(&rest, '=', &name);
        if (text_matches(name, "HWLOC_XMLFILE HWLOC_FSROOT HWLOC_CPUID_PATH") ||
            (text_is(name, "HWLOC_PCI_LOCALITY") && rest.start && access(rest.start, F_OK) == 0))
            return false;
        /* Added, since shells reorder the environment. */
        if (text_matches(name, "HWLOC_* LD_LIBRARY_PATH"))
            *key += hash_string(HASH_START, *env);
    }
    return true;
}

static uint64_t sum_of(uint64_t key, const struct header *header, const struct topology *topology)
{
    struct stat library = {0};

    stat(header->library, &library); /* an upgraded hwloc may know more */
    key = hash_bytes(key, &library.st_ctim, sizeof library.st_ctim);
    key = hash_bytes(key, header->library, sizeof header->library);
    return hash_bytes(key, topology->block, topology_size(topology->count));
}

bool cache_decode(int fd, uint64_t key, struct topology *topology)
{
    struct header header;
    struct error unused;

    if (pread(fd, &header, sizeof header, 0) != sizeof header || header.count.cpus > IDSET_LIMIT ||
        header.count.cores > IDSET_LIMIT || header.count.numas > MAX_NODES ||
        header.count.pci_devices > MAX_PCI_DEVICES || header.count.gpu_names > MAX_PCI_DEVICES ||
        header.library[sizeof header.library - 1] != '\0' ||
        !topology_allocate(topology, header.count, &unused))
        return false;
    size_t size = topology_size(header.count);
    if (pread(fd, topology->block, size, sizeof header) == (ssize_t)size &&
        memcmp(topology->block, &header.count, sizeof header.count) == 0 &&
        sum_of(key, &header, topology) == header.sum)
        return true;
    topology_free(topology);
    return false;
}

/* Anyone may have put anything at this name, so only a file of our own is read or written. */
static int open_own_file(struct text directory, uint64_t key)
{
    char path[PATH_MAX];
    struct stat file;
    uid_t user = geteuid();

    if (snprintf(path, sizeof path, "%.*s/gpurun-%u-%u.cache", TEXT_ARGS(directory), user,
                 (unsigned)(key * SPREAD >> 32) % FILES_PER_USER) >= (int)sizeof path)
        return -1;
    int fd = open(path, O_RDWR | O_CREAT | O_NOFOLLOW | O_NONBLOCK | O_NOCTTY | O_CLOEXEC, 0600);
    if (fd < 0 || (fstat(fd, &file) == 0 && S_ISREG(file.st_mode) && file.st_uid == user &&
                   file.st_nlink == 1 && !(file.st_mode & (S_IWGRP | S_IWOTH))))
        return fd;
    close(fd);
    return -1;
}

/* A writer stamps the file when it starts. */
static bool writer_is_stuck(int fd)
{
    struct stat file;
    struct timespec now;

    return fstat(fd, &file) != 0 || clock_gettime(CLOCK_REALTIME, &now) != 0 ||
           (now.tv_sec - file.st_mtim.tv_sec) * 1000 +
                   (now.tv_nsec - file.st_mtim.tv_nsec) / 1000000 >
               TIMEOUT_MS;
}

bool cache_read(struct cache *cache, const char *boot_id, char *const *env,
                struct topology *topology)
{
    const char *named = env_get(env, "GPURUN_CACHE_DIR");
    struct text directory = text_of(named ? named : "/dev/shm");

    *cache = (struct cache){.fd = -1};
    if (directory.length == 0 || !*boot_id || !make_key(boot_id, env, &cache->key) ||
        (cache->fd = open_own_file(directory, cache->key)) < 0)
        return false;
    /* flock() has no time limit but by a signal, and those belong to the program. */
    for (long nap = 1, waited = 0; !cache_decode(cache->fd, cache->key, topology); waited += nap) {
        if (flock(cache->fd, LOCK_EX | LOCK_NB) == 0) {
            cache->writes = futimens(cache->fd, NULL) == 0;
            /* If the last writer failed, as on a full disk, the others must not now stand in line.
             * Two that write at once leave a right file or a wrong sum. */
            if (waited)
                flock(cache->fd, LOCK_UN);
            return cache_decode(cache->fd, cache->key, topology);
        }
        if (errno != EWOULDBLOCK || waited > TIMEOUT_MS || (waited && writer_is_stuck(cache->fd)))
            return false;
        nap = MIN(nap * 2, LONGEST_NAP_MS);
        nanosleep(&(struct timespec){.tv_nsec = nap * 1000000}, NULL);
    }
    return true;
}

static void add_gpu_names(struct topology *topology)
{
    AUTO_FREE struct gpu_name *names = calloc(MAX_GPUS, sizeof *names);
    struct utsname kernel;
    struct error unused;
    struct topology_counts count = topology->count;

    /* An older sysfs uses inode numbers again, so the key would miss a new binding. */
    if (!names || uname(&kernel) != 0 || strverscmp(kernel.release, "4.14") < 0)
        return;
    for (unsigned vendor = 0; vendor < vendor_count; vendor++) {
        const struct vendor_driver *driver = driver_of(vendor);

        if (!driver->bindings || !driver->read_name)
            continue;
        AUTO(listing) links = file_list("%s", driver->bindings);

        for (size_t i = 0; i < links.count && count.gpu_names < MAX_GPUS; i++)
            count.gpu_names +=
                pci_parse(links.entries[i]->d_name, &names[count.gpu_names].address) &&
                driver->read_name(&names[count.gpu_names], links.entries[i]->d_name);
    }
    topology_refill(topology, count, topology->pci_devices, names, &unused);
}

void cache_write(const struct cache *cache, struct topology *topology, const char *library)
{
    if (!cache->writes)
        return;
    add_gpu_names(topology);
    struct header header = {.count = topology->count};
    struct iovec parts[] = {{&header, sizeof header},
                            {topology->block, topology_size(topology->count)}};
    size_t size = sizeof header + parts[1].iov_len;
    struct rlimit limit;

    /* Writing past the limit would kill the process. */
    if (getrlimit(RLIMIT_FSIZE, &limit) != 0 || limit.rlim_cur < size)
        return;
    text_copy(header.library, sizeof header.library, text_of(library));
    header.sum = sum_of(cache->key, &header, topology);
    if (pwritev(cache->fd, parts, LENGTH(parts), 0) != (ssize_t)size)
        return; /* readers will see that the sum is wrong */
}

void cache_free(struct cache *cache)
{
    descriptor_close(&cache->fd);
}
