/* The variables that lead HSA, HIP and OpenMP to a rank's GPUs and CUs. */
#include "plan/amd.h"

#include "base/env.h"
#include "plan/pool.h"
#include "plan/share.h"

#include <string.h>

static bool is_on(char *const *env, const char *name)
{
    return text_is(env_text(env, name), "1");
}

static const char *amd_review_sharing(struct plan *plan)
{
    char *const *env = plan->facts.job->env;

    if (env_find(env, "HSA_CU_MASK")) {
        amd_review_preset_mask(plan);
        return "HSA_CU_MASK is preset";
    }
    if (env_find(env, "ROC_GLOBAL_CU_MASK"))
        return "ROC_GLOBAL_CU_MASK is preset, and a second mask could leave a queue no CU";
    if (is_on(env, "HSA_CU_MASK_SKIP_INIT"))
        return "HSA_CU_MASK_SKIP_INIT=1 makes the runtime ignore masks";
    if (is_on(env, "HSA_COOP_CU_COUNT"))
        return "with HSA_COOP_CU_COUNT=1 a mask makes HIP count no CUs";
    if (plan->facts.program->cooperative)
        return "the program uses cooperative launch, which the runtime does not support with a "
               "mask";
    return NULL;
}

static bool mask_of(const struct placement *placement, unsigned at, struct idset *cus)
{
    const struct plan *plan = placement->plan;
    const struct gpu *gpu = &plan->facts.machine->gpus[at];

    if (!plan->splits)
        return amd_preset_mask(plan, at, cus);
    if (gpu != plan_gpu(plan, placement->row, 0))
        return false;
    struct cu_share share = cu_share_of_row(plan, placement->row, gpu);
    *cus = (struct idset){0};
    idset_add_range(cus, share.rows.first, share.rows.count);
    idset_add_range(cus, share.rest.first, share.rest.count);
    return share.count > 0;
}

static bool amd_cu_mask(const struct placement *placement, unsigned nth, struct idset *cus)
{
    const struct plan *plan = placement->plan;

    return mask_of(placement, plan_gpu_at(plan, placement->row, nth), cus);
}

/* The mask numbers a GPU by its place among the agents. */
static void set_masks(struct placement *placement, const struct gpu_list *agents)
{
    placement_unset_preset(placement, "HSA_CU_MASK");
    for (unsigned place = 0; place < agents->count; place++) {
        char item[TEXT_UNSIGNED_SIZE + MAX_CUS * 4];
        struct idset cus;

        if (!mask_of(placement, agents->at[place], &cus))
            continue;
        idset_format(&cus, stpcpy(text_write_unsigned(item, place), ":"),
                     sizeof item - TEXT_UNSIGNED_SIZE);
        placement_append(placement, "HSA_CU_MASK", ';', text_of(item));
    }
}

static void set_lists(struct placement *placement, const struct gpu_list *agents)
{
    const struct plan *plan = placement->plan;
    const struct machine *machine = plan->facts.machine;
    /* CUDA's list is then another vendor's, and HIP must not fall back on it. */
    bool mixed = machine->gpus[machine->gpu_count - 1].vendor != VENDOR_AMD &&
                 placement_is_preset(placement, "CUDA_VISIBLE_DEVICES");

    for (unsigned place = 0; place < agents->count; place++)
        placement_append_number(placement, "ROCR_VISIBLE_DEVICES",
                                machine->gpus[agents->at[place]].index);
    placement_unset(placement, "HIP_VISIBLE_DEVICES");
    for (unsigned nth = 0; plan->visible == VISIBLE_HIP && nth < plan->gpus_per_row; nth++)
        placement_append_number(placement, "HIP_VISIBLE_DEVICES",
                                gpu_list_find(agents, plan_gpu_at(plan, placement->row, nth)));
    for (unsigned place = 0; mixed && plan->visible != VISIBLE_HIP && place < agents->count;
         place++)
        placement_append_number(placement, "HIP_VISIBLE_DEVICES", place);
    if (!mixed)
        placement_unset(placement, "CUDA_VISIBLE_DEVICES");
    placement_unset(placement, "GPU_DEVICE_ORDINAL");
    placement_set_default_device(placement, agents);
}

static void amd_set_variables(struct placement *placement)
{
    const struct plan *plan = placement->plan;
    const struct gpu_list agents =
        plan->visible == VISIBLE_HIP ? plan->pool.agents : pool_shown(plan, placement->row);
    struct idset mask;
    unsigned cus = amd_cu_mask(placement, 0, &mask) ? idset_count(&mask)
                                                    : plan_gpu(plan, placement->row, 0)->cus;

    set_lists(placement, &agents);
    set_masks(placement, &agents);
    if (cus > 0)
        placement_offer(placement, "OMPX_TARGET_TEAM_PROCS", "%u", cus);
    /* More queues than the hardware has slots for would be time-sliced, masks or not. */
    if (plan->rows[placement->row].sharers > 1 || plan->crowded) {
        placement_offer(placement, "GPU_MAX_HW_QUEUES", "1");
        placement_offer(placement, "LIBOMPTARGET_AMDGPU_NUM_HSA_QUEUES", "1");
    }
    /* Otherwise the runtime starts its own threads on all CPUs. */
    if (placement->cores > 1)
        placement_offer(placement, "HSA_OVERRIDE_CPU_AFFINITY_DEBUG", "0");
    /* Such kernels always run on the first devices, and cut their loops by device number. */
    if (plan->facts.request->gpus_per_rank > 0 && plan->visible != VISIBLE_HIP)
        placement_offer(placement, "LIBOMPTARGET_NUM_MULTI_DEVICES", "%u", plan->gpus_per_row);
}

const struct vendor_rules amd_rules = {
    .read_pool = amd_read_pool,
    .review_sharing = amd_review_sharing,
    .set_variables = amd_set_variables,
    .cu_mask = amd_cu_mask,
    .list_vars = "ROCR_VISIBLE_DEVICES HIP_VISIBLE_DEVICES",
};
