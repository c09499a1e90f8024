/* Saving a machine file. */
#include "base/file.h"
#include "base/subprocess.h"
#include "machine/readers.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <sys/random.h>
#include <sys/stat.h>

enum { MAX_XML_BYTES = 64 << 20, HWLOC_SECONDS = 60 };

/* These are false with errno set. */

/* Writes a file beside the target, then renames it. `old` is NULL if there is no target yet.
 * This and write_file() are false with errno set. */
static bool replace_file(const char *target, const struct stat *old, const char *text)
{
    const char *slash = strrchr(target, '/');
    char temporary[PATH_MAX + sizeof ".gpurun-0123456789abcdef"];
    uint64_t unique;

    if (getrandom(&unique, sizeof unique, 0) < 0)
        return false;
    snprintf(temporary, sizeof temporary, "%.*s.gpurun-%016" PRIx64,
             slash ? (int)(slash + 1 - target) : 0, target, unique);
    AUTO_CLOSE int fd = open(temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, DEFFILEMODE);

    if (fd < 0)
        return false;
    if ((!old || fchmod(fd, old->st_mode & ACCESSPERMS) == 0) && file_write_all(fd, text) &&
        fsync(fd) == 0 && rename(temporary, target) == 0)
        return true;
    int error = errno;

    unlink(temporary);
    errno = error;
    return false;
}

static bool write_file(const char *path, const char *text)
{
    struct stat old;

    if (stat(path, &old) != 0)
        return errno == ENOENT && replace_file(path, NULL, text);
    if (S_ISREG(old.st_mode)) {
        AUTO_FREE char *target = realpath(path, NULL); /* a link stays a link */

        return target && access(target, W_OK) == 0 && replace_file(target, &old, text);
    }
    /* A pipe or a device must not be replaced, nor a FIFO that nobody reads be waited for. */
    AUTO_CLOSE int fd = open(path, O_WRONLY | O_NONBLOCK | O_CLOEXEC | O_NOCTTY);

    return fd >= 0 && fcntl(fd, F_SETFL, 0) == 0 && file_write_all(fd, text);
}

/* A slip such as `--save ./app` must not cost the user a file. */
static bool holds_a_program(const char *path)
{
    struct stat old;
    char start[1024];

    return stat(path, &old) == 0 && S_ISREG(old.st_mode) && (old.st_mode & S_IXUSR) &&
           file_read(start, sizeof start, "%s", path) > 0 && !strstr(start, "<topology");
}

static bool export_xml(const void *machine, void *result, struct error *err)
{
    struct tree tree = {0};
    char *xml;
    int size;

    if (!tree_load(&tree, (struct hwloc_source){.root = "", .whole = true}, err) ||
        !records_write(&tree, machine, err))
        return false;
    if (tree.hwloc.hwloc_topology_export_xmlbuffer(tree.handle, &xml, &size, 0) != 0)
        return fail(err, "hwloc cannot write the topology as XML: %s", strerror(errno));
    return memccpy(result, xml, '\0', MAX_XML_BYTES) || fail(err, "the node's XML is too long");
}

bool machine_file_save(const struct machine *machine, const struct idset *allowed_cpus,
                       const char *path, struct error *err)
{
    struct machine seen = *machine;
    const struct subprocess child = {export_xml, &seen, .seconds = HWLOC_SECONDS, .silent = true};
    AUTO(shared) xml = {0};

    if (machine->described)
        return fail(err, "only the node that gpurun runs on can be saved, not a machine file");
    if (holds_a_program(path))
        return fail(err, "%.250s is a program, not a machine file, and is left as it is", path);
    seen.allowed_cpus = *allowed_cpus;
    return subprocess_share(child, &xml, MAX_XML_BYTES, err) &&
           (write_file(path, xml.memory) ||
            fail(err, "cannot write %.250s: %s", path,
                 errno == ENXIO ? "nobody reads from it" : strerror(errno)));
}
