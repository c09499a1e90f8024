/* Damages a cache file, which must then be refused or still give the topology that was stored. The
 * input is a list of edits of three bytes: a place in two, and the byte to put there. The last one
 * or two bytes, if any are left over, give the size that the file is cut to. */
#include "fuzz.h"

#include "machine/readers.h"

#include <sys/mman.h>

enum { EDIT_SIZE = 3, LONGEST_FILE = 1024 };

static off_t read_place(const uint8_t *bytes, size_t size)
{
    return (bytes[0] | (size > 1 ? bytes[1] << 8 : 0)) % LONGEST_FILE;
}

static void damage(int fd, const uint8_t *edits, size_t size)
{
    for (; size >= EDIT_SIZE; edits += EDIT_SIZE, size -= EDIT_SIZE)
        /* The file names a library to look up, which must not become a path to elsewhere. */
        if (edits[2] != '/' && pwrite(fd, &edits[2], 1, read_place(edits, size)) != 1)
            abort();
    if (size > 0 && ftruncate(fd, read_place(edits, size)) != 0)
        abort();
}

static bool decodes(int fd, uint64_t key, const struct topology *stored)
{
    AUTO(topology) found = {0};

    if (!cache_decode(fd, key, &found))
        return false;
    assert(memcmp(&found.count, &stored->count, sizeof found.count) == 0);
    assert(memcmp(found.block, stored->block, topology_size(stored->count)) == 0);
    return true;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    AUTO(cache) cache = {.fd = memfd_create("cache", 0), .key = size, .writes = true};
    AUTO(topology) stored = {0};

    node_make_topology(&stored);
    cache_write(&cache, &stored, "");
    if (!decodes(cache.fd, cache.key, &stored) || decodes(cache.fd, cache.key + 1, &stored))
        abort();
    damage(cache.fd, data, size);
    decodes(cache.fd, cache.key, &stored);
    return 0;
}
