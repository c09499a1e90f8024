/* Reads any bytes as a program, and matches what it finds to GPUs. */
#include "plan/offload.h"

#include <stdio.h>
#include <string.h>
#include <sys/mman.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const struct gpu gpus[] = {
        {.vendor = VENDOR_AMD, .target = "gfx90a"},
        {.vendor = VENDOR_NVIDIA, .target = "sm_90"},
    };
    static char *env[] = {NULL};
    static const struct job job = {.env = env};
    AUTO_CLOSE int fd = memfd_create("program", 0);
    struct program program;
    char path[32];

    if (write(fd, data, size) != (ssize_t)size)
        abort();
    snprintf(path, sizeof path, "/proc/self/fd/%d", fd);
    program_read(&program, path, NULL);

    for (unsigned i = 0; i < program.target_count; i++) {
        struct program_target printable = program.targets[i];

        text_make_printable(printable.id);
        if (!printable.id[0] || strcmp(printable.id, program.targets[i].id) != 0)
            abort();
    }
    for (size_t i = 0; i < LENGTH(gpus); i++) {
        enum fit fit = offload_fit(&(struct facts){.job = &job, .program = &program}, &gpus[i]);

        if (fit == FIT_NO && (program.target_count == 0 || program.partial[gpus[i].vendor]))
            abort();
    }
    return 0;
}
