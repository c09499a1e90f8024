/* What each vendor's kernel driver tells of its GPUs: one file for each, behind machine.c's table.
 */
#pragma once

#include "machine/machine.h"

/* Add the GPUs that this process can use, in the runtime's order, and count the hidden ones. The
 * machine has its topology. A node without the driver is no error. */
bool amd_read(struct machine *machine, const char *root, char *const *env, struct error *err);
bool nvidia_read(struct machine *machine, const char *root, char *const *env, struct error *err);

bool amd_owns(const struct pci_device *device);
bool nvidia_owns(const struct pci_device *device);

/* Fill in what follows from a GPU's device_id and place, and return the address of its package's
 * first device. */
struct pci_address amd_identify(struct gpu *gpu, const struct topology *topology);
struct pci_address nvidia_identify(struct gpu *gpu, const struct topology *topology);

/* For the cache: gives this node's topology the identities that are settled, and adds to a hash
 * what changes whenever one of them can. */
bool nvidia_memorize(struct topology *topology, struct error *err);
uint64_t nvidia_hash_bindings(uint64_t hash);

void amd_read_details(struct machine *machine, const char *root);
