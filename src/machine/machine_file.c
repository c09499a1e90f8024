/* Loading a machine file. hwloc trusts its input, and aborts or crashes on some damaged files. */
#include "machine/readers.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <string.h>
#include <sys/stat.h>

enum { MAX_MIB = 64, MAX_BYTES = MAX_MIB << 20, WRITER_WAIT_MS = 1000 };

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

static bool starts(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

/* Past the comment, declaration or doctype that the text starts with, if it starts with one. */
static const char *skip_non_element(const char *text)
{
    if (text[0] != '<' || (text[1] != '?' && text[1] != '!'))
        return text;
    const char *closer = starts(text, "<!--") ? "-->" : ">";
    const char *end = strstr(text, closer);

    return end ? end + strlen(closer) : strchr(text, '\0');
}

/* Drops those, the blanks before the first element and Windows' carriage returns. */
static void drop_extras(char *text)
{
    const char *from = text + (starts(text, BYTE_ORDER_MARK) ? strlen(BYTE_ORDER_MARK) : 0);
    char *to = text;

    while (*from) {
        const char *next = skip_non_element(from);

        if (next == from && to == text && isspace((unsigned char)*from)) {
            next++;
        } else if (next == from) {
            next = strchrnul(from + 1, '<');
            to = (char *)memmove(to, from, (size_t)(next - from)) + (next - from);
        }
        from = next;
    }
    *to = '\0';
    for (to = text; (to = strchr(to, '\r'));)
        *to = ' ';
}

bool machine_file_tidy(char *text, size_t length, struct error *err)
{
    if (strlen(text) < length)
        return fail(err, "it is not hwloc XML: it is binary, compressed or UTF-16");
    if (text_of(text).length == 0)
        return fail(err, "it is empty");
    drop_extras(text);
    bool begun = starts(text, "<topology");

    if (!begun && !starts("<topology", text))
        return fail(err, "it is not hwloc XML; gpurun --save FILE or lstopo FILE.xml writes that");
    return (begun && strstr(text, "</topology>")) ||
           fail(err, "it is cut short: </topology> is missing");
}

static void take_allowed_sets(struct machine *machine, const struct tree *tree)
{
    const struct hwloc *hwloc = &tree->hwloc;
    const struct topology *topology = &machine->topology;
    hwloc_const_nodeset_t nodes = hwloc->hwloc_topology_get_allowed_nodeset(tree->handle);

    machine->allowed_cpus =
        tree_cpus(tree, topology, hwloc->hwloc_topology_get_allowed_cpuset(tree->handle));
    for (unsigned i = 0; i < topology->count.numas; i++)
        if (!hwloc->hwloc_bitmap_isset(nodes, topology->numas[i].os_node))
            idset_add(&machine->barred_nodes, topology->numas[i].os_node);
}

static bool read_directory(struct machine *machine, const char *root, struct error *err)
{
    if (!machine_read_gpus(machine, root, (char *[]){NULL}, err))
        return false;
    if (machine->gpu_count == 0)
        machine->unknowns = "the directory names no usable GPU in sys/class/kfd or in "
                            "proc/driver/nvidia, so it does not tell whether the node has one";
    return machine_read_details(machine, root, err);
}

static bool read_devices(struct machine *machine, const struct tree *tree, struct error *err)
{
    if (!tree_to_topology(tree, &machine->topology, err))
        return false;
    if (tree->root)
        return read_directory(machine, tree->root, err);
    return (records_present(tree) ? records_read : lstopo_read)(machine, tree, err);
}

bool machine_file_parse(struct machine *machine, struct tree *tree, const void *input,
                        struct error *err)
{
    struct hwloc_source source = *(const struct hwloc_source *)input;
    struct idset online = {0};

    source.whole = !source.root;
    if (!tree_load(tree, source, err)) {
        struct text start = text_of(source.xml);

        if (tree->handle && text_skip(&start, "<topology version=\"3"))
            return fail(err,
                        "it is in the XML format of hwloc 3, which the hwloc here cannot read; "
                        "write it with lstopo --export-xml-flags v2, or with gpurun --save");
        return tree->handle && source.xml ? fail(err, "hwloc finds its XML damaged") : false;
    }
    if (!read_devices(machine, tree, err))
        return false;
    if (!records_present(tree))
        take_allowed_sets(machine, tree);
    topology_add_cpus(&machine->topology,
                      (struct core_span){0, (uint16_t)machine->topology.count.cores}, &online);
    idset_intersect(&machine->allowed_cpus, &online);
    machine->described = true;
    return idset_count(&machine->allowed_cpus) > 0 || fail(err, "it allows none of its CPUs");
}

static bool parse_in_child(struct machine *machine, struct hwloc_source source, struct error *err)
{
    if (machine_read_in_child(machine, machine_file_parse, &source, true, err))
        return true;
    if (starts(err->text, "it crashed"))
        error_set(err, "it is damaged: hwloc did not survive reading it");
    return false;
}

/* Reads into a buffer of MAX_BYTES + 1, of which only what is used costs memory. */
static bool read_text(int fd, char *text, size_t *length, struct error *err)
{
    ssize_t got = 1;

    /* A FIFO that nobody opens for writing reads as empty; a slow writer is waited for. */
    poll(&(struct pollfd){fd, POLLIN, 0}, 1, WRITER_WAIT_MS);
    fcntl(fd, F_SETFL, 0);
    for (*length = 0; got > 0 && *length <= MAX_BYTES; *length += (size_t)got)
        if ((got = TEMP_FAILURE_RETRY(read(fd, text + *length, MAX_BYTES + 1 - *length))) < 0)
            return fail(err, "%s", strerror(errno));
    return true;
}

static bool load(struct machine *machine, const char *path, struct error *err)
{
    AUTO_CLOSE int fd = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC | O_NOCTTY);
    struct stat status;

    if (fd < 0 || fstat(fd, &status) != 0)
        return fail(err, "%s", strerror(errno));
    if (S_ISDIR(status.st_mode))
        return faccessat(fd, "sys/devices/system/cpu", R_OK, 0) == 0
                   ? parse_in_child(machine, (struct hwloc_source){.root = path}, err)
                   : fail(err, "it is a directory without sys/devices/system/cpu");
    AUTO_FREE char *text = malloc(MAX_BYTES + 1);
    size_t length = (size_t)status.st_size;

    if (!text)
        return fail_memory(err);
    if (length <= MAX_BYTES && !read_text(fd, text, &length, err))
        return false;
    if (length > MAX_BYTES)
        return fail(err, "it is larger than the limit of %d MiB", MAX_MIB);
    text[length] = '\0';
    return machine_file_tidy(text, length, err) &&
           parse_in_child(machine, (struct hwloc_source){.xml = text}, err);
}

bool machine_file_load(struct machine *machine, const char *path, struct error *err)
{
    struct error cause;

    return load(machine, path, &cause) ||
           fail(err, "cannot use the machine file %.250s: %s", path, cause.text);
}
