/* GCC's offloading. It has no section of its own: a program has at most one AMD image, an ELF file
 * inside .data, and one target for NVIDIA, as PTX inside .rodata. */
#include "program/formats.h"

#include <ctype.h>

/* By the low byte of e_flags. */
static const char *const processors[256] = {
    [0x2a] = "gfx803",       [0x2c] = "gfx900",          [0x2d] = "gfx902",
    [0x2e] = "gfx904",       [0x2f] = "gfx906",          [0x30] = "gfx908",
    [0x31] = "gfx909",       [0x32] = "gfx90c",          [0x36] = "gfx1030",
    [0x37] = "gfx1031",      [0x38] = "gfx1032",         [0x39] = "gfx1033",
    [0x3d] = "gfx1035",      [0x3e] = "gfx1034",         [0x3f] = "gfx90a",
    [0x41] = "gfx1100",      [0x43] = "gfx1150",         [0x44] = "gfx1103",
    [0x45] = "gfx1036",      [0x46] = "gfx1101",         [0x47] = "gfx1102",
    [0x4a] = "gfx1151",      [0x4c] = "gfx942",          [0x4f] = "gfx950",
    [0x51] = "gfx9-generic", [0x53] = "gfx10-3-generic", [0x54] = "gfx11-generic",
    [0x55] = "gfx1152",      [0x58] = "gfx1153",         [0x5f] = "gfx9-4-generic",
};

static bool gcn_add_target(struct program *program, const Elf64_Ehdr *image)
{
    static const char *const xnack[] = {"", "", ":xnack-", ":xnack+"};
    static const char *const sramecc[] = {"", "", ":sramecc-", ":sramecc+"};
    enum { CODE_OBJECT_V4 = 2 }; /* earlier ones cannot say "any" */
    unsigned features = image->e_ident[EI_ABIVERSION] >= CODE_OBJECT_V4 ? image->e_flags >> 8 : 0;
    const char *processor = processors[image->e_flags & 0xff];
    char id[sizeof program->targets->id];

    if (!processor)
        return false;
    snprintf(id, sizeof id, "%s%s%s", processor, sramecc[features >> 2 & 3], xnack[features & 3]);
    return program_add_target(program, TOOLCHAIN_GCC, text_of(id));
}

/* The image is a megabyte or more, anywhere among the program's own data. What is searched for
 * instead is the constant that describes it: its size, then its address. */
static bool gcn_read(struct program *program, struct binary *binary, const char *section_name)
{
    struct extent constants = binary_section(binary, section_name);
    struct extent data = binary_section(binary, ".data");
    enum { SMALLEST_IMAGE = 1024 };
    Elf64_Ehdr header;

    for (struct sweep sweep = {0}; sweep_next(&sweep, binary, constants);) {
        for (size_t at = 0; at + 16 <= sweep.length; at += 8) {
            uint64_t size = bytes_number(sweep.bytes + at, 8);
            uint64_t offset = bytes_number(sweep.bytes + at + 8, 8) - data.address;

            if (offset < data.size && size >= SMALLEST_IMAGE &&
                binary_read(binary, extent_part(data, offset, size), 0, &header, sizeof header) &&
                memcmp(header.e_ident, ELFMAG, SELFMAG) == 0 && header.e_machine == EM_AMDGPU)
                return gcn_add_target(program, &header);
        }
    }
    return false;
}

static bool gcn_is_absent(struct binary *binary)
{
    struct extent data = binary_section(binary, ".data");
    struct sweep sweep = {0};

    while (!sweep.skipped && sweep_next(&sweep, binary, data))
        if (memmem(sweep.bytes, sweep.length, ELFMAG, SELFMAG))
            return false;
    return !sweep.skipped;
}

/* False if it is not known whether there is PTX, or for which SM. */
static bool ptx_read(struct program *program, struct binary *binary)
{
    static const char directive[] = ".target sm_";
    enum { LONGEST_NUMBER = 3 };
    struct extent constants = binary_section(binary, ".rodata");
    struct sweep sweep = {0};

    while (sweep_next(&sweep, binary, constants)) {
        const char *found = memmem(sweep.bytes, MAX(sweep.length, LONGEST_NUMBER) - LONGEST_NUMBER,
                                   directive, strlen(directive));
        char id[16];

        if (found) {
            found += strlen(directive);
            snprintf(id, sizeof id, "compute_%.*s", 2 + !!isdigit((unsigned char)found[2]), found);
            return program_add_target(program, TOOLCHAIN_GCC, text_of(id));
        }
    }
    return !sweep.skipped;
}

void gcc_read(struct program *program, struct binary *binary)
{
    if (!gcn_read(program, binary, ".data.rel.ro") && !gcn_read(program, binary, ".rodata") &&
        !gcn_is_absent(binary))
        program_miss_target(program, "gfx");
    if (!ptx_read(program, binary))
        program_miss_target(program, "compute_");
}
