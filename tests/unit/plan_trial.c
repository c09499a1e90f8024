/* Plans a trial and records what each rank was given. */
#include "plan_trial.h"

#include <string.h>

static void trial_forget_plan(struct trial *trial)
{
    job_free(&trial->job);
    free(trial->ranks);
    trial->job = (struct job){0};
    trial->ranks = NULL;
}

static void trial_free(struct trial *trial)
{
    trial_forget_plan(trial);
    machine_free(&trial->machine);
    for (char **entry = trial->env; *entry; entry++)
        free(*entry);
}

void trials_run(unsigned count, enum vary vary, bool (*check)(struct trial *))
{
    unsigned times = 1, applied = 0;

    text_to_unsigned(text_of(getenv("GPURUN_TRIALS")), &times);
    for (unsigned seed = 0; seed < count * times; seed++) {
        AUTO(trial) trial = {0};

        test_seed(seed);
        trial_invent(&trial, vary);
        applied += check(&trial);
    }
    CHECK(applied >= count * times / 20);
}

void trial_place(const struct trial *trial, unsigned need, struct placement *placement)
{
    struct error err;

    if (!placement_make(placement, &trial->job, need, &err))
        test_fail(__FILE__, __LINE__, "need %u: %s", need, err.text);
}

static void trial_record(struct trial *trial, unsigned rank)
{
    const struct topology *topology = &trial->machine.topology;
    struct outcome *outcome = &trial->ranks[rank];
    AUTO(placement) placement = {0};

    trial_place(trial, rank, &placement);
    outcome->cpus = placement.cpus;
    for (unsigned core = 0; core < topology->count.cores; core++) {
        for (unsigned thread = 0; thread < topology->cores[core].threads; thread++) {
            if (idset_has(&outcome->cpus,
                          topology->os_cpus[topology->cores[core].first_thread + thread])) {
                idset_add(&outcome->cores, core);
                trial->holder[core] = (int)rank;
            }
        }
    }
    outcome->core_count = idset_count(&outcome->cores);
    if (trial->job.gpus_per_rank > 0) {
        outcome->gpu = (unsigned)(trial_nth_gpu(trial, rank, 0) - trial->machine.gpus);
        if ((outcome->masked = placement_cu_mask(&placement, 0)))
            outcome->cus = *placement.cu_masks;
        trial->ranks_on[outcome->gpu]++;
    }
}

bool trial_plan(struct trial *trial)
{
    struct error err;

    trial_forget_plan(trial);
    trial->facts.lease_slots = trial->settings.lease_slots;
    if (!settings_check(&trial->settings, &err) || !job_plan(&trial->job, &trial->facts, &err)) {
        if (!strstr(err.text, "cannot go with") && !strstr(err.text, "--cu-shares has"))
            test_fail(__FILE__, __LINE__, "refused: %s", err.text);
        return false;
    }
    trial->rank_count = trial->job.problem.need_count;
    CHECK(trial->rank_count > 0);
    trial->ranks = calloc(trial->rank_count, sizeof *trial->ranks);
    CHECK(trial->ranks);
    memset(trial->ranks_on, 0, sizeof trial->ranks_on);
    for (unsigned core = 0; core < TRIAL_CORES; core++)
        trial->holder[core] = NOBODY;
    for (unsigned need = 0; need < trial->rank_count; need++)
        if (!trial->job.problem.others.exist || need == trial->job.problem.own_need)
            trial_record(trial, need);
    return true;
}

const struct core *trial_core(const struct trial *trial, unsigned core)
{
    return &trial->machine.topology.cores[core];
}

struct idset trial_cpus_of(const struct trial *trial, unsigned core)
{
    struct idset cpus = {0};

    topology_add_cpus(&trial->machine.topology, (struct core_span){(uint16_t)core, 1}, &cpus);
    idset_intersect(&cpus, &trial->cpus);
    return cpus;
}

const struct gpu *trial_gpu(const struct trial *trial, unsigned rank)
{
    return &trial->machine.gpus[trial->ranks[rank].gpu];
}

unsigned trial_numa(const struct trial *trial, const struct gpu *gpu)
{
    return trial_core(trial, gpu->near.first)->numa;
}

unsigned trial_socket(const struct trial *trial, const struct gpu *gpu)
{
    return trial_core(trial, gpu->near.first)->socket;
}

unsigned trial_home(const struct trial *trial, unsigned rank)
{
    return trial_numa(trial, trial_gpu(trial, rank));
}

unsigned trial_cores_in(const struct trial *trial, unsigned numa)
{
    unsigned count = 0;

    IDSET_FOREACH (core, &trial->cores)
        count += trial_core(trial, core)->numa == numa;
    return count;
}

unsigned trial_ranks_in(const struct trial *trial, unsigned numa)
{
    unsigned count = 0;

    for (unsigned rank = 0; rank < trial->rank_count; rank++)
        count += trial_home(trial, rank) == numa;
    return count;
}

bool trial_numas_suffice(const struct trial *trial)
{
    for (unsigned rank = 0; rank < trial->rank_count; rank++) {
        unsigned home = trial_home(trial, rank);

        if (trial_ranks_in(trial, home) * trial->most_cores > trial_cores_in(trial, home))
            return false;
    }
    return true;
}

unsigned trial_warnings(const struct trial *trial, const char *words)
{
    unsigned count = 0;

    for (unsigned i = 0; i < trial->job.notes.count; i++)
        count += trial->job.notes.items[i].kind == NOTE_WARNING &&
                 strstr(trial->job.notes.items[i].text, words);
    return count;
}

bool trial_has_locality(const struct trial *trial)
{
    for (unsigned i = 0; i < trial->pool.count; i++) {
        unsigned near = trial->machine.gpus[trial->pool.at[i]].near.count;

        if (near > 0 && near < trial->machine.topology.count.cores)
            return true;
    }
    return false;
}

const struct gpu *trial_nth_gpu(const struct trial *trial, unsigned rank, unsigned nth)
{
    const uint16_t *gpus;

    CHECK(nth < job_gpus(&trial->job, rank, &gpus));
    return &trial->machine.gpus[gpus[nth]];
}
