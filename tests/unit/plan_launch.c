/* Random jobs and options. */
#include "plan_trial.h"

#include "base/env.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void trial_set(struct trial *trial, const char *name, const char *format, ...)
{
    size_t length = strlen(name), count = 0;
    char value[2048];
    va_list args;

    for (char **entry = trial->env; *entry; entry++) {
        if (strncmp(*entry, name, length) == 0 && (*entry)[length] == '=')
            free(*entry);
        else
            trial->env[count++] = *entry;
    }
    if (format) {
        va_start(args, format);
        vsnprintf(value, sizeof value, format, args);
        va_end(args);
        CHECK(count + 1 < LENGTH(trial->env));
        CHECK(asprintf(&trial->env[count++], "%s=%s", name, value) > 0);
    }
    trial->env[count] = NULL;
}

/* Narrows the pool to some of its GPUs in any order, and names them in up to two variables. */
static void preset_list(struct trial *trial, const char *name, const char *twin)
{
    struct gpu_list chosen = {0};
    struct idset taken = {0};
    char list[TRIAL_GPUS * 4] = "";
    int length = 0;

    for (unsigned tries = 1 + test_random(2 * trial->pool.count); tries > 0; tries--) {
        unsigned place = test_random(trial->pool.count);

        if (idset_has(&taken, place))
            continue;
        idset_add(&taken, place);
        chosen.at[chosen.count++] = trial->pool.at[place];
        length += sprintf(list + length, "%s%u", length ? "," : "", place);
    }
    const char *rocr = env_get(trial->env, "ROCR_VISIBLE_DEVICES");
    if (!rocr || strcmp(rocr, list) != 0) /* an equal list is not a second filter */
        trial->pool = chosen;
    trial_set(trial, name, "%s", list);
    if (twin)
        trial_set(trial, twin, "%s", list);
}

static void choose_gpus(struct trial *trial, bool vary)
{
    const struct machine *machine = &trial->machine;
    struct gpu_list *pool = &trial->pool, all = {0};

    for (uint16_t i = 0; i < machine->gpu_count; i++)
        if (machine->gpus[i].vendor == machine->gpus[0].vendor)
            all.at[all.count++] = i;
    *pool = all;
    unsigned way = vary && all.count > 0 && all.count == machine->gpu_count ? test_random(8) : 7;
    if (way < 4 && machine->gpus[0].vendor == VENDOR_NVIDIA) {
        trial_set(trial, "CUDA_DEVICE_ORDER", "PCI_BUS_ID");
        preset_list(trial, "CUDA_VISIBLE_DEVICES", NULL);
    } else if (way < 4) {
        if (way < 3)
            preset_list(trial, "ROCR_VISIBLE_DEVICES", way == 0 ? "CUDA_VISIBLE_DEVICES" : NULL);
        if (way > 1)
            preset_list(trial, one_in(2) ? "HIP_VISIBLE_DEVICES" : "CUDA_VISIBLE_DEVICES", NULL);
    } else {
        pool->count = 0;
        for (unsigned i = 0; i < all.count; i++)
            if (!machine->gpus[i].integrated || trial->settings.visible == VISIBLE_ALL)
                pool->at[pool->count++] = all.at[i];
    }
}

/* Leaves out threads, cores, L3 groups or NUMA nodes, but not CPU `kept`. */
static struct idset some_cpus(const struct topology *topology, unsigned kept)
{
    unsigned level = test_random(4), odds = 2 + test_random(6), last = UINT_MAX;
    bool few = one_in(3), in = false;
    struct idset cpus = {0};

    for (unsigned i = 0; i < topology->count.cores; i++) {
        const struct core *core = &topology->cores[i];

        for (unsigned place = core->first_thread; place < core->first_thread + core->threads;
             place++) {
            unsigned part = (unsigned[]){place, i, core->l3, core->numa}[level];

            in = part == last ? in : one_in(odds) == few;
            last = part;
            if (in)
                idset_add(&cpus, topology->os_cpus[place]);
        }
    }
    idset_add(&cpus, kept);
    return cpus;
}

