/* A node's description in a file: hwloc XML, with what gpurun knows besides. */
#pragma once

#include "machine/machine.h"

/* Reads a file from description_save(), plain lstopo XML, or a directory with a node's sys/. The
 * machine has its details and is `described`. The caller frees it, also after a failure. */
bool description_load(struct machine *machine, const char *path, struct error *err);

/* Describes this node, read with its details, as the owner of `allowed_cpus` sees it. The file is
 * replaced whole or not at all. */
bool description_save(const struct machine *machine, const struct idset *allowed_cpus,
                      const char *path, struct error *err);
