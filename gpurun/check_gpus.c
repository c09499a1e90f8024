#include "check_gpus.h"

#include "base/subprocess.h"
#include "check_order.h"

#include <stdio.h>
#include <string.h>

enum {
    PATIENCE = 120, /* seconds: all ranks of a node start the runtime at once */
    SM_GRAIN = 2,   /* MPS rounds a share to pairs of SMs */
    SM_LEAST = 8,   /* and leaves an H100's clients no fewer than this */
    LIST_SIZE = 256,
};

struct question {
    const struct runtime *runtime;
    struct idset wanted;
    bool without_mps;
};

static bool question_ask(const void *input, void *devices, struct error *err)
{
    const struct question *question = input;

    if (question->without_mps)
        setenv("CUDA_MPS_PIPE_DIRECTORY", "/dev/null", 1);
    return question->runtime->ask(environ, &question->wanted, devices, err);
}

static bool question_send(const struct question *question, struct devices *devices,
                          struct error *err)
{
    struct subprocess child = {question_ask, question, .seconds = PATIENCE};

    return subprocess_run(child, devices, sizeof *devices, err);
}

static const char *cu_mask_cause(const struct device *device, bool planned_mask)
{
    unsigned count = idset_count(&device->cu_mask);

    if (!planned_mask)
        return "HSA_CU_MASK names it";
    if (text_is(text_of(getenv("HSA_CU_MASK_SKIP_INIT")), "1"))
        return "HSA_CU_MASK_SKIP_INIT=1 turns masks off";
    if (device->mask_refused)
        return "the mask was refused";
    return count == device->cus ? "the runtime ignored HSA_CU_MASK"
                                : "the runtime read HSA_CU_MASK in another way";
}

static void check_cu_mask(const struct placement *placement, unsigned nth,
                          const struct device *device, struct verdict *verdict)
{
    char found_text[LIST_SIZE], planned_text[LIST_SIZE];
    struct idset planned = {0}, all = {0};
    unsigned count = idset_count(&device->cu_mask);
    bool masked = placement_cu_mask(placement, nth, &planned);

    idset_add_range(&all, 0, plan_gpu(placement->plan, placement->row, nth)->cus);
    if (!masked)
        planned = all;
    idset_intersect(&planned, &all);
    idset_format(&device->cu_mask, found_text, sizeof found_text);
    if (count == device->cus)
        verdict_fact(verdict, "all %u CUs", count);
    else if (count > 0)
        verdict_fact(verdict, "CUs %s (%u of %u)", found_text, count, device->cus);
    if (count == 0 || !idset_equal(&planned, &device->cu_mask))
        verdict_fault(verdict, "the queue has CUs %s, not %s (%s)", count ? found_text : "none",
                      idset_format(&planned, planned_text, sizeof planned_text),
                      cu_mask_cause(device, masked));
}

static void check_xnack(const struct placement *placement, const struct device *device,
                        struct verdict *verdict)
{
    const char *value = placement_get(placement, "HSA_XNACK");
    bool on = device->xnack == DEVICE_XNACK_ON;

    if (device->xnack != DEVICE_NO_XNACK)
        verdict_fact(verdict, "XNACK %s", on ? "on" : "off");
    if (!value || strcmp(value, on ? "0" : "1") != 0)
        return;
    if (device->xnack == DEVICE_NO_XNACK)
        verdict_fault(verdict, "HSA_XNACK is 1, but %s has no XNACK", device->target);
    else
        verdict_fault(verdict,
                      "HSA_XNACK is %s, but XNACK is %s (the driver refused: every GPU that the "
                      "process can open must allow the mode)",
                      value, on ? "on" : "off");
}

static void check_amd_share(const struct placement *placement, unsigned nth,
                            const struct device *device, struct verdict *verdict)
{
    check_cu_mask(placement, nth, device, verdict);
    check_xnack(placement, device, verdict);
}

/* An MPS client counts only the SMs that it is left, so a process without MPS asks for the whole.
 * It makes no context. */
static unsigned count_all_sms(unsigned place)
{
    struct question question = {.runtime = &cuda_runtime, .without_mps = true};
    AUTO_FREE struct devices *devices = malloc(sizeof *devices);
    struct error err;

    return devices && question_send(&question, devices, &err) ? devices->at[place].cus : 0;
}

