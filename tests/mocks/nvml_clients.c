/* Stands in for NVML's lists of processes. Each line of the file `clients`, in the caller's
 * directory, is a process on a GPU: "ADDRESS PID MEBIBYTES C" or, for a client of MPS, "... M".
 * An address that ends in /GI/0 is one of the MIG instances 1 and 2.
 *
 * MOCK_FAIL=f   the function f fails, or with "f crash" aborts and with "f hang" never returns;
 *               with "f spin" it succeeds, but its first call takes 0.1 s of CPU time
 * MOCK_LONG=1   an entry has 8 bytes more, as with driver 535.54
 */
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#pragma GCC diagnostic ignored "-Wmissing-prototypes"

struct process {
    unsigned pid;
    unsigned long long bytes;
    unsigned gpu_instance, compute_instance;
};

static int outcome(const char *function)
{
    const char *failing = getenv("MOCK_FAIL");

    if (!failing || strncmp(failing, function, strlen(function)) != 0)
        return 0;
    if (strstr(failing, "spin")) {
        while (clock() < CLOCKS_PER_SEC / 10)
            continue;
        return 0;
    }
    if (strstr(failing, "crash"))
        abort();
    while (strstr(failing, "hang"))
        pause();
    return 999;
}

int nvmlInit_v2(void)
{
    puts("a library's chatter");
    fflush(stdout);
    return outcome(__func__);
}

const char *nvmlErrorString(int status)
{
    return status ? "Unknown Error" : "Success";
}

/* A handle is the address as text. */
int nvmlDeviceGetHandleByPciBusId_v2(const char *address, char **device)
{
    static char text[64];

    snprintf(text, sizeof text, "%s", address);
    *device = text;
    return 0;
}

int nvmlDeviceGetMaxMigDeviceCount(const char *device, unsigned *count)
{
    (void)device;
    *count = 2;
    return 0;
}

int nvmlDeviceGetMigDeviceHandleByIndex(const char *device, unsigned index, char **instance)
{
    static char text[80];

    snprintf(text, sizeof text, "%s/%u/0", device, 2 - index);
    *instance = text;
    return 0;
}

int nvmlDeviceGetGpuInstanceId(const char *instance, unsigned *id)
{
    *id = (unsigned)strtoul(strchr(instance, '/') + 1, NULL, 10);
    return 0;
}

int nvmlDeviceGetComputeInstanceId(const char *instance, unsigned *id)
{
    (void)instance;
    *id = 0;
    return 0;
}

static void list(const char *device, bool only_mps, unsigned *count, struct process *processes)
{
    FILE *file = fopen("clients", "r");
    char address[64], pid[16], size[16], kind;
    const size_t entry_size = sizeof *processes + (getenv("MOCK_LONG") ? 8 : 0);

    *count = 0;
    while (file && fscanf(file, "%63s %15s %15s %c", address, pid, size, &kind) == 4)
        if (strcmp(address, device) == 0 && (kind == 'M' || !only_mps))
            *(struct process *)memset((char *)processes + entry_size * (*count)++, 0, entry_size) =
                (struct process){.pid = (unsigned)strtoul(pid, NULL, 10),
                                 .bytes = strtoull(size, NULL, 10) << 20};
    if (file)
        fclose(file);
}

int nvmlDeviceGetComputeRunningProcesses_v3(const char *device, unsigned *count,
                                            struct process *processes)
{
    list(device, false, count, processes);
    return outcome(__func__);
}

int nvmlDeviceGetMPSComputeRunningProcesses_v3(const char *device, unsigned *count,
                                               struct process *processes)
{
    list(device, true, count, processes);
    return 0;
}
