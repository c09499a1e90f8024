/* conda-forge has no hwloc between 2.0 and 2.4. The headers of 2.0, with what gpurun uses of 2.1,
 * show that it needs nothing newer than RHEL 8 has. Add only names that hwloc 2.2 declares. */
#pragma once
#pragma GCC system_header

#include_next <hwloc.h>

#if HWLOC_API_VERSION < 0x20100
#define HWLOC_TOPOLOGY_FLAG_INCLUDE_DISALLOWED HWLOC_TOPOLOGY_FLAG_WHOLE_SYSTEM
#define HWLOC_TOPOLOGY_COMPONENTS_FLAG_BLACKLIST 1UL
int hwloc_topology_set_components(hwloc_topology_t topology, unsigned long flags, const char *name);
#endif
