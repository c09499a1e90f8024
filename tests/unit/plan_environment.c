/* What the variables of a placement mean to the runtimes. */
#include "plan_trial.h"

#include "base/env.h"

#include <string.h>

/* What is left of the GPUs by a list of plain numbers, or by none. */
static struct gpu_list filtered(struct gpu_list gpus, const char *list)
{
    struct gpu_list left = {0};
    struct text rest = text_of(list);

    for (struct text item; text_split(&rest, ',', &item);) {
        unsigned place;

        CHECK(text_to_unsigned(item, &place) && place < gpus.count);
        left.at[left.count++] = gpus.at[place];
    }
    return list ? left : gpus;
}

struct view {
    struct gpu_list agents;  /* HSA's, and so OpenMP's */
    struct gpu_list devices; /* HIP's */
    unsigned omp_default;
};

static struct view view_of(const struct trial *trial, const struct placement *placement)
{
    const char *hip = placement_get(placement, trial->env, "HIP_VISIBLE_DEVICES");
    struct view view = {0};

    for (uint16_t i = 0; i < trial->machine.gpu_count; i++)
        if (trial->machine.gpus[i].vendor == VENDOR_AMD)
            view.agents.at[view.agents.count++] = i;
    view.agents =
        filtered(view.agents, placement_get(placement, trial->env, "ROCR_VISIBLE_DEVICES"));
    view.devices = filtered(
        view.agents, hip ? hip : placement_get(placement, trial->env, "CUDA_VISIBLE_DEVICES"));
    text_to_unsigned(text_of(placement_get(placement, trial->env, "OMP_DEFAULT_DEVICE")),
                     &view.omp_default);
    CHECK(view.omp_default < view.agents.count);
    return view;
}

static bool plan_on_amd(struct trial *trial)
{
    return trial->pool.count > 0 && trial->machine.gpus[0].vendor == VENDOR_AMD &&
           trial_plan(trial);
}

static void check_mask_variable(const struct trial *trial, const struct placement *placement,
                                const struct view *view)
{
    struct text mask = text_of(placement_get(placement, trial->env, "HSA_CU_MASK")), number;
    const struct outcome *own = &trial->ranks[placement->rank];
    struct idset cus;
    unsigned agent;

    CHECK_EQ(mask.start != NULL, own->masked);
    if (!own->masked)
        return;
    CHECK(text_split(&mask, ':', &number) && text_to_unsigned(number, &agent));
    CHECK(agent < view->agents.count);
    CHECK_EQ(view->agents.at[agent], own->gpu);
    CHECK(text_skip(&mask, "0x") ? idset_parse_hex(mask, &cus) : idset_parse_list(mask, &cus));
    CHECK(idset_equal(&cus, &own->cus));
}

static bool runtimes_arrive(struct trial *trial)
{
    if (trial->settings.visible == VISIBLE_ALL)
        return false;
    if (one_in(3))
        trial_set(trial, "OMP_DEFAULT_DEVICE", "%u", test_random(8));
    if (one_in(3) && env_find(trial->env, "ROCR_VISIBLE_DEVICES HIP_VISIBLE_DEVICES"))
        trial_set(trial, "GPU_DEVICE_ORDINAL", "%u", test_random(8));
    if (!plan_on_amd(trial))
        return false;
    for (unsigned rank = 0; rank < trial->rank_count; rank++) {
        AUTO(placement) placement = {0};
        unsigned own = trial->ranks[rank].gpu, count = trial->job.gpus_per_rank;

        trial_place(trial, rank, &placement);
        struct view view = view_of(trial, &placement);
        CHECK_EQ(view.agents.at[view.omp_default], own);
        CHECK_EQ(filtered(view.agents, placement_get(&placement, trial->env, "GPU_DEVICE_ORDINAL"))
                             .at[0] == own ||
                     trial->settings.visible == VISIBLE_HIP,
                 true);
        CHECK_EQ(view.devices.count,
                 trial->settings.visible == VISIBLE_FIRST ? trial->pool.count : count);
        for (unsigned nth = 0; nth < count; nth++)
            CHECK(&trial->machine.gpus[view.devices.at[nth]] == trial_nth_gpu(trial, rank, nth));
        if (trial->settings.visible == VISIBLE_HIP)
            CHECK(view.agents.count >= trial->pool.count);
        else
            CHECK_EQ(view.agents.count, view.devices.count);
        check_mask_variable(trial, &placement, &view);
    }
    return true;
}

