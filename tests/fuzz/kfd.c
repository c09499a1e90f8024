/* Reads the drivers' files from a scratch root, and plans for what they describe. In the input,
 *
 *     @PLACE/PATH        starts a file, which gets the lines that follow
 *     @PLACE/PATH>NAME   makes a link to the PCI device of that name */
#include "fuzz.h"

#include <fcntl.h>
#include <ftw.h>
#include <sys/stat.h>

static const struct {
    const char *place, *directory;
} places[] = {
    {"@kfd/", "sys/class/kfd/kfd/topology/nodes"},
    {"@amdgpu/", "sys/module/amdgpu/parameters"},
    {"@nvidia/", "proc/driver/nvidia"},
    {"@class/", "sys/class"},
    {"@dev/", "dev"},
};

/* Makes the directories that lead to `path`; false if it could lead out of the root. */
static bool parents_make(int root, char *path)
{
    if (strstr(path, ".."))
        return false;
    for (char *slash = path; (slash = strchr(slash, '/')); *slash++ = '/') {
        *slash = '\0';
        mkdirat(root, path, 0700);
    }
    return true;
}

static void link_make(int root, const char *root_name, char *path, const char *name)
{
    char device[2 * PATH_MAX];

    snprintf(device, sizeof device, "%s/pci/%s/", root_name, name);
    if (parents_make(root, device + strlen(root_name) + 1) && parents_make(root, path))
        (void)!symlinkat(device, root, path);
}

/* Returns the file that the line starts, or -1. */
static int entry_make(int root, const char *root_name, const char *line)
{
    for (size_t i = 0; i < LENGTH(places); i++) {
        struct text rest = text_of(line);
        char path[256];

        if (!text_skip(&rest, places[i].place))
            continue;
        snprintf(path, sizeof path, "%s/%.*s", places[i].directory, TEXT_ARGS(rest));
        char *arrow = strchr(path, '>');
        if (!arrow)
            return parents_make(root, path) ? openat(root, path, O_WRONLY | O_CREAT, 0600) : -1;
        *arrow = '\0';
        link_make(root, root_name, path, arrow + 1);
    }
    return -1;
}

static void tree_write(const char *root_name, char *const *lines)
{
    AUTO_CLOSE int root = open(root_name, O_RDONLY | O_DIRECTORY);
    AUTO_CLOSE int file = -1;

    for (; *lines; lines++) {
        if (**lines == '@') {
            descriptor_close(&file);
            file = entry_make(root, root_name, *lines);
        } else if (file >= 0) {
            dprintf(file, "%s\n", *lines);
        }
    }
}

static int entry_remove(const char *path, const struct stat *status, int kind, struct FTW *walk)
{
    (void)status, (void)kind, (void)walk;
    return remove(path);
}

static void string_verify(const char *string)
{
    for (size_t length; *string; string += length) {
        length = text_printable_length(string);
        assert(length > 0);
    }
}

static void machine_verify(const struct machine *machine)
{
    for (unsigned at = 0; at < machine->gpu_count; at++) {
        const struct gpu *gpu = &machine->gpus[at];

        assert(gpu->cus <= MAX_CUS && gpu->partition < gpu->partitions);
        assert(gpu->near.first + gpu->near.count <= NODE_CORES);
        string_verify(gpu->name);
        string_verify(gpu->uuid);
        string_verify(gpu->target);
    }
    for (unsigned at = 0; at < machine->nic_count; at++)
        string_verify(machine->nics[at].name);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const struct settings settings = {.nic = true, .gpus_per_rank = size % 7 == 0 ? 2 : 0};
    const char *scratch = getenv("TMPDIR");
    AUTO(lines) lines = lines_split(data, size);
    AUTO(machine) machine = {0};
    char root[PATH_MAX];
    struct error err = {0};

    snprintf(root, sizeof root, "%s/gpurun-fuzz-XXXXXX", scratch && *scratch ? scratch : P_tmpdir);
    if (!mkdtemp(root))
        abort();
    tree_write(root, lines.at);
    node_make_topology(&machine.topology);
    const struct facts facts = facts_imagine(&settings, &machine, (unsigned)(size % 23) + 1);
    bool read = machine_read_gpus(&machine, root, facts.env, &err) &&
                machine_read_details(&machine, root, &err);
    nftw(root, entry_remove, 16, FTW_DEPTH | FTW_PHYS);
    if (!read) {
        assert(*err.text);
        return 0;
    }
    machine_verify(&machine);
    plan_verify(&facts);
    return 0;
}
