/* What the variables with which a process started say of it. */
#include "process/observe_parts.h"

#include "launch/launcher.h"
#include "vendor/variables.h"

#include <string.h>

/* Another process's ancestors are not asked, so the table's order decides. */
static const struct launcher *find_innermost(char *const *env)
{
    for (const struct launcher *const *launcher = launchers; *launcher; launcher++)
        if (env_find(env, (*launcher)->rank_var) &&
            (!(*launcher)->proof_var || env_find(env, (*launcher)->proof_var)) &&
            !((*launcher)->is_imitated && (*launcher)->is_imitated(env, (*launcher)->rank_var)))
            return *launcher;
    return NULL;
}

static uint64_t hash_variable(uint64_t hash, char *const *env, const char *name)
{
    const char *value = env_get(env, name);

    return hash_string(hash, value ? value : "");
}

static bool read_own_record(struct outer_placement *outer, char *const *env)
{
    const struct launcher *launcher = find_innermost(env);

    return nesting_read_placement(outer, env, launcher ? launcher->name : "none");
}

struct rank_variables observe_identity(char *const *env)
{
    const struct launcher *innermost = find_innermost(env);
    struct rank_variables variables = {.launched = HASH_START};
    /* With the override, a launcher that would have to be asked for the size is left alone. */
    const struct reader reader = {env, {.has_rank = true, .ranks = 1}, .launcher = innermost};
    struct launch launch = {0};
    struct outer_placement outer;
    struct error ignored;

    for (const struct launcher *const *launcher = launchers; *launcher; launcher++)
        variables.launched =
            hash_variable(hash_variable(variables.launched, env, (*launcher)->rank_var), env,
                          (*launcher)->task_var);
    variables.identity = hash_variable(variables.launched, env, NESTING_VARIABLE);
    variables.is_placed = read_own_record(&outer, env);
    variables.is_mapped = variables.is_placed && outer.is_mapped;
    variables.is_rank = innermost || variables.is_placed;
    if (variables.is_placed)
        variables.ranks = outer.ranks;
    else if (innermost && !innermost->find_size)
        variables.ranks = env_number(env, innermost->size_var);
    else if (innermost && innermost->find_size(&reader, &launch, &ignored))
        variables.ranks = launch.ranks;
    return variables;
}

static struct gpu_pool read_pool(const struct machine *machine, char *const *env, unsigned vendor)
{
    AUTO(notes) ignored = {0};
    struct gpu_pool pool = {0};

    if (gpu_list_of_vendor(machine, vendor).count > 0)
        gpu_pool_read(&pool, vendor, &(struct list_reading){machine, env, .notes = &ignored});
    return pool;
}

bool observe_visible_gpus(const struct machine *machine, char *const *env, struct idset *gpus)
{
    bool has_list = false;

    for (unsigned vendor = 0; vendor < vendor_count; vendor++) {
        const struct gpu_pool pool = read_pool(machine, env, vendor);

        has_list |= pool.has_list;
        for (unsigned i = 0; pool.has_list && i < pool.gpus.count; i++)
            idset_add(gpus, pool.gpus.at[i]);
    }
    return has_list;
}

/* Whether only the runtime can tell which GPUs the list names. */
static bool names_are_opaque(const struct machine *machine, char *const *env)
{
    bool opaque = false;

    for (unsigned vendor = 0; vendor < vendor_count; vendor++)
        opaque |= read_pool(machine, env, vendor).anonymous;
    return opaque;
}

static int read_job_rank(char *const *env)
{
    const struct launcher *launcher = find_innermost(env);
    unsigned number;

    return text_to_unsigned(env_text(env, launcher ? launcher->job_rank_var : "GPURUN_RANK"),
                            &number) &&
                   number <= INT_MAX
               ? (int)number
               : NO_RANK;
}

void observe_variables(struct rank_evidence *rank, const struct machine *machine, char *const *env)
{
    struct outer_placement outer;
    struct idset all = {0};

    rank->rank = read_job_rank(env);
    if (!read_own_record(&outer, env)) {
        observe_visible_gpus(machine, env, &rank->given_gpus);
        return;
    }
    rank->planned_cpus = outer.cpus;
    /* Behind another device cgroup than ours, it has counted other GPUs. */
    rank->gpus_are_planned = outer.machine_gpus == machine->gpu_count &&
                             (idset_count(&outer.gpus) == 0 || !names_are_opaque(machine, env));
    rank->given_gpus = outer.gpus;
    idset_add_range(&all, 0, machine->gpu_count);
    idset_intersect(&rank->given_gpus, &all);
}
