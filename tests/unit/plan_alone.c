/* Ranks that plan alone, each from what it can see. */
#include "plan_trial.h"

#include <string.h>

/* Makes the trial that rank's, which a launcher has bound to one CPU or not at all. */
static void become(struct trial *trial, unsigned rank, bool bound)
{
    const struct topology *topology = &trial->machine.topology;

    trial->facts.launch.rank = rank;
    trial->facts.launch.own_cpus = bound ? (struct idset){0} : trial->facts.launch.job_cpus;
    if (bound)
        idset_add(&trial->facts.launch.own_cpus,
                  topology->os_cpus[test_random(topology->count.cpus)]);
}

static void check_same(const struct trial *trial, const struct placement *a,
                       const struct placement *b)
{
    CHECK(idset_equal(&a->cpus, &b->cpus));
    CHECK(idset_equal(&a->nodes, &b->nodes));
    CHECK_EQ(a->variable_count, b->variable_count);
    for (unsigned i = 0; i < a->variable_count; i++)
        CHECK_TEXT(placement_get(b, trial->env, a->variables[i].name), a->variables[i].value);
}

static bool agree(struct trial *trial)
{
    const struct facts first = trial->facts;
    AUTO(job) job = {0};
    struct error err;

    if (trial->settings.bind == BIND_KEEP || !trial_plan(trial))
        return false;
    unsigned warnings = trial_warnings(trial, "");
    CHECK(job_plan(&job, &first, &err));
    for (unsigned tries = 0; tries < 3; tries++) {
        AUTO(placement) foreseen = {0};
        AUTO(placement) own = {0};

        become(trial, test_random(first.launch.ranks), one_in(2));
        CHECK(trial_plan(trial));
        CHECK_EQ(trial->job.problem.own_need, trial->facts.launch.rank);
        CHECK_EQ(trial_warnings(trial, ""), warnings); /* so --strict stops all of them or none */
        CHECK(placement_make(&foreseen, &job, trial->facts.launch.rank, &err));
        trial_place(trial, trial->facts.launch.rank, &own);
        check_same(trial, &foreseen, &own);
    }
    return true;
}

TEST(each_rank_planning_alone_takes_what_the_others_left_for_it)
{
    trials_run(400, VARY_ALL, agree);
}

static bool keeps(struct trial *trial)
{
    unsigned way = test_random(4);

    become(trial, test_random(trial->facts.launch.ranks), true);
    if (way == 0)
        trial->settings.bind = BIND_KEEP;
    else if (way == 1)
        trial->facts.launch.keep_reason = "the pool is unknown";
    else
        trial_set(trial, way == 2 ? "OMP_PLACES" : "GOMP_CPU_AFFINITY",
                  way == 2 ? "{0},{1}" : "0-3");
    CHECK(trial_plan(trial));
    AUTO(placement) placement = {0};
    trial_place(trial, trial->job.problem.own_need, &placement);
    CHECK(trial->job.keep_reason && idset_equal(&placement.cpus, &trial->facts.launch.own_cpus));
    return true;
}

TEST(a_rank_keeps_its_mask_if_asked_or_if_the_pool_is_unknown_or_openmp_names_cpus)
{
    trials_run(300, VARY_GPUS | VARY_THREADS | VARY_LOCALITY, keeps);
}

static bool agree_on_gpus(struct trial *trial)
{
    struct outcome first[TRIAL_RANKS];

    trial->facts.launch.keep_reason = "the pool is unknown";
    become(trial, 0, true);
    if (trial->facts.launch.ranks < 2 || !trial_plan(trial))
        return false;
    memcpy(first, trial->ranks, trial->rank_count * sizeof *first);
    become(trial, 1 + test_random(trial->facts.launch.ranks - 1), true);
    CHECK(trial_plan(trial));
    for (unsigned rank = 0; rank < trial->rank_count; rank++) {
        CHECK_EQ(trial->ranks[rank].gpu, first[rank].gpu);
        CHECK(idset_equal(&trial->ranks[rank].cus, &first[rank].cus));
    }
    return true;
}

