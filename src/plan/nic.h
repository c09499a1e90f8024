/* --nic: a network card for each rank. */
#pragma once

#include "plan/placement.h"

/* Fills in each row's nic, once the rows have their GPUs and cores. */
void nic_assign(struct plan *plan);

/* Names the row's card to the network libraries, unless the user has chosen for them. */
void nic_set_variables(struct placement *placement);
