/* Keeps the topology for each user and boot, since hwloc needs ten times as long as all the rest of
 * a launch. It is only an optimisation: a missing, foreign, damaged or locked file costs time. */
#pragma once

#include "machine/topology.h"

struct cache {
    int fd;       /* -1 if there is no usable file */
    uint64_t key; /* a hash of everything that the topology depends on */
    bool writes;  /* this process is to write it */
};

/* Fills *topology, for topology_free(), or returns false. If another process is making the file,
 * waits a moment for it. Either way the caller ends with cache_free(). */
bool cache_read(struct cache *cache, char *const *env, struct topology *topology);

/* Stores what cache_read() did not find. `library` is the file of the hwloc that was used. */
void cache_write(const struct cache *cache, const struct topology *topology, const char *library);

void cache_free(struct cache *cache);

/* Reads what cache_write() wrote under that key. */
bool cache_decode(int fd, uint64_t key, struct topology *topology);
