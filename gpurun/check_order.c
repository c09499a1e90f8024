/* The runtime lists devices; HIP and OpenMP then choose among them by their own variables. */
#include "check_gpus.h"

#include "base/env.h"

#include <stdio.h>
#include <string.h>

/* The runtime's devices as a program numbers them. */
struct view {
    unsigned count;
    const struct device *at[MAX_GPUS];
};

bool check_is_gpu(const struct device *device, const struct gpu *gpu)
{
    /* A virtual machine can give CUDA another address than sysfs has. */
    if (device->uuid[0] && strncmp(gpu->uuid, "GPU-", 4) == 0)
        return strcmp(device->uuid, gpu->uuid) == 0;
    return pci_compare(device->address, gpu_address(gpu)) == 0;
}

const struct device *check_find(const struct devices *devices, const struct gpu *gpu)
{
    for (unsigned i = 0; i < devices->count; i++)
        if (check_is_gpu(&devices->at[i], gpu))
            return &devices->at[i];
    return NULL;
}

static struct view view_of_program(enum vendor vendor, const struct devices *devices)
{
    const char *list = getenv("HIP_VISIBLE_DEVICES");
    struct view view = {0};
    struct idset taken = {0};
    unsigned number;

    if (!list)
        list = getenv("CUDA_VISIBLE_DEVICES");
    if (!list || vendor != VENDOR_AMD) {
        for (; view.count < devices->count; view.count++)
            view.at[view.count] = &devices->at[view.count];
        return view;
    }
    struct text rest = text_of(list);
    for (struct text item; text_split(&rest, ',', &item) && text_to_unsigned(item, &number) &&
                           number < MIN(devices->count, MAX_GPUS);) {
        if (!idset_has(&taken, number))
            view.at[view.count++] = &devices->at[number];
        idset_add(&taken, number);
    }
    return view;
}

static void check_device(const char *what, unsigned number, const struct device *device,
                         const struct gpu *gpu, struct verdict *verdict)
{
    char found[PCI_TEXT_SIZE], planned[PCI_TEXT_SIZE];

    if (!device || !check_is_gpu(device, gpu))
        verdict_fault(verdict, "%s %u is %s, not GPU %u at %s", what, number,
                      device ? pci_format(device->address, found) : "missing", gpu->index,
                      pci_format(gpu_address(gpu), planned));
}

void check_order(const struct placement *placement, const struct devices *devices,
                 struct verdict *verdict)
{
    const struct plan *plan = placement->plan;
    struct view view = view_of_program(plan->pool.vendor, devices);
    bool hides = plan->visible == VISIBLE_OWN || plan->visible == VISIBLE_HIP;
    unsigned promised = hides ? plan->gpus_per_row : plan->pool.gpus.count, number = 0;

    /* An integrated GPU is outside the pool, but stays in a list that is left alone. */
    if (plan->visible == VISIBLE_ALL ? view.count < promised : view.count != promised)
        verdict_fault(verdict, "the program will see %u GPUs, not %u", view.count, promised);
    for (unsigned nth = 0; nth < plan->gpus_per_row && view.count > 0; nth++) {
        number = nth;
        if (plan->visible == VISIBLE_ALL)
            number = (placement->rank * plan->gpus_per_row + nth) % view.count;
        check_device("device", number, number < view.count ? view.at[number] : NULL,
                     plan_gpu(plan, placement->row, nth), verdict);
    }
    if (plan->visible == VISIBLE_ALL || plan->gpus_per_row == 0)
        return;
    if (!text_to_unsigned(env_text(environ, "OMP_DEFAULT_DEVICE"), &number))
        number = 0;
    if (number > 0 || view.at[0] != &devices->at[0])
        check_device("OpenMP's default device", number,
                     number < devices->count ? &devices->at[number] : NULL,
                     plan_gpu(plan, placement->row, 0), verdict);
}