static void choose_cpus(struct trial *trial, bool vary)
{
    const struct topology *topology = &trial->machine.topology;
    unsigned kept = topology->os_cpus[test_random(topology->count.cpus)];
    struct idset allowed = {0};

    for (unsigned place = 0; place < topology->count.cpus; place++)
        idset_add(&allowed, topology->os_cpus[place]);
    if (vary && !one_in(4))
        allowed = some_cpus(topology, kept);
    trial->facts = (struct facts){
        &trial->settings, &trial->machine, trial->env,
        .launch = {"none", .ranks = 1, .own_cpus = allowed, .job_cpus = allowed, .cpus_source = "",
                   .runs_alike = true, .threads_are_common = true, .is_remainder = true}};
    if (vary && one_in(4)) {
        trial->settings.cpus = some_cpus(topology, kept);
        idset_intersect(&trial->settings.cpus, &allowed);
        allowed = trial->settings.cpus;
    }
    trial->settings.no_smt = vary && one_in(4);
    for (unsigned core = 0; core < topology->count.cores; core++) {
        for (unsigned thread = 0; thread < topology->cores[core].threads; thread++) {
            unsigned os_cpu = topology->os_cpus[topology->cores[core].first_thread + thread];

            if (idset_has(&allowed, os_cpu) &&
                !(trial->settings.no_smt && idset_has(&trial->cores, core))) {
                idset_add(&trial->cpus, os_cpu);
                idset_add(&trial->cores, core);
            }
        }
    }
}

static void choose_ranks(struct trial *trial, bool vary_threads)
{
    unsigned gpus = MAX(trial->pool.count, 1);
    unsigned counts[] = {gpus, 1 + test_random(gpus), gpus * (1 + test_random(6)),
                         1 + test_random(3 * gpus), 1 + test_random(TRIAL_RANKS)};
    unsigned ranks = counts[test_random(LENGTH(counts))];

    trial->facts.launch.ranks = MIN(ranks, TRIAL_RANKS);
    trial->threads = 1;
    if (vary_threads && !one_in(3)) {
        trial->threads +=
            test_random(idset_count(&trial->cpus) * 5 / 4 / trial->facts.launch.ranks + 1);
        if (one_in(2))
            trial_set(trial, "OMP_NUM_THREADS", "%u", trial->threads);
        else
            trial->facts.launch.cpus_per_rank = trial->threads;
    }
}

static void choose_options(struct trial *trial, enum vary vary)
{
    struct settings *settings = &trial->settings;

    if (vary & VARY_GPUS && one_in(6))
        settings->device_bias = test_random(TRIAL_GPUS);
    if (vary & VARY_ORDER) {
        settings->order = one_in(2) ? test_random(ORDER_MODULO + 1) : ORDER_BLOCK;
        settings->visible = one_in(2) ? test_random(VISIBLE_HIP + 1) : VISIBLE_DEFAULT;
    }
    if (vary & VARY_BIND)
        settings->bind = one_in(2) ? test_random(BIND_KEEP + 1) : BIND_NEAR;
    if (vary & VARY_SETS && one_in(3))
        settings->gpus_per_rank = one_in(5) ? ALL_GPUS : 1 + test_random(4);
    if (vary & VARY_SHARES) {
        settings->overlap = one_in(8) ? OVERLAP_ALL : 0;
        settings->share_count = one_in(4) ? 2 + test_random(5) : 0;
        for (unsigned i = 0; i < settings->share_count; i++)
            settings->shares[i] = 1 + test_random(one_in(8) ? MAX_SHARE : 5);
    }
    if (vary & VARY_EXTRAS) {
        settings->nic = one_in(3);
        settings->omp_bind = one_in(3);
        settings->memory = test_random(MEMORY_LOCAL + 1);
    }
}

static void count_needed_cores(struct trial *trial)
{
    /* OpenMP's threads get a core each as far as there is room. */
    const unsigned undoubled =
        env_get(trial->env, "OMP_NUM_THREADS")
            ? MIN(trial->threads, idset_count(&trial->cores) / trial->facts.launch.ranks)
            : 0;

    trial->fewest_cores = UINT_MAX;
    IDSET_FOREACH (core, &trial->cores) {
        struct idset cpus = trial_cpus_of(trial, core);
        unsigned needed = MAX(howmany(trial->threads, idset_count(&cpus)), undoubled);

        trial->fewest_cores = MIN(trial->fewest_cores, needed);
        trial->most_cores = MAX(trial->most_cores, needed);
    }
}

void trial_invent(struct trial *trial, enum vary vary)
{
    machine_invent(&trial->machine, vary & VARY_LOCALITY);
    choose_options(trial, vary);
    choose_gpus(trial, vary & VARY_GPUS);
    choose_cpus(trial, vary & VARY_CPUS);
    choose_ranks(trial, vary & VARY_THREADS);
    count_needed_cores(trial);
}
