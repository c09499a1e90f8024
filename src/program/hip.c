/* HIP: a bundle of images for each source file, plain or compressed. */
#include "base/library.h"
#include "program/formats.h"

#include <zstd.h>

#define ZSTD_FUNCTIONS(F)                                                                          \
    F(ZSTD_createDStream) F(ZSTD_freeDStream) F(ZSTD_decompressStream) F(ZSTD_isError)
BUILD_LIBRARY(zstd, ZSTD_FUNCTIONS)

#define BUNDLE_MAGIC "__CLANG_OFFLOAD_BUNDLE__"
#define PACKED_MAGIC "CCOB"

enum {
    BUNDLE_ALIGNMENT = 4096,
    MAX_PACKED_BUNDLES = 4, /* each costs more than all else that is read */
};

/* The start of a bundle, which lists its images. */
struct bundle {
    size_t length;
    unsigned char bytes[BUNDLE_ALIGNMENT];
};

static bool bundle_starts_with(const struct bundle *bundle, const char *magic)
{
    return bundle->length >= strlen(magic) && memcmp(bundle->bytes, magic, strlen(magic)) == 0;
}

static bool bundle_is_padding(const struct bundle *bundle)
{
    static const unsigned char zeros[sizeof bundle->bytes];

    return memcmp(bundle->bytes, zeros, bundle->length) == 0;
}

/* An id is the kind, a triple and the target: "hipv4-amdgcn-amd-amdhsa--gfx90a:xnack+". */
static bool bundle_add_id(struct program *program, struct text id)
{
    if (text_skip(&id, "host-"))
        return true;
    const char *system = memmem(id.start, id.length, "-amdhsa-", strlen("-amdhsa-"));
    if (!system)
        return false;
    id = (struct text){system, id.length - (size_t)(system - id.start)};
    text_skip(&id, "-amdhsa-");
    text_skip(&id, "unknown");
    text_skip(&id, "-");
    return program_add_target(program, TOOLCHAIN_HIP, id);
}

/* Adds the targets and gives the size of the whole bundle. */
static bool bundle_read(struct program *program, const struct bundle *bundle, uint64_t *size)
{
    enum { COUNT_AT = sizeof BUNDLE_MAGIC - 1, ENTRY_SIZE = 24 };
    size_t at = COUNT_AT + 8;

    if (bundle->length < at || !bundle_starts_with(bundle, BUNDLE_MAGIC))
        return false;
    *size = at;
    for (uint64_t count = bytes_number(bundle->bytes + COUNT_AT, 8); count > 0; count--) {
        if (bundle->length - at < ENTRY_SIZE)
            return false;
        const unsigned char *entry = bundle->bytes + at;
        uint64_t id_length = bytes_number(entry + 16, 8), end;

        at += ENTRY_SIZE;
        if (id_length > bundle->length - at ||
            __builtin_add_overflow(bytes_number(entry, 8), bytes_number(entry + 8, 8), &end) ||
            !bundle_add_id(program, (struct text){(const char *)bundle->bytes + at, id_length}))
            return false;
        at += id_length;
        *size = MAX(*size, end);
    }
    return true;
}

/* Unpacks no more than the start. The bundle is empty if that fails. */
static void bundle_unpack(struct bundle *bundle, struct binary *binary, struct extent packed)
{
    ZSTD_outBuffer out = {bundle->bytes, sizeof bundle->bytes, 0};
    unsigned char piece[16384];
    struct zstd zstd;
    struct error ignored;

    bundle->length = 0;
    if (!zstd_load(&zstd, (const char *[]){"libzstd.so.1", NULL}, &ignored))
        return;
    ZSTD_DStream *stream = zstd.ZSTD_createDStream();
    /* The start is in the first block, whose size zstd limits. */
    for (uint64_t at = 0; stream && at <= ZSTD_BLOCKSIZE_MAX; at += sizeof piece) {
        ZSTD_inBuffer in = {piece, binary_read_some(binary, packed, at, piece, sizeof piece), 0};
        size_t wanted = zstd.ZSTD_decompressStream(stream, &out, &in);

        if (zstd.ZSTD_isError(wanted))
            break;
        bundle->length = out.pos;
        if (wanted == 0 || in.size == 0 || out.pos == out.size)
            break;
    }
    zstd.ZSTD_freeDStream(stream);
}

/* As bundle_read(), but the size is 0 in version 1, which does not state it. */
static bool bundle_read_packed(struct program *program, struct bundle *bundle,
                               struct binary *binary, struct extent rest, uint64_t *size)
{
    static const struct {
        size_t size_bytes, data_at;
    } versions[] = {{0, 20}, {4, 24}, {8, 32}};
    enum { METHOD_ZSTD = 1, LONGEST_HEADER = 32 };
    uint64_t unpacked_size;

    if (bundle->length < LONGEST_HEADER || bytes_number(bundle->bytes + 6, 2) != METHOD_ZSTD)
        return false;
    uint64_t version = bytes_number(bundle->bytes + 4, 2);
    if (version == 0 || version > LENGTH(versions))
        return false;
    size_t data_at = versions[version - 1].data_at;

    *size = bytes_number(bundle->bytes + 8, versions[version - 1].size_bytes);
    bundle_unpack(bundle, binary, extent_part(rest, data_at, rest.size - data_at));
    return bundle_read(program, bundle, &unpacked_size);
}

static bool hip_read_bundles(struct program *program, struct binary *binary, struct extent section)
{
    struct bundle bundle;
    unsigned packed_count = 0;
    bool end_known = true;

    for (uint64_t at = 0, size; at < section.size;
         at += offset_align(MAX(size, 1), BUNDLE_ALIGNMENT)) {
        struct extent rest = extent_part(section, at, section.size - at);
        unsigned before = program->target_count;
        bool read;

        size = 0;
        bundle.length = binary_read_some(binary, rest, 0, bundle.bytes, sizeof bundle.bytes);
        if (bundle_starts_with(&bundle, PACKED_MAGIC)) {
            read = ++packed_count <= MAX_PACKED_BUNDLES &&
                   bundle_read_packed(program, &bundle, binary, rest, &size);
            end_known = size > 0;
        } else if (bundle_starts_with(&bundle, BUNDLE_MAGIC)) {
            read = bundle_read(program, &bundle, &size);
            end_known = true;
        } else {
            read = bundle.length > 0 && (!end_known || bundle_is_padding(&bundle));
        }
        if (!read || size > rest.size) {
            program->target_count = before; /* half a bundle's targets would mislead */
            return false;
        }
    }
    return true;
}

void hip_read(struct program *program, struct binary *binary)
{
    /* With a kpack reference, the code is in other files. */
    if (binary_section(binary, ".rocm_kpack_ref").size > 0 ||
        !hip_read_bundles(program, binary, binary_section(binary, ".hip_fatbin")))
        program_miss_target(program, "gfx");
}