static void check_nvidia_share(const struct placement *placement, unsigned nth,
                               const struct device *device, struct verdict *verdict)
{
    unsigned percent = placement->mps_percent;

    if (percent == 0 || percent >= 100) {
        verdict_fact(verdict, "%u SMs%s", device->cus, device->mps ? " under MPS" : "");
        return;
    }
    unsigned all = count_all_sms(order_place(placement, nth));
    unsigned planned = all * percent / 100;

    verdict_fact(verdict, "%u of %u SMs%s", device->cus, all, device->mps ? " under MPS" : "");
    if (device->cus + SM_GRAIN < planned || device->cus > MAX(planned + SM_GRAIN, SM_LEAST))
        verdict_fault(verdict, "the rank has %u of %u SMs, not %u%% (%s)", device->cus, all,
                      percent,
                      device->mps ? "the MPS daemon may have a limit of its own"
                                  : "CUDA did not reach the MPS daemon");
}

static void check_own_gpu(const struct placement *placement, unsigned nth,
                          const struct device *device, struct verdict *verdict)
{
    static void (*const check_share[VENDOR_COUNT])(const struct placement *, unsigned,
                                                   const struct device *, struct verdict *) = {
        [VENDOR_AMD] = check_amd_share,
        [VENDOR_NVIDIA] = check_nvidia_share,
    };
    const struct gpu *gpu = plan_gpu(placement->plan, placement->row, nth);
    char pci[PCI_TEXT_SIZE];

    pci_format(device->address, pci);
    if (pci_compare(device->address, gpu_address(gpu)) == 0)
        verdict_fact(verdict, "GPU %u %s %s", gpu->index, pci, device->target);
    else
        verdict_fact(verdict, "GPU %s %s", pci, device->target);
    if (device->has_queue)
        check_share[gpu->vendor](placement, nth, device, verdict);
    else
        verdict_fault(verdict, "%s takes no work: %s", pci, device->fault.text);
}

static void check_planned_gpus(const struct placement *placement, struct devices *devices,
                               struct verdict *verdict)
{
    const struct plan *plan = placement->plan;
    struct question question = {.runtime = runtime_of(plan->pool.vendor)};
    struct error err, cause;

    for (unsigned nth = 0; nth < plan->gpus_per_row; nth++)
        idset_add(&question.wanted, order_place(placement, nth));
    if (!question_send(&question, devices, &err)) {
        verdict_fault(verdict, "%s failed: %s", question.runtime->name, err.text);
        if (runtime_is_denied(question.runtime, &cause))
            verdict_fault(verdict, "%s", cause.text);
        return;
    }
    order_check(placement, devices, verdict);
    for (unsigned nth = 0; nth < plan->gpus_per_row; nth++)
        if (order_place(placement, nth) < devices->count)
            check_own_gpu(placement, nth, &devices->at[order_place(placement, nth)], verdict);
}

/* A runtime that is missing or does not start agrees with a plan that has no GPU. */
static void check_no_gpus(const struct placement *placement, struct devices *devices,
                          struct verdict *verdict)
{
    const struct machine *machine = placement->plan->facts.machine;

    verdict_fact(verdict, "no GPU");
    if (machine->gpu_fault[0]) {
        verdict_fault(verdict, "%s", machine->gpu_fault);
        return;
    }
    for (enum vendor vendor = 0; vendor < VENDOR_COUNT; vendor++) {
        struct question question = {.runtime = runtime_of(vendor)};
        struct error err;

        if (question_send(&question, devices, &err) && order_count_visible(vendor, devices) > 0)
            verdict_fault(verdict, "the plan has no GPU, but %s shows %u", question.runtime->name,
                          devices->count);
    }
}

static void note_hidden_gpus(const struct plan *plan, struct verdict *verdict)
{
    for (enum vendor vendor = 0; vendor < VENDOR_COUNT; vendor++) {
        unsigned hidden = plan->facts.machine->hidden_gpus[vendor];

        if (hidden > 0)
            verdict_note(verdict,
                         "a device cgroup or a container shuts out %u %s GPU%s, so GPU-aware MPI "
                         "cannot copy directly to a rank that runs there",
                         hidden, vendor_name(vendor), plural(hidden));
    }
}

void check_gpus(const struct placement *placement, struct verdict *verdict)
{
    AUTO_FREE struct devices *devices = malloc(sizeof *devices);

    if (!devices)
        verdict_fault(verdict, "out of memory");
    else if (placement->plan->gpus_per_row > 0)
        check_planned_gpus(placement, devices, verdict);
    else
        check_no_gpus(placement, devices, verdict);
    note_hidden_gpus(placement->plan, verdict);
}
