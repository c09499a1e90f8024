#pragma once

#include "machine/survey.h"

/* Gives the topology, which has the survey's cores and NUMA nodes, its PCI devices. */
bool bus_read(const struct survey *survey, struct topology *topology, struct error *err);
