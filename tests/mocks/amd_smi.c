/* Stands in for AMD SMI, which is not packaged for Debian 12 or conda-forge. Like the real one it
 * answers from ROCm SMI's code, and groups the partitions of a package in one socket. That code is
 * loaded from the file $MOCK_RSMI. */
#include <dlfcn.h>
#include <rocm_smi/rocm_smi.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#pragma GCC diagnostic ignored "-Wmissing-prototypes"

enum { AMD_GPUS = 2, INVALID = 1, MAX_DEVICES = 64, PARTITION_BITS = 0xf0000007 };

/* A handle points to a device's address. A socket's is that of its first device. */
static uint64_t ids[MAX_DEVICES];
static uint32_t device_count;

static uint32_t device_of(const uint64_t *handle)
{
    return (uint32_t)(handle - ids);
}

static int same_package(uint64_t a, uint64_t b)
{
    return ((a ^ b) & ~(uint64_t)PARTITION_BITS) == 0;
}

int amdsmi_init(uint64_t flags)
{
    if (flags != AMD_GPUS || !dlopen(getenv("MOCK_RSMI"), RTLD_LAZY | RTLD_GLOBAL) ||
        rsmi_init(0) || rsmi_num_monitor_devices(&device_count))
        return INVALID;
    for (uint32_t device = 0; device < device_count; device++)
        rsmi_dev_pci_id_get(device, &ids[device]);
    return 0;
}

int amdsmi_shut_down(void)
{
    return (int)rsmi_shut_down();
}

int amdsmi_status_code_to_string(int status, const char **text)
{
    return (int)rsmi_status_string((rsmi_status_t)status, text);
}

int amdsmi_get_socket_handles(uint32_t *count, uint64_t **sockets)
{
    uint32_t room = *count;

    *count = 0;
    for (uint32_t device = 0; device < device_count && *count < room; device++)
        if (device == 0 || !same_package(ids[device], ids[device - 1]))
            sockets[(*count)++] = &ids[device];
    return 0;
}

int amdsmi_get_processor_handles(const uint64_t *socket, uint32_t *count, uint64_t **processors)
{
    uint32_t room = *count;

    *count = 0;
    for (uint32_t device = 0; device < device_count && *count < room; device++)
        if (same_package(ids[device], *socket))
            processors[(*count)++] = &ids[device];
    return 0;
}

int amdsmi_get_gpu_bdf_id(const uint64_t *processor, uint64_t *id)
{
    *id = *processor;
    return 0;
}

/* Release 26 fills 896 bytes. */
int amdsmi_get_gpu_asic_info(const uint64_t *processor, char *info)
{
    static const char name[896] = "Instinct by AMD SMI";

    (void)processor;
    memcpy(info, name, sizeof name);
    return 0;
}

int amdsmi_get_gpu_activity(const uint64_t *processor, uint32_t *words)
{
    memset(words, 0, 64);
    return (int)rsmi_dev_busy_percent_get(device_of(processor), words);
}

int amdsmi_get_gpu_memory_usage(const uint64_t *processor, int type, uint64_t *bytes)
{
    return (int)rsmi_dev_memory_usage_get(device_of(processor), (rsmi_memory_type_t)type, bytes);
}

int amdsmi_get_gpu_memory_total(const uint64_t *processor, int type, uint64_t *bytes)
{
    return (int)rsmi_dev_memory_total_get(device_of(processor), (rsmi_memory_type_t)type, bytes);
}
