/* NVIDIA's CUDA driver. */
#include "base/library.h"
#include "runtime/runtime.h"

#include <stdio.h>

/* As much of cuda.h as is used. Every call gives 0 on success. */
enum {
    ERROR_NO_DEVICE = 100,
    ATTRIBUTE_SM_COUNT = 16,
    ATTRIBUTE_PCI_BUS = 33,
    ATTRIBUTE_PCI_DEVICE = 34,
    ATTRIBUTE_PCI_DOMAIN = 50,
    ATTRIBUTE_MAJOR = 75,
    ATTRIBUTE_MINOR = 76,
    ATTRIBUTE_MPS = 133,
    UUID_BYTES = 16,
};

int cuInit(unsigned flags);
int cuGetErrorName(int status, const char **name);
int cuDeviceGetCount(int *count);
int cuDeviceGet(int *device, int ordinal);
int cuDeviceGetAttribute(int *value, int attribute, int device);
int cuDeviceGetUuid(unsigned char *uuid, int device);
int cuDevicePrimaryCtxRetain(void **context, int device);
int cuDevicePrimaryCtxRelease(int device);

/* clang-format off */
#define CUDA_FUNCTIONS(F)                                                                          \
    F(cuInit) F(cuGetErrorName) F(cuDeviceGetCount) F(cuDeviceGet) F(cuDeviceGetAttribute)         \
    F(cuDeviceGetUuid) F(cuDevicePrimaryCtxRetain) F(cuDevicePrimaryCtxRelease)
/* clang-format on */

LIBRARY(cuda, CUDA_FUNCTIONS)

static bool cuda_succeeded(const struct cuda *cuda, const char *call, int status, struct error *err)
{
    const char *name = NULL;

    if (status == 0)
        return true;
    cuda->cuGetErrorName(status, &name);
    return fail(err, "%s gave %d %s", call, status, name ? name : "");
}

/* 0 for one that the driver is too old to know. */
static unsigned cuda_attribute(const struct cuda *cuda, int handle, int attribute)
{
    int value = 0;

    return cuda->cuDeviceGetAttribute(&value, attribute, handle) == 0 ? (unsigned)value : 0;
}

static void cuda_read_uuid(const struct cuda *cuda, int handle, struct device *device)
{
    unsigned char bytes[UUID_BYTES];
    char *end = device->uuid;

    if (cuda->cuDeviceGetUuid(bytes, handle) != 0)
        return;
    end += sprintf(end, "GPU");
    for (unsigned i = 0; i < UUID_BYTES; i++)
        end += sprintf(end, "%s%02x", i == 0 || (i >= 4 && i <= 10 && i % 2 == 0) ? "-" : "",
                       bytes[i]);
}

static void cuda_read_device(const struct cuda *cuda, int handle, bool wanted,
                             struct device *device)
{
    void *context;

    device->address = (struct pci_address){
        .domain = cuda_attribute(cuda, handle, ATTRIBUTE_PCI_DOMAIN),
        .bus = (uint8_t)cuda_attribute(cuda, handle, ATTRIBUTE_PCI_BUS),
        .device = (uint8_t)cuda_attribute(cuda, handle, ATTRIBUTE_PCI_DEVICE),
    };
    cuda_read_uuid(cuda, handle, device);
    snprintf(device->target, sizeof device->target, "sm_%u",
             cuda_attribute(cuda, handle, ATTRIBUTE_MAJOR) * 10 +
                 cuda_attribute(cuda, handle, ATTRIBUTE_MINOR));
    if (wanted)
        device->has_queue =
            cuda_succeeded(cuda, "cuDevicePrimaryCtxRetain",
                           cuda->cuDevicePrimaryCtxRetain(&context, handle), &device->fault);
    device->cus = cuda_attribute(cuda, handle, ATTRIBUTE_SM_COUNT);
    device->mps = cuda_attribute(cuda, handle, ATTRIBUTE_MPS);
    if (device->has_queue)
        cuda->cuDevicePrimaryCtxRelease(handle);
}

static bool cuda_ask(char *const *env, const struct idset *wanted, struct devices *devices,
                     struct error *err)
{
    struct cuda cuda;
    struct error cause;
    int count, handle;

    (void)env;
    if (!cuda_load(&cuda, (const char *[]){"libcuda.so.1", NULL}, &cause))
        return library_fail(err, &cause, "install the NVIDIA driver's libraries");
    int status = cuda.cuInit(0);
    if (status == ERROR_NO_DEVICE)
        return true;
    if (!cuda_succeeded(&cuda, "cuInit", status, err) ||
        !cuda_succeeded(&cuda, "cuDeviceGetCount", cuda.cuDeviceGetCount(&count), err))
        return false;
    for (int ordinal = 0; ordinal < MIN(count, MAX_GPUS); ordinal++) {
        if (!cuda_succeeded(&cuda, "cuDeviceGet", cuda.cuDeviceGet(&handle, ordinal), err))
            return false;
        cuda_read_device(&cuda, handle, idset_has(wanted, (unsigned)ordinal),
                         &devices->at[devices->count++]);
    }
    return true;
}

const struct runtime cuda_runtime = {"the CUDA driver", "/dev/nvidia{ctl,-uvm}", cuda_ask};