TEST(ranks_that_keep_different_cpus_still_agree_on_gpus_and_cus)
{
    trials_run(300, VARY_ALL, agree_on_gpus);
}

static bool guesses_nothing(struct trial *trial)
{
    bool bound = one_in(2);

    become(trial, test_random(TRIAL_RANKS), bound);
    trial->facts.launch.ranks = RANKS_UNKNOWN;
    if (trial->pool.count == 0)
        return false;
    CHECK(trial_plan(trial));
    const struct outcome *own = &trial->ranks[trial->job.problem.own_need];
    CHECK_EQ(own->gpu,
             trial->pool
                 .at[(trial->facts.launch.rank + trial->settings.device_bias) % trial->pool.count]);
    CHECK(!own->masked && own->core_count > 0);
    CHECK(idset_includes(&trial->facts.launch.own_cpus, &own->cpus));
    return true;
}

TEST(without_a_rank_count_rank_r_gets_gpu_r_mod_g_whole_and_keeps_a_mask_of_its_own)
{
    trials_run(500, VARY_GPUS | VARY_THREADS | VARY_LOCALITY, guesses_nothing);
}

/* Gives the rank one GPU, in a list or as a device cgroup does, and returns what it made of that.
 */
static struct outcome plan_with_one_gpu(struct trial *trial, unsigned rank, unsigned gpu,
                                        bool cgroup)
{
    struct machine whole = trial->machine;
    struct gpu only = whole.gpus[gpu];

    if (cgroup) {
        only.index = 0;
        trial->machine.gpus = &only;
        trial->machine.gpu_count = 1;
        trial->machine.hidden_gpus[only.vendor] = whole.gpu_count - 1;
    }
    trial_set(trial, "CUDA_DEVICE_ORDER", "PCI_BUS_ID");
    trial_set(trial, "ROCR_VISIBLE_DEVICES", "%u", only.index);
    trial_set(trial, "CUDA_VISIBLE_DEVICES", "%u", only.index);
    become(trial, rank, false);
    CHECK(trial_plan(trial));
    struct outcome own = trial->ranks[trial->job.problem.own_need];
    CHECK_EQ(own.gpu, cgroup ? 0 : gpu);
    trial->machine = whole;
    return own;
}

static bool do_not_collide(struct trial *trial)
{
    unsigned gpus = trial->pool.count, ranks = trial->facts.launch.ranks = gpus,
             shift = test_random(TRIAL_GPUS);
    bool cgroup = one_in(2), slurm = one_in(2);
    struct idset taken = {0};

    if (gpus < 2 || gpus > 16 || gpus < trial->machine.gpu_count ||
        ranks > idset_count(&trial->cores))
        return false;
    trial->facts.launch.lists = slurm ? LISTS_PRIVATE : LISTS_DISJOINT;
    trial->facts.launch.job_gpus = slurm ? gpus : 0;
    for (unsigned rank = 0; rank < ranks; rank++) {
        struct outcome own = plan_with_one_gpu(trial, rank, (rank + shift) % gpus, cgroup);
        unsigned before = idset_count(&taken);

        CHECK(!own.masked && own.core_count > 0 && idset_includes(&trial->cpus, &own.cpus));
        /* A rank that keeps the mask which all started with is no worse off than without gpurun. */
        if (idset_equal(&own.cpus, &trial->cpus))
            continue;
        idset_unite(&taken, &own.cores);
        CHECK_EQ(idset_count(&taken), before + own.core_count);
    }
    return true;
}

TEST(ranks_that_each_see_one_gpu_keep_all_its_cus_and_take_no_core_of_another)
{
    trials_run(500, VARY_CPUS | VARY_THREADS | VARY_LOCALITY, do_not_collide);
}
