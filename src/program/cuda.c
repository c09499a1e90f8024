/* CUDA: a container of cubins and PTX for each source file, and one that nvcc's link adds. */
#include "program/formats.h"

enum { KIND_PTX = 1, KIND_CUBIN = 2, FLAG_SPECIFIC = 0x100000, FLAG_FAMILY = 0x200000 };

/* Sizes that code exceeds and, without debug information, an image with no code does not. */
enum { EMPTY_PTX_SIZE = 80, EMPTY_CUBIN_SIZE = 4096 };

struct image {
    uint64_t kind, sm, flags;
    struct extent payload;
    uint64_t unpacked_size; /* 0 if it is not compressed */
};

/* Reads the image at *at and moves past it. */
static bool image_read(struct image *image, struct binary *binary, struct extent container,
                       uint64_t *at)
{
    unsigned char header[64];

    if (!binary_read(binary, container, *at, header, sizeof header))
        return false;
    uint64_t header_size = bytes_number(header + 4, 4);

    *image = (struct image){
        .kind = bytes_number(header, 2),
        .sm = bytes_number(header + 28, 4),
        .flags = bytes_number(header + 40, 8),
        .payload = extent_part(container, *at + header_size, bytes_number(header + 8, 8)),
        .unpacked_size = bytes_number(header + 56, 8),
    };
    *at += header_size + image->payload.size;
    return header_size >= sizeof header && image->payload.size > 0 &&
           (image->kind == KIND_PTX || image->kind == KIND_CUBIN);
}

/* A small cubin is searched for a section of instructions; other images go by their size. */
static bool image_has_code(const struct image *image, struct binary *binary)
{
    uint64_t size = image->unpacked_size ? image->unpacked_size : image->payload.size;
    unsigned char cubin[4 * EMPTY_CUBIN_SIZE];
    Elf64_Ehdr header;
    Elf64_Shdr section;

    if (image->kind == KIND_PTX)
        return size > EMPTY_PTX_SIZE;
    if (image->unpacked_size || size > sizeof cubin || size < sizeof header ||
        !binary_read(binary, image->payload, 0, cubin, (size_t)size))
        return size > EMPTY_CUBIN_SIZE;
    memcpy(&header, cubin, sizeof header);
    for (uint64_t i = 0, at = header.e_shoff; i < header.e_shnum && at <= size - sizeof section;
         i++, at += sizeof section) {
        memcpy(&section, cubin + at, sizeof section);
        if (section.sh_flags & SHF_EXECINSTR)
            return true;
    }
    return false;
}

static bool image_add_target(const struct image *image, struct program *program)
{
    char id[32];

    snprintf(id, sizeof id, "%s_%u%s", image->kind == KIND_PTX ? "compute" : "sm",
             (unsigned)image->sm,
             image->flags & FLAG_SPECIFIC ? "a"
             : image->flags & FLAG_FAMILY ? "f"
                                          : "");
    return program_add_target(program, TOOLCHAIN_CUDA, text_of(id));
}

/* The link's container, and that of a file without kernels, has targets but no code. Such a program
 * runs on any GPU. A cubin tells that better than PTX does. */
static bool container_read(struct program *program, struct binary *binary, struct extent container)
{
    unsigned before = program->target_count;
    struct image image, sample = {0};

    for (uint64_t at = 0; at < container.size;) {
        if (!image_read(&image, binary, container, &at) || !image_add_target(&image, program)) {
            program->target_count = before;
            return false;
        }
        if (sample.kind != KIND_CUBIN)
            sample = image;
    }
    if (program->target_count > before && !image_has_code(&sample, binary))
        program->target_count = before;
    return true;
}

static bool cuda_read_containers(struct program *program, struct binary *binary,
                                 struct extent section)
{
    static const unsigned char version_1[] = {0x50, 0xed, 0x55, 0xba, 1, 0, 16, 0};
    enum { ALIGNMENT = 8 };
    unsigned char header[16];

    for (uint64_t at = 0, size; at < section.size; at += offset_align(size, ALIGNMENT)) {
        if (!binary_read(binary, section, at, header, sizeof header) ||
            memcmp(header, version_1, sizeof version_1) != 0)
            return false;
        at += sizeof header;
        size = bytes_number(header + 8, 8);
        struct extent container = extent_part(section, at, size);
        if (container.size != size || !container_read(program, binary, container))
            return false;
    }
    return true;
}

void cuda_read(struct program *program, struct binary *binary)
{
    if (!cuda_read_containers(program, binary, binary_section(binary, ".nv_fatbin")))
        program_miss_target(program, "sm_");
}
