/* Reads any bytes as a program, and matches what it finds to GPUs. */
#include "fuzz.h"

#include "vendor/code.h"

#include <sys/mman.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const struct gpu gpus[] = {
        {.vendor = VENDOR_AMD, .target = "gfx90a"},
        {.vendor = VENDOR_NVIDIA, .target = "sm_90"},
    };
    static char *env[] = {NULL};
    AUTO_CLOSE int fd = memfd_create("program", 0);
    struct facts facts = {.env = env};
    char path[32];

    if (write(fd, data, size) != (ssize_t)size)
        abort();
    snprintf(path, sizeof path, "/proc/self/fd/%d", fd);
    program_read(&facts.program, path, NULL);

    for (unsigned i = 0; i < facts.program.target_count; i++) {
        struct program_target printable = facts.program.targets[i];

        text_make_printable(printable.id);
        if (!printable.id[0] || strcmp(printable.id, facts.program.targets[i].id) != 0)
            abort();
    }
    for (size_t i = 0; i < LENGTH(gpus); i++) {
        if (targets_match(&facts, &gpus[i]).certain &&
            (facts.program.target_count == 0 || facts.program.partial[gpus[i].vendor]))
            abort();
    }
    return 0;
}
