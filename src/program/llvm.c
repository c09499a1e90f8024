/* OpenMP offload by clang, flang and amdclang: a table of entries, and records of images. */
#include "program/formats.h"

enum { REGISTER_REQUIRES = 0x10, UNIFIED_SHARED_MEMORY = 8 };
enum { IMAGE_SIZE = 40, IMAGE_ELF = 1, IMAGE_IS_METADATA = 1 };

/* LLVM 20 lengthened the entries, and starts each with zeros, a version and its language. */
static const unsigned char openmp_entry[12] = {[8] = 1, [10] = 1};

static const struct entry_layout {
    size_t size, flags_at, data_at, mark_size;
} short_entries = {32, 24, 28, 0}, long_entries = {56, 12, 40, sizeof openmp_entry};

static void llvm_read_requires(struct program *program, struct binary *binary, struct extent table,
                               const struct entry_layout *layout)
{
    for (struct sweep sweep = {0}; sweep_next(&sweep, binary, table);) {
        for (size_t at = 0; at + layout->size <= sweep.length; at += layout->size) {
            const unsigned char *entry = sweep.bytes + at;

            if (bytes_number(entry + layout->flags_at, 4) == REGISTER_REQUIRES &&
                (entry[layout->data_at] & UNIFIED_SHARED_MEMORY) &&
                memcmp(entry, openmp_entry, layout->mark_size) == 0)
                program->unified_memory = true;
        }
    }
}

/* False if the program has no entries: it was built to offload, but has no target region. */
static bool llvm_read_entries(struct program *program, struct binary *binary)
{
    struct extent table = binary_section(binary, "llvm_offload_entries");
    unsigned char start[sizeof openmp_entry];
    bool is_long = table.size > 0;

    if (!is_long) {
        table = binary_section(binary, "omp_offloading_entries");
        is_long = binary_read(binary, table, 0, start, sizeof start) &&
                  memcmp(start, openmp_entry, sizeof start) == 0;
    }
    llvm_read_requires(program, binary, table, is_long ? &long_entries : &short_entries);
    return table.size > 0;
}

/* The start of a record, which holds all but its images. */
struct record {
    size_t length;
    size_t string_size; /* of a key and its value in an image's table */
    unsigned char bytes[4096];
};

static bool record_holds(const struct record *record, uint64_t at, uint64_t size)
{
    return at <= record->length && size <= record->length - at;
}

/* Without a start if it is not all there. */
static struct text record_string(const struct record *record, const unsigned char *offset)
{
    uint64_t at = bytes_number(offset, 8);

    if (at >= record->length || !memchr(record->bytes + at, '\0', record->length - at))
        return (struct text){0};
    return text_of((const char *)record->bytes + at);
}

static bool record_read_image(struct program *program, const struct record *record, uint64_t at)
{
    struct text triple = {0}, arch = {0};

    if (!record_holds(record, at, IMAGE_SIZE))
        return false;
    const unsigned char *image = record->bytes + at;
    uint64_t strings = bytes_number(image + 8, 8), count = bytes_number(image + 16, 8);

    if (bytes_number(image + 4, 4) & IMAGE_IS_METADATA)
        return true;
    for (; count > 0; count--, strings += record->string_size) {
        if (!record_holds(record, strings, record->string_size))
            return false;
        struct text key = record_string(record, record->bytes + strings);
        struct text value = record_string(record, record->bytes + strings + 8);

        if (text_is(key, "triple"))
            triple = value;
        else if (text_is(key, "arch"))
            arch = value;
    }
    if (text_matches(triple, "x86_64-* aarch64-* powerpc64le-* ppc64le-*"))
        return true;
    /* Bitcode is compiled when it is loaded, for whichever GPU is there. */
    return bytes_number(image, 2) == IMAGE_ELF && program_add_target(program, TOOLCHAIN_LLVM, arch);
}

/* In version 2, which LLVM 23 writes, a record has several images, and strings have a length. */
static bool record_read_images(struct program *program, struct record *record)
{
    uint64_t version = bytes_number(record->bytes + 4, 4), at = bytes_number(record->bytes + 16, 8);

    if (version != 1 && version != 2)
        return false;
    record->string_size = version == 1 ? 16 : 24;
    for (uint64_t count = version == 1 ? 1 : bytes_number(record->bytes + 24, 8); count > 0;
         count--, at += IMAGE_SIZE)
        if (!record_read_image(program, record, at))
            return false;
    return true;
}

static bool llvm_read_records(struct program *program, struct binary *binary, struct extent section)
{
    static const unsigned char magic[] = {0x10, 0xff, 0x10, 0xad};
    enum { HEADER_SIZE = 32, ALIGNMENT = 8 };
    struct record record;

    for (uint64_t at = 0, size; at < section.size; at += offset_align(size, ALIGNMENT)) {
        record.length = binary_read_some(binary, section, at, record.bytes, sizeof record.bytes);
        if (record.length < HEADER_SIZE || memcmp(record.bytes, magic, sizeof magic) != 0)
            return false;
        size = bytes_number(record.bytes + 8, 8);
        if (extent_part(section, at, size).size < HEADER_SIZE ||
            !record_read_images(program, &record))
            return false;
    }
    return true;
}

void llvm_read(struct program *program, struct binary *binary)
{
    unsigned before = program->target_count;

    if (llvm_read_entries(program, binary) &&
        !llvm_read_records(program, binary, binary_section(binary, ".llvm.offloading"))) {
        /* An xnack+ image alone would mislead, if its xnack- twin is among those not read. */
        program->target_count = before;
        for (unsigned vendor = 0; vendor < vendor_count; vendor++)
            program->partial[vendor] = true;
    }
}