TEST(hsa_hip_and_openmp_all_arrive_at_the_ranks_gpu_and_its_mask)
{
    trials_run(1000, VARY_ALL, runtimes_arrive);
}

static bool picking_programs_arrive(struct trial *trial)
{
    trial->settings.visible = VISIBLE_ALL;
    trial->settings.device_bias = 0;
    if (!plan_on_amd(trial))
        return false;
    for (unsigned rank = 0; rank < trial->rank_count; rank++) {
        AUTO(placement) placement = {0};

        trial_place(trial, rank, &placement);
        struct view view = view_of(trial, &placement);
        CHECK(view.devices.count >= trial->pool.count);
        CHECK_EQ(view.devices.at[rank % view.devices.count], trial->ranks[rank].gpu);
        check_mask_variable(trial, &placement, &view);
    }
    return true;
}

TEST(under_visible_all_device_r_mod_g_is_the_one_with_the_ranks_cores_and_mask)
{
    trials_run(500, VARY_CPUS | VARY_GPUS | VARY_LOCALITY, picking_programs_arrive);
}

static unsigned number_of(const struct trial *trial, const struct placement *placement,
                          const char *name)
{
    unsigned number;

    CHECK(text_to_unsigned(text_of(placement_get(placement, trial->env, name)), &number));
    return number;
}

static bool sets_the_table(struct trial *trial)
{
    if (!plan_on_amd(trial))
        return false;
    for (unsigned rank = 0; rank < trial->rank_count; rank++) {
        const struct outcome *own = &trial->ranks[rank];
        const unsigned sharers = trial->ranks_on[own->gpu];
        const char *queues = sharers > 6 ? "1" : sharers > 4 ? "2" : NULL;
        bool omp_bind = trial->settings.omp_bind;
        AUTO(placement) placement = {0};

        trial_place(trial, rank, &placement);
        unsigned procs = number_of(trial, &placement, "OMPX_TARGET_TEAM_PROCS");
        if (own->masked || sharers < 2)
            CHECK_EQ(procs, own->masked ? idset_count(&own->cus) : trial_gpu(trial, rank)->cus);
        CHECK(procs > 0 && procs <= trial_gpu(trial, rank)->cus);
        CHECK(placement_get(&placement, trial->env, "HIP_VISIBLE_DEVICES"));
        CHECK_TEXT(placement_get(&placement, trial->env, "GPU_MAX_HW_QUEUES"), queues);
        CHECK_TEXT(placement_get(&placement, trial->env, "LIBOMPTARGET_AMDGPU_NUM_HSA_QUEUES"),
                   queues);
        CHECK_TEXT(placement_get(&placement, trial->env, "HSA_OVERRIDE_CPU_AFFINITY_DEBUG"),
                   own->core_count > 1 ? "0" : NULL);
        CHECK_TEXT(placement_get(&placement, trial->env, "HSA_XNACK"), NULL);
        CHECK_EQ(placement_get(&placement, trial->env, "OMP_PLACES") != NULL, omp_bind);
        CHECK_EQ(placement_get(&placement, trial->env, "OMP_PROC_BIND") != NULL, omp_bind);
        CHECK_EQ(placement_get(&placement, trial->env, "OMP_NUM_THREADS") != NULL, omp_bind);
        CHECK(!omp_bind || number_of(trial, &placement, "OMP_NUM_THREADS") == own->core_count);
    }
    return true;
}

