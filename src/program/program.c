#include "program/formats.h"

#include <fcntl.h>
#include <sys/stat.h>

bool program_add_target(struct program *program, enum toolchain toolchain, struct text id)
{
    struct program_target target = {.vendor = vendor_of_target(id)};

    text_copy(target.id, sizeof target.id, id);
    if (strspn(target.id, "abcdefghijklmnopqrstuvwxyz0123456789_:+-") != id.length ||
        target.vendor == vendor_count)
        return false;
    for (unsigned i = 0; i < program->target_count; i++)
        if (strcmp(program->targets[i].id, target.id) == 0)
            return true;
    if (program->target_count == MAX_TARGETS)
        return false;
    if (program->target_count == 0)
        program->toolchain = toolchain;
    program->targets[program->target_count++] = target;
    return true;
}

void program_miss_target(struct program *program, const char *like)
{
    unsigned vendor = vendor_of_target(text_of(like));

    if (vendor < vendor_count)
        program->partial[vendor] = true;
}

/* Nothing is opened before it is known to be a file: opening a device can block, or start it. */
static bool is_executable(const char *path, struct stat *status)
{
    return stat(path, status) == 0 && S_ISREG(status->st_mode) && access(path, X_OK) == 0;
}

/* PATH is split by hand because blanks in it count, and an empty item is the current directory. */
static bool program_find(const char *name, const char *directories, char path[PATH_MAX],
                         struct stat *status)
{
    if (strchr(name, '/'))
        directories = "";
    for (const char *item = directories ? directories : "/bin:/usr/bin";; item++) {
        int length = (int)strcspn(item, ":");

        if (snprintf(path, PATH_MAX, "%.*s%s%s", length, item, length ? "/" : "", name) <
                PATH_MAX &&
            is_executable(path, status))
            return true;
        item += length;
        if (!*item)
            return false;
    }
}

bool program_exists(const char *name, const char *path_variable)
{
    char path[PATH_MAX];
    struct stat status;

    return program_find(name, path_variable, path, &status);
}

/* With the terminator of the name before it, so that only the start of a name matches. */
#define HAS_SYMBOL(sweep, prefix)                                                                  \
    (memmem((sweep).bytes, (sweep).length, "\0" prefix, sizeof(prefix)) != NULL)

/* The table has the names of its libraries too. Returns whether HIP is one. */
static bool program_read_imports(struct program *program, struct binary *binary)
{
    struct extent names = binary_section(binary, ".dynstr");
    bool gcc_offloads = false, uses_hip = false;

    for (struct sweep sweep = {0}; sweep_next(&sweep, binary, names);) {
        program->cooperative |= HAS_SYMBOL(sweep, "hipLaunchCooperativeKernel") ||
                                HAS_SYMBOL(sweep, "hipModuleLaunchCooperativeKernel") ||
                                HAS_SYMBOL(sweep, "hipLaunchKernelExC") ||
                                HAS_SYMBOL(sweep, "hipDrvLaunchKernelEx");
        program->runs_libraries |=
            HAS_SYMBOL(sweep, "Py_") || HAS_SYMBOL(sweep, "libtorch") ||
            HAS_SYMBOL(sweep, "libhipblas") || HAS_SYMBOL(sweep, "librocblas") ||
            HAS_SYMBOL(sweep, "libhipsolver") || HAS_SYMBOL(sweep, "librocsolver");
        uses_hip |= HAS_SYMBOL(sweep, "libamdhip64");
        gcc_offloads |= HAS_SYMBOL(sweep, "GOMP_offload_register_ver");
    }
    if (gcc_offloads)
        gcc_read(program, binary);
    return uses_hip;
}

static bool is_python_script(int fd)
{
    char line[256] = "";

    return pread(fd, line, sizeof line - 1, 0) > 0 && strncmp(line, "#!", 2) == 0 &&
           memmem(line, strcspn(line, "\n"), "python", strlen("python"));
}

void program_read(struct program *program, const char *name, const char *path_variable)
{
    struct stat status;
    struct binary binary;

    *program = (struct program){0};
    if (!program_find(name, path_variable, program->path, &status)) {
        program->path[0] = '\0';
        return;
    }
    AUTO_CLOSE int fd = open(program->path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
    if (fd < 0)
        return;
    if (!binary_load(&binary, fd, (uint64_t)status.st_size)) {
        program->runs_libraries = is_python_script(fd);
        return;
    }
    const bool uses_hip = program_read_imports(program, &binary);

    llvm_read(program, &binary);
    hip_read(program, &binary);
    cuda_read(program, &binary);
    program->runs_libraries |= uses_hip && program->target_count == 0;
}

bool program_has_code_for(const struct program *program, unsigned vendor)
{
    for (unsigned i = 0; i < program->target_count; i++)
        if (program->targets[i].vendor == vendor)
            return true;
    return false;
}
