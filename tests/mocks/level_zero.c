/* A Level Zero loader with one device, at the PCI address in MOCK_PCI. Intel's driver tells no
 * address when it runs without hardware. */
#include <level_zero/ze_api.h>
#include <stdlib.h>

/* NOLINTBEGIN(misc-unused-parameters) */
ze_result_t zeInit(ze_init_flags_t flags)
{
    return flags == ZE_INIT_FLAG_GPU_ONLY ? ZE_RESULT_SUCCESS : ZE_RESULT_ERROR_INVALID_ENUMERATION;
}

ze_result_t zeDriverGet(uint32_t *pCount, ze_driver_handle_t *phDrivers)
{
    *pCount = 1;
    return ZE_RESULT_SUCCESS;
}

ze_result_t zeDeviceGet(ze_driver_handle_t hDriver, uint32_t *pCount, ze_device_handle_t *phDevices)
{
    *pCount = 1;
    return ZE_RESULT_SUCCESS;
}

ze_result_t zeDeviceGetSubDevices(ze_device_handle_t hDevice, uint32_t *pCount,
                                  ze_device_handle_t *phSubdevices)
{
    *pCount = 0;
    return ZE_RESULT_SUCCESS;
}

ze_result_t zeDevicePciGetPropertiesExt(ze_device_handle_t hDevice,
                                        ze_pci_ext_properties_t *pPciProperties)
{
    char *rest = getenv("MOCK_PCI");

    if (!rest || pPciProperties->stype != ZE_STRUCTURE_TYPE_PCI_EXT_PROPERTIES)
        return ZE_RESULT_ERROR_INVALID_ARGUMENT;
    *pPciProperties = (ze_pci_ext_properties_t){.address.domain = strtoul(rest, &rest, 16)};
    pPciProperties->address.bus = strtoul(rest + 1, NULL, 16);
    return ZE_RESULT_SUCCESS;
}

ze_result_t zeContextCreate(ze_driver_handle_t hDriver, const ze_context_desc_t *desc,
                            ze_context_handle_t *phContext)
{
    return desc->stype == ZE_STRUCTURE_TYPE_CONTEXT_DESC ? ZE_RESULT_SUCCESS
                                                         : ZE_RESULT_ERROR_INVALID_ARGUMENT;
}

ze_result_t zeCommandQueueCreate(ze_context_handle_t hContext, ze_device_handle_t hDevice,
                                 const ze_command_queue_desc_t *desc,
                                 ze_command_queue_handle_t *phCommandQueue)
{
    return desc->stype == ZE_STRUCTURE_TYPE_COMMAND_QUEUE_DESC && !getenv("MOCK_LOST")
               ? ZE_RESULT_SUCCESS
               : ZE_RESULT_ERROR_DEVICE_LOST;
}
/* NOLINTEND(misc-unused-parameters) */
