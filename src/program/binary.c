#include "program/formats.h"

struct extent extent_part(struct extent whole, uint64_t at, uint64_t size)
{
    if (at > whole.size || size > whole.size - at)
        return (struct extent){0};
    return (struct extent){.offset = whole.offset + at, .size = size};
}

size_t binary_read_some(struct binary *binary, struct extent from, uint64_t at, void *bytes,
                        size_t size)
{
    if (at >= from.size || binary->reads >= BINARY_MAX_READS)
        return 0;
    binary->reads++;
    size = (size_t)MIN(size, from.size - at);
    return pread(binary->fd, bytes, size, (off_t)(from.offset + at)) == (ssize_t)size ? size : 0;
}

bool binary_read(struct binary *binary, struct extent from, uint64_t at, void *bytes, size_t size)
{
    return size > 0 && binary_read_some(binary, from, at, bytes, size) == size;
}

static struct extent binary_contents(const struct binary *binary, const Elf64_Shdr *section)
{
    struct extent contents = extent_part((struct extent){.size = binary->size}, section->sh_offset,
                                         section->sh_type == SHT_NOBITS ? 0 : section->sh_size);

    contents.address = section->sh_addr;
    return contents;
}

bool binary_load(struct binary *binary, int fd, uint64_t size)
{
    struct extent file = {.size = size};
    Elf64_Ehdr header;

    binary->fd = fd;
    binary->size = size;
    binary->reads = 0;
    if (!binary_read(binary, file, 0, &header, sizeof header) ||
        memcmp(header.e_ident, ELFMAG, SELFMAG) != 0 || header.e_ident[EI_CLASS] != ELFCLASS64 ||
        (header.e_type != ET_EXEC && header.e_type != ET_DYN) ||
        header.e_shentsize != sizeof(Elf64_Shdr) || header.e_shnum > BINARY_MAX_SECTIONS ||
        header.e_shstrndx >= header.e_shnum ||
        !binary_read(binary, file, header.e_shoff, binary->sections,
                     header.e_shnum * sizeof(Elf64_Shdr)))
        return false;
    binary->section_count = header.e_shnum;

    struct extent names = binary_contents(binary, &binary->sections[header.e_shstrndx]);
    memset(binary->names, 0, sizeof binary->names);
    return names.size < sizeof binary->names &&
           binary_read(binary, names, 0, binary->names, (size_t)names.size);
}

struct extent binary_section(const struct binary *binary, const char *name)
{
    for (unsigned i = 0; i < binary->section_count; i++) {
        const Elf64_Shdr *section = &binary->sections[i];

        if (section->sh_name < sizeof binary->names &&
            strcmp(binary->names + section->sh_name, name) == 0)
            return binary_contents(binary, section);
    }
    return (struct extent){0};
}

bool sweep_next(struct sweep *sweep, struct binary *binary, struct extent section)
{
    const uint64_t tail = SWEEP_STEPS / 2 * SWEEP_STEP;

    if (sweep->next >= section.size)
        return false;
    if (sweep->steps++ == SWEEP_STEPS / 2 && section.size - sweep->next > tail) {
        sweep->next = offset_align(section.size - tail, SWEEP_GRAIN);
        sweep->skipped = true;
    }
    sweep->length =
        binary_read_some(binary, section, sweep->next, sweep->bytes, sizeof sweep->bytes);
    sweep->next += SWEEP_STEP;
    sweep->skipped |= sweep->length == 0;
    return sweep->length > 0;
}