TEST(each_variable_is_set_exactly_when_its_rule_says)
{
    trials_run(500, VARY_CPUS | VARY_GPUS | VARY_SHARES | VARY_EXTRAS | VARY_LOCALITY,
               sets_the_table);
}

static bool leaves_presets(struct trial *trial)
{
    static const char *const presets[][2] = {{"GPU_MAX_HW_QUEUES", "3"},
                                             {"LIBOMPTARGET_AMDGPU_NUM_HSA_QUEUES", "2"},
                                             {"HSA_OVERRIDE_CPU_AFFINITY_DEBUG", "1"},
                                             {"OMPX_TARGET_TEAM_PROCS", "7"},
                                             {"OMP_NUM_THREADS", "2"},
                                             {"OMP_PLACES", "threads"},
                                             {"OMP_PROC_BIND", "spread"},
                                             {"UCX_NET_DEVICES", "mlx5_9:1"},
                                             {"FI_CXI_DEVICE_NAME", "cxi9"}};

    for (unsigned i = 0; i < LENGTH(presets); i++)
        trial_set(trial, presets[i][0], "%s", presets[i][1]);
    if (!trial_plan(trial))
        return false;
    AUTO(placement) placement = {0};
    trial_place(trial, test_random(trial->rank_count), &placement);
    for (unsigned i = 0; i < LENGTH(presets); i++)
        CHECK_TEXT(placement_get(&placement, trial->env, presets[i][0]), presets[i][1]);
    return true;
}

TEST(variables_that_the_user_set_are_left_alone)
{
    trials_run(300, VARY_ALL, leaves_presets);
}

static bool names_memory(struct trial *trial)
{
    const struct topology *topology = &trial->machine.topology;

    trial->settings.memory = MEMORY_BIND;
    CHECK(trial_plan(trial));
    for (unsigned rank = 0; rank < trial->rank_count; rank++) {
        AUTO(placement) placement = {0};
        struct idset with_memory = {0}, own = {0};

        trial_place(trial, rank, &placement);
        for (unsigned numa = 0; numa < topology->count.numas; numa++)
            if (topology->numas[numa].has_memory)
                idset_add(&with_memory, topology->numas[numa].os_node);
        IDSET_FOREACH (core, &trial->ranks[rank].cores)
            idset_add(&own, topology->numas[topology->cores[core].numa].os_node);
        CHECK(idset_count(&placement.nodes) > 0 && idset_includes(&with_memory, &placement.nodes));
        CHECK(!idset_includes(&with_memory, &own) || idset_equal(&placement.nodes, &own));
    }
    return true;
}

TEST(a_ranks_numa_nodes_are_those_of_its_cores_and_have_memory)
{
    trials_run(300, VARY_CPUS | VARY_LOCALITY, names_memory);
}

static bool names_a_near_card(struct trial *trial)
{
    const struct machine *machine = &trial->machine;

    trial->settings.nic = true;
    if (trial->pool.count == 0 || machine->nic_count == 0)
        return false;
    CHECK(trial_plan(trial));
    for (unsigned rank = 0; rank < trial->rank_count; rank++) {
        unsigned home = trial_numa(trial, trial_gpu(trial, rank)), nearest = UINT_MAX;
        unsigned own = trial->job.plan.ranks[rank].nic, distance[MAX_NICS];

        for (unsigned i = 0; i < machine->nic_count; i++) {
            unsigned core = topology_find_pci(&machine->topology, machine->nics[i].pci)->near.first;

            distance[i] =
                topology_distance(&machine->topology, home, machine->topology.cores[core].numa);
            nearest = MIN(nearest, distance[i]);
        }
        CHECK(own < machine->nic_count);
        CHECK_EQ(distance[own], nearest);
    }
    return true;
}

TEST(every_rank_gets_one_of_the_cards_nearest_to_its_gpu)
{
    trials_run(300, VARY_GPUS | VARY_THREADS, names_a_near_card);
}
