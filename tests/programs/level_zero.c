/* Prints how many tiles each Level Zero device has. */
#include <level_zero/ze_api.h>
#include <stdio.h>

int main(void)
{
    ze_driver_handle_t driver;
    ze_device_handle_t devices[64];
    uint32_t drivers = 1, count = 0;

    if (zeInit(ZE_INIT_FLAG_GPU_ONLY) || zeDriverGet(&drivers, &driver) ||
        zeDeviceGet(driver, &count, NULL) || zeDeviceGet(driver, &count, devices))
        return 1;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t tiles = 0;

        zeDeviceGetSubDevices(devices[i], &tiles, NULL);
        printf("%u", tiles ? tiles : 1);
    }
    puts("");
    return 0;
}
