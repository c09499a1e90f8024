/* Stands in for libcuda and NVML on a simulated machine, with the GPUs in /proc/driver/nvidia as
 * A100s. CUDA numbers them against PCI order, which it is free to do.
 *
 * MOCK_MPS=n    clients that find the pipe directory reach an MPS daemon, which allows n per cent
 * MOCK_MIG=1    NVML's GPU 0 holds the instances 1/0 and 2/0
 * MOCK_FAIL=f   the function f fails, or with "f crash" aborts
 */
#include <glob.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

#pragma GCC diagnostic ignored "-Wmissing-prototypes"

enum { MAX_GPUS = 16, SMS = 108, LANES = 64, NOT_SUPPORTED = 3, NOT_FOUND = 6, NO_DEVICE = 100 };

static struct gpu {
    unsigned bus, gi; /* gi is 0 for a whole GPU */
    char uuid[64];
} gpus[MAX_GPUS], instances[] = {{.gi = 2}, {.gi = 1}}, *visible[MAX_GPUS];
static unsigned gpu_count, visible_count;

static int outcome(const char *function)
{
    const char *failing = getenv("MOCK_FAIL");

    if (!failing || strncmp(failing, function, strlen(function)) != 0)
        return 0;
    if (strstr(failing, "crash"))
        abort();
    return 999;
}

static void read_gpus(void)
{
    glob_t files = {0};

    glob("/proc/driver/nvidia/gpus/*/information", 0, NULL, &files);
    for (; gpu_count < files.gl_pathc && gpu_count < MAX_GPUS; gpu_count++) {
        FILE *file = fopen(files.gl_pathv[gpu_count], "r");

        for (char line[256]; file && fgets(line, sizeof line, file);)
            sscanf(line, "GPU UUID: %63s", gpus[gpu_count].uuid);
        gpus[gpu_count].bus =
            (unsigned)strtoul(strchr(files.gl_pathv[gpu_count], ':') + 1, NULL, 16);
        if (file)
            fclose(file);
    }
    globfree(&files);
}

static struct gpu *find_gpu(const char *item)
{
    const char *order = getenv("CUDA_DEVICE_ORDER");
    bool by_pci = order && strcmp(order, "PCI_BUS_ID") == 0;
    char *end;
    unsigned long number = strtoul(item, &end, 10);

    if (end > item)
        return number < gpu_count ? &gpus[by_pci ? number : gpu_count - 1 - number] : NULL;
    for (unsigned i = 0; i < gpu_count; i++)
        if (strncmp(gpus[i].uuid, item, strlen(item)) == 0)
            return &gpus[i];
    return NULL;
}

static void read_list(const char *given)
{
    char list[1024];

    visible_count = 0;
    snprintf(list, sizeof list, "%s", given ? given : "0,1,2,3,4,5,6,7");
    for (char *item = strtok(list, ","); item && find_gpu(item); item = strtok(NULL, ","))
        visible[visible_count++] = find_gpu(item);
}

/* A client has only the GPUs of its daemon, which is that of mps.c. */
static void keep_daemons_gpus(void)
{
    struct gpu kept[MAX_GPUS];
    char text[1024];

    snprintf(text, sizeof text, "%s/list", getenv("CUDA_MPS_PIPE_DIRECTORY") ?: "/dev/null");
    FILE *file = fopen(text, "r");

    if (!file)
        return;
    read_list(fgets(text, sizeof text, file));
    fclose(file);
    for (gpu_count = 0; gpu_count < visible_count; gpu_count++)
        kept[gpu_count] = *visible[gpu_count];
    memcpy(gpus, kept, gpu_count * sizeof *kept);
}

int cuInit(unsigned flags)
{
    (void)flags;
    read_gpus();
    if (getenv("MOCK_MPS"))
        keep_daemons_gpus();
    read_list(getenv("CUDA_VISIBLE_DEVICES"));
    return visible_count > 0 ? outcome(__func__) : NO_DEVICE;
}

int cuGetErrorName(int status, const char **name)
{
    *name = status == NO_DEVICE ? "CUDA_ERROR_NO_DEVICE" : "CUDA_ERROR_UNKNOWN";
    return 0;
}

int cuDeviceGetCount(int *count)
{
    *count = (int)visible_count;
    return 0;
}

int cuDeviceGet(int *device, int ordinal)
{
    *device = ordinal;
    return 0;
}

static int limit_in(const char *variable)
{
    const char *value = getenv(variable);

    return value ? (int)strtol(value, NULL, 10) : 100;
}

