#include "check_order.h"

#include "base/env.h"
#include "plan/offload.h"
#include "plan/pool.h"
#include "plan/vendors.h"

#include <string.h>

/* Whether HIP's list hides GPUs, and the runtime's does not. */
static bool hip_hides(const struct plan *plan)
{
    return plan->pool.vendor == VENDOR_AMD && plan->visible == VISIBLE_HIP;
}

/* The list that an outer gpurun left, which an inner one does not touch. */
static struct gpu_list inherited_list(const struct plan *plan)
{
    AUTO(notes) said_before = {0};
    struct pool pool = {.vendor = plan->pool.vendor};

    vendor_rules(pool.vendor)->read_pool(&plan->facts, &pool, &said_before);
    return pool.vendor == VENDOR_AMD ? pool.agents : pool.gpus;
}

static struct gpu_list planned_list(const struct placement *placement)
{
    const struct plan *plan = placement->plan;

    if (plan->facts.job->placed)
        return inherited_list(plan);
    return hip_hides(plan) ? plan->pool.agents : pool_shown(plan, placement->row);
}

unsigned order_place(const struct placement *placement, unsigned nth)
{
    const struct plan *plan = placement->plan;
    const struct gpu_list list = planned_list(placement);

    return gpu_list_find(&list, plan_gpu_at(plan, placement->row, nth));
}

/* The places in the runtime's list, as a program numbers them. HIP is not started: its own list
 * is applied here. */
static struct gpu_list visible_places(enum vendor vendor, const struct devices *devices)
{
    const char *hip = getenv("HIP_VISIBLE_DEVICES");
    struct text rest = text_of(hip ? hip : getenv("CUDA_VISIBLE_DEVICES")), item;
    struct gpu_list places = {0};
    unsigned place;

    if (!rest.start || vendor != VENDOR_AMD) {
        for (place = 0; place < devices->count; place++)
            gpu_list_add(&places, place);
        return places;
    }
    while (text_split(&rest, ',', &item) && text_to_unsigned(item, &place) &&
           place < devices->count)
        if (gpu_list_find(&places, place) == places.count)
            gpu_list_add(&places, place);
    return places;
}

unsigned order_count_visible(enum vendor vendor, const struct devices *devices)
{
    return visible_places(vendor, devices).count;
}

static bool device_is(const struct device *device, const struct gpu *gpu)
{
    if (device->uuid[0] && text_matches(text_of(gpu->uuid), "GPU-*"))
        return strcmp(device->uuid, gpu->uuid) == 0;
    return pci_compare(device->address, gpu_address(gpu)) == 0;
}

/* The HSA runtime drops a GPU that it does not know without a word, and renumbers the rest. */
static void explain_absence(const struct gpu *gpu, const struct devices *devices,
                            struct verdict *verdict)
{
    bool known = gpu->vendor != VENDOR_AMD;

    for (unsigned i = 0; i < devices->count; i++)
        known |= strcmp(devices->at[i].target, gpu->target) == 0;
    if (!known)
        verdict_fault(verdict,
                      "the runtime may not know %s: use a newer ROCm, or set "
                      "HSA_OVERRIDE_GFX_VERSION",
                      gpu->target);
}

/* Tells only the first difference, since the others follow from it. */
static bool check_list(const struct placement *placement, const struct devices *devices,
                       struct verdict *verdict)
{
    const struct plan *plan = placement->plan;
    const struct gpu_list list = planned_list(placement);
    const char *runtime = runtime_of(plan->pool.vendor)->name;
    char found[PCI_TEXT_SIZE], planned[PCI_TEXT_SIZE];

    for (unsigned place = 0; place < list.count; place++) {
        const struct gpu *gpu = &plan->facts.machine->gpus[list.at[place]];
        const struct device *device = place < devices->count ? &devices->at[place] : NULL;

        if (device && (plan->pool.anonymous || device_is(device, gpu)))
            continue;
        verdict_fault(verdict, "%s's device %u is %s, not GPU %u at %s", runtime, place,
                      device ? pci_format(device->address, found) : "missing", gpu->index,
                      pci_format(gpu_address(gpu), planned));
        if (devices->count < list.count)
            explain_absence(gpu, devices, verdict);
        return false;
    }
    if (devices->count > list.count)
        verdict_fault(verdict, "%s shows %u GPUs, not %u", runtime, devices->count, list.count);
    return devices->count == list.count;
}

static void check_choice(const char *chooser, unsigned place, unsigned planned,
                         const struct devices *devices, struct verdict *verdict)
{
    char found_text[PCI_TEXT_SIZE], planned_text[PCI_TEXT_SIZE];

    if (place != planned)
        verdict_fault(verdict, "%s arrives at %s, not at %s", chooser,
                      place < devices->count ? pci_format(devices->at[place].address, found_text)
                                             : "no GPU",
                      pci_format(devices->at[planned].address, planned_text));
}

/* The outer gpurun's --visible is not known, so the rank's GPUs may be anywhere in sight. */
static void check_in_sight(const struct placement *placement, const struct gpu_list *visible,
                           struct verdict *verdict)
{
    for (unsigned nth = 0; nth < placement->plan->gpus_per_row; nth++)
        if (gpu_list_find(visible, order_place(placement, nth)) == visible->count)
            verdict_fault(verdict, "GPU %u was hidden after an outer gpurun chose it",
                          plan_gpu(placement->plan, placement->row, nth)->index);
}

void order_check(const struct placement *placement, const struct devices *devices,
                 struct verdict *verdict)
{
    const struct plan *plan = placement->plan;
    const struct gpu_list visible = visible_places(plan->pool.vendor, devices);
    unsigned promised = hip_hides(plan) ? plan->gpus_per_row : devices->count, place = 0;
    bool picks = plan->visible == VISIBLE_ALL && plan->gpus_per_row == 1;

    if (!check_list(placement, devices, verdict))
        return;
    if (plan->facts.job->placed) {
        check_in_sight(placement, &visible, verdict);
        return;
    }
    if (visible.count == 0 || visible.count != promised) {
        verdict_fault(verdict, "HIP will see %u GPUs, not %u", visible.count, promised);
        return;
    }
    for (unsigned nth = 0; nth < plan->gpus_per_row; nth++)
        check_choice(picks ? "a program that takes device rank mod count" : "HIP",
                     visible.at[picks ? placement->rank % visible.count : nth],
                     order_place(placement, nth), devices, verdict);
    text_to_unsigned(env_text(environ, "OMP_DEFAULT_DEVICE"), &place);
    const struct gpu_list list = planned_list(placement);
    if (place != offload_device_number(&plan->facts, &list, order_place(placement, 0)))
        check_choice("OpenMP", place, order_place(placement, 0), devices, verdict);
}
