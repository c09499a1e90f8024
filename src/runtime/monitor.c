#include "runtime/monitor.h"

#include <string.h>

const struct monitor *monitor_of(enum vendor vendor)
{
    static const struct monitor *const monitors[VENDOR_COUNT] = {
        [VENDOR_AMD] = &smi_monitor,
        [VENDOR_NVIDIA] = &nvml_monitor,
    };

    return monitors[vendor];
}

struct reading *readings_add(struct readings *readings, unsigned number)
{
    if (readings->count == LENGTH(readings->at))
        return NULL;
    readings->at[readings->count] = (struct reading){
        .number = number, .load = UNREAD, .memory_used = UNREAD, .memory_total = UNREAD};
    return &readings->at[readings->count++];
}

const struct reading *readings_find(const struct readings *readings, const struct gpu *gpu)
{
    const struct reading *package = NULL;

    for (unsigned i = 0; i < readings->count; i++) {
        const struct reading *reading = &readings->at[i];

        if (pci_compare(reading->pci, gpu->pci) != 0)
            continue;
        if (reading->instance[0] ? strcmp(reading->instance, gpu->uuid) == 0
                                 : reading->partition > 0 && reading->partition == gpu->partition)
            return reading;
        if (!package && !reading->instance[0] && reading->partition == 0)
            package = reading;
    }
    return package;
}
