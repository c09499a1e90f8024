/* The network cards that MPI can use. */
#pragma once

#include "machine/machine.h"

/* Appends the InfiniBand ports and Slingshot cards of the node in `root` that are up. */
bool nic_read(struct machine *machine, const char *root, struct error *err);