int cuDeviceGetAttribute(int *value, int attribute, int device)
{
    const char *pipes = getenv("CUDA_MPS_PIPE_DIRECTORY");
    bool mps = getenv("MOCK_MPS") && pipes && access(pipes, X_OK) == 0;
    int percent =
        mps ? MIN(limit_in("MOCK_MPS"), limit_in("CUDA_MPS_ACTIVE_THREAD_PERCENTAGE")) : 100;
    const int answers[134] = {[16] = SMS * percent / 100 / 2 * 2,
                              [33] = (int)visible[device]->bus,
                              [75] = 8,
                              [133] = mps};

    *value = answers[attribute];
    return 0;
}

int cuDeviceGetUuid(unsigned char *uuid, int device)
{
    const char *digit = visible[device]->uuid + strlen("GPU");

    for (int i = 0; i < 16; i++, digit += 2) {
        digit += *digit == '-';
        uuid[i] = (unsigned char)strtoul((char[]){digit[0], digit[1], 0}, NULL, 16);
    }
    return 0;
}

int cuDevicePrimaryCtxRetain(void **context, int device)
{
    *context = visible[device];
    return outcome(__func__);
}

int cuDevicePrimaryCtxRelease(int device)
{
    (void)device;
    return 0;
}

int nvmlInit_v2(void)
{
    puts("a library's chatter");
    fflush(stdout);
    read_gpus();
    return outcome(__func__);
}

int nvmlShutdown(void)
{
    return 0;
}

const char *nvmlErrorString(int status)
{
    return status ? "Unknown Error" : "Success";
}

int nvmlDeviceGetCount_v2(unsigned *count)
{
    *count = gpu_count;
    return 0;
}

int nvmlDeviceGetHandleByIndex_v2(unsigned index, struct gpu **gpu)
{
    *gpu = &gpus[index];
    return 0;
}

/* 16 bytes of text come before the domain, the bus and the device. */
int nvmlDeviceGetPciInfo_v3(const struct gpu *gpu, unsigned *words)
{
    memset(words, 0, 68);
    words[5] = gpu->bus;
    return 0;
}

int nvmlDeviceGetName(const struct gpu *gpu, char *name, unsigned size)
{
    snprintf(name, size, gpu->gi ? "A100 MIG %ug" : "A100 \"mock\"\033[2J", gpu->gi);
    return 0;
}

int nvmlDeviceGetUUID(const struct gpu *gpu, char *uuid, unsigned size)
{
    snprintf(uuid, size, "%s", gpu->uuid);
    return 0;
}

int nvmlDeviceGetCudaComputeCapability(const struct gpu *gpu, int *major, int *minor)
{
    (void)gpu;
    *major = 8;
    *minor = 0;
    return 0;
}

int nvmlDeviceGetNumGpuCores(const struct gpu *gpu, unsigned *count)
{
    (void)gpu;
    *count = SMS * LANES;
    return 0;
}

/* The load and the memory in use follow the bus, so that a test can tell the GPUs apart. */
int nvmlDeviceGetUtilizationRates(const struct gpu *gpu, unsigned *percent)
{
    percent[0] = percent[1] = gpu->bus / 2;
    return gpu->gi ? NOT_SUPPORTED : 0;
}

int nvmlDeviceGetMemoryInfo(const struct gpu *gpu, unsigned long long *bytes)
{
    bytes[0] = (gpu->gi ? 5ULL * gpu->gi : 40ULL) << 30;
    bytes[2] = (unsigned long long)gpu->bus << 20;
    bytes[1] = bytes[0] - bytes[2];
    return 0;
}

int nvmlDeviceGetMaxMigDeviceCount(const struct gpu *gpu, unsigned *count)
{
    *count = getenv("MOCK_MIG") && gpu == gpus ? 7 : 0;
    return 0;
}

int nvmlDeviceGetMigDeviceHandleByIndex(const struct gpu *gpu, unsigned index,
                                        struct gpu **instance)
{
    (void)gpu;
    if (index != 1 && index != 2)
        return NOT_FOUND;
    *instance = &instances[index - 1];
    return 0;
}

int nvmlDeviceGetGpuInstanceId(const struct gpu *instance, unsigned *id)
{
    *id = instance->gi;
    return 0;
}

int nvmlDeviceGetComputeInstanceId(const struct gpu *instance, unsigned *id)
{
    (void)instance;
    *id = 0;
    return 0;
}

int nvmlDeviceGetAttributes_v2(const struct gpu *instance, unsigned *words)
{
    memset(words, 0, 40);
    words[0] = 14 * instance->gi;
    return 0;
}
