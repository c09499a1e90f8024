/* --topo: the node's GPUs. */
#pragma once

#include "machine/machine.h"

#include <stdio.h>

/* The machine has its details. On a live node, the vendor's management library adds names, load and
 * memory in use; without it the rest is shown, with what is missing. The caller checks the stream.
 */
bool topo_show(FILE *out, const struct machine *machine, bool json, struct error *err);
