/* --nic: a network card for each rank. */
#pragma once

#include "plan/placement.h"

/* A set of places in machine->nics. */
typedef uint64_t nic_set;

/* The cards that are nearest to a GPU; all of them if its locality is unknown. */
nic_set nic_nearest(const struct machine *machine, const struct gpu *gpu);

/* Fills in each row's nic, once the rows have their GPUs and cores. */
void nic_assign(struct plan *plan);

/* Names the row's card to the network libraries, unless the user has chosen for them. */
void nic_set_variables(struct placement *placement);
