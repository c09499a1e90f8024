#include "job/placement.h"

#include "base/array.h"
#include "base/env.h"
#include "job/steps.h"
#include "vendor/variables.h"

#include <string.h>

static unsigned variable_find(const struct placement *placement, const char *name)
{
    unsigned i = 0;

    while (i < placement->variable_count && strcmp(placement->variables[i].name, name) != 0)
        i++;
    return i;
}

/* Takes `value`. */
static void variable_store(struct draft *draft, const char *name, char *value)
{
    struct placement *placement = draft->placement;
    unsigned i = variable_find(placement, name);

    if (i == placement->variable_count) {
        struct error ignored;
        struct variable *added =
            ARRAY_APPEND(placement->variables, placement->variable_count, &ignored);

        if (!added) {
            free(value);
            draft->incomplete = true;
            return;
        }
        text_copy(added->name, sizeof added->name, (struct text){name, strlen(name)});
    }
    free(placement->variables[i].value);
    placement->variables[i].value = value;
}

void draft_set(struct draft *draft, const char *name, const char *format, ...)
{
    va_list args;
    char *value;

    va_start(args, format);
    if (vasprintf(&value, format, args) < 0)
        draft->incomplete = true;
    else
        variable_store(draft, name, value);
    va_end(args);
}

void draft_unset(struct draft *draft, const char *name)
{
    variable_store(draft, name, NULL);
}

void draft_append(struct draft *draft, const char *name, char separator, struct text item)
{
    const char *list = placement_get(draft->placement, (char *[]){NULL}, name);
    size_t start = list ? strlen(list) + 1 : 0;
    char *longer = malloc(start + item.length + 1);

    if (!longer) {
        draft->incomplete = true;
        return;
    }
    if (list)
        *stpcpy(longer, list) = separator;
    text_copy(longer + start, item.length + 1, item);
    variable_store(draft, name, longer);
}

void draft_append_number(struct draft *draft, const char *name, unsigned number)
{
    char digits[TEXT_UNSIGNED_SIZE];
    const char *end = text_write_unsigned(digits, number);

    draft_append(draft, name, ',', (struct text){digits, (size_t)(end - digits)});
}

void draft_set_cu_mask(struct draft *draft, unsigned nth, const struct idset *cus)
{
    struct placement *placement = draft->placement;

    if (!placement->cu_masks)
        placement->cu_masks = calloc(placement->gpus.count, sizeof *cus);
    if (placement->cu_masks)
        placement->cu_masks[nth] = *cus;
    else
        draft->incomplete = true;
}

const char *placement_get(const struct placement *placement, char *const *env, const char *name)
{
    unsigned i = variable_find(placement, name);

    return i < placement->variable_count ? placement->variables[i].value : env_get(env, name);
}

const struct idset *placement_cu_mask(const struct placement *placement, unsigned nth)
{
    return placement->cu_masks && idset_count(&placement->cu_masks[nth]) > 0
               ? &placement->cu_masks[nth]
               : NULL;
}

static bool gives_memory(const struct machine *machine, unsigned numa)
{
    const struct numa *node = &machine->topology.numas[numa];

    return node->has_memory && !idset_has(&machine->barred_nodes, node->os_node);
}

/* The node itself if it has memory that this process may use, or else the nearest that has. */
static unsigned os_node_for_memory(const struct machine *machine, unsigned numa)
{
    const struct topology *topology = &machine->topology;
    unsigned best = NO_NODE, least = UINT_MAX;

    if (gives_memory(machine, numa))
        return topology->numas[numa].os_node;
    for (unsigned other = 0; other < topology->count.numas; other++)
        if (gives_memory(machine, other) && topology_distance(topology, numa, other) < least) {
            least = topology_distance(topology, numa, other);
            best = topology->numas[other].os_node;
        }
    return best;
}

/* Kept CPUs were not chosen for the GPUs, so they do not say what is near those. */
static struct idset find_near_numas(const struct draft *draft)
{
    const struct job *job = draft->job;
    const struct rank_plan *rank = &job->plan.ranks[draft->need];
    const struct gpu_list *gpus = &draft->placement->gpus;
    const struct core *cores = job->facts->machine->topology.cores;
    struct idset numas = {0};

    for (unsigned i = 0; i < rank->core_count; i++)
        idset_add(&numas, cores[job->plan.cores[rank->first_core + i]].numa);
    for (unsigned nth = 0; rank->core_count == 0 && nth < gpus->count; nth++) {
        struct core_span near = gpu_pool_near(job, gpus->at[nth]);

        if (near.count > 0)
            idset_add_range(&numas, cores[near.first].numa,
                            cores[near.first + near.count - 1].numa + 1U - cores[near.first].numa);
    }
    for (unsigned i = idset_count(&numas) > 0 ? 0 : job->problem.cores.count; i-- > 0;)
        idset_add(&numas, cores[job->problem.cores.cores[i]].numa);
    return numas;
}

/* The rank's own come first, unless its program picks by rank. */
static struct gpu_list list_visible(const struct job *job, const struct gpu_list *own)
{
    const struct gpu_list *pool = &job->pool.gpus;
    struct gpu_list visible = job->visible == VISIBLE_ALL ? *pool : *own;

    if (job->visible == VISIBLE_FIRST || job->visible == VISIBLE_HIP)
        for (unsigned i = 0; i < pool->count; i++)
            if (!gpu_list_has(own, pool->at[i]))
                gpu_list_add(&visible, pool->at[i]);
    return visible;
}

/* Kokkos and others read CTest's grant themselves, as a number among the GPUs that they see. */
static void renumber_grants(struct draft *draft, const struct gpu_list *visible)
{
    const struct gpu_list *listed = &draft->job->pool.listed_gpus;
    const unsigned count = draft->placement->visible_count;
    uint16_t places[MAX_GPUS];
    char name[GRANT_NAME_SIZE];

    for (unsigned place = 0; place < listed->count; place++) {
        const unsigned now = gpu_list_find(visible, listed->at[place]);

        places[place] = (uint16_t)(now < count ? now : 0);
    }
    for (unsigned group = 0;; group++) {
        struct strbuf value = STRBUF(PIPE_BUF);

        if (!launch_renumber_grant(draft->facts->env, group, places, listed->count, name, &value))
            return;
        if (value.length > 0)
            draft_set(draft, name, "%s", value.text);
    }
}

/* For a rank that is to have none. */
static void hide_gpus(struct draft *draft)
{
    for (unsigned vendor = 0; vendor < vendor_count; vendor++) {
        const struct vendor_variables *variables = vendors[vendor]->variables;
        char list[64];

        text_copy(list, sizeof list,
                  (struct text){variables->lists, strcspn(variables->lists, " ")});
        if (gpu_list_of_vendor(draft->facts->machine, vendor).count == 0)
            continue;
        if (variables->hide)
            variables->hide(draft, vendor);
        else
            draft_set(draft, list, "%s", variables->no_gpus ? variables->no_gpus : "");
    }
}

/* jax.distributed takes the device that has the local rank's number, which is not there. */
static void offer_jax_devices(struct draft *draft)
{
    static const char name[] = "JAX_LOCAL_DEVICE_IDS";
    const struct facts *facts = draft->facts;
    const struct placement *placement = draft->placement;

    if (facts->program.runs_libraries && facts->launch.ranks != 1 &&
        draft->job->visible != VISIBLE_ALL && !env_find(facts->env, name))
        for (unsigned nth = 0; nth < MIN(placement->gpus.count, placement->visible_count); nth++)
            draft_append_number(draft, name, nth);
}

static void select_gpus(struct draft *draft)
{
    struct placement *placement = draft->placement;
    const struct job *job = draft->job;
    const struct vendor_variables *variables = vendors[job->pool.vendor]->variables;

    const struct gpu_list visible = list_visible(job, &placement->gpus);

    placement->runtime_gpus = visible;
    placement->visible_count = visible.count;
    variables->select(draft);
    if (idset_count(&draft->facts->launch.granted_gpus) > 0)
        renumber_grants(draft, &visible);
    offer_jax_devices(draft);

    unsigned device =
        targets_device_number(draft->facts, &placement->runtime_gpus,
                              gpu_list_find(&placement->runtime_gpus, *placement->gpus.at));
    /* A rank that keeps its list keeps its choice among them. */
    const unsigned preset = env_number(draft->facts->env, "OMP_DEFAULT_DEVICE");

    if (job->peers.keep_list && preset < job->pool.runtime_gpus.count && preset > 0 &&
        gpu_list_has(&placement->gpus, job->pool.runtime_gpus.at[preset]))
        device = gpu_list_find(&placement->runtime_gpus, job->pool.runtime_gpus.at[preset]);
    placement->default_device = device;
    if (device > 0 || job->visible == VISIBLE_ALL || job->visible == VISIBLE_HIP)
        draft_set(draft, "OMP_DEFAULT_DEVICE", "%u", device);
    else
        draft_unset(draft, "OMP_DEFAULT_DEVICE");
}

static void set_gpu_variables(struct draft *draft)
{
    const struct gpu_pool *pool = &draft->job->pool;
    const struct vendor_variables *variables = vendors[pool->vendor]->variables;
    const bool placed = draft->facts->launch.outer.placed;

    if (placed)
        draft->placement->runtime_gpus = pool->runtime_gpus;
    else
        select_gpus(draft);
    if (variables->share)
        variables->share(draft);
    for (unsigned other = 0; other < vendor_count && !placed; other++)
        if (other != pool->vendor && vendors[other]->variables->keep_visible)
            vendors[other]->variables->keep_visible(draft, other);
}

static void set_nic_variables(struct draft *draft, const struct nic *nic)
{
    if (nic->kind == NIC_SLINGSHOT) {
        draft_set(draft, "FI_CXI_DEVICE_NAME", "%s", nic->name);
    } else {
        draft_set(draft, "UCX_NET_DEVICES", "%s:%u", nic->name, nic->port);
        draft_set(draft, "FI_VERBS_DEVICE_NAME", "%s", nic->name);
    }
}

static void set_variables(struct draft *draft)
{
    const struct placement *placement = draft->placement;
    const struct facts *facts = draft->facts;
    const struct vendor_code *code = vendors[draft->job->pool.vendor]->code;
    const bool is_left_out = placement->gpus.count == 0 && draft->job->pool.gpus.count > 0;

    if (placement->gpus.count > 0)
        set_gpu_variables(draft);
    else if (is_left_out)
        hide_gpus(draft);
    if (facts->settings->omp_bind && placement->cores > 0) {
        draft_offer(draft, "OMP_NUM_THREADS", "%u", placement->cores);
        draft_offer(draft, "OMP_PLACES", "cores");
        draft_offer(draft, "OMP_PROC_BIND", "close");
    }
    if (code && code->set_variables && targets_matter(facts))
        for (unsigned nth = 0; nth < placement->gpus.count; nth++)
            code->set_variables(draft, &facts->machine->gpus[placement->gpus.at[nth]]);
    if (facts->settings->strict && !is_left_out)
        draft_offer(draft, "OMP_TARGET_OFFLOAD", "mandatory");
    if (placement->nic != NO_NIC)
        set_nic_variables(draft, &facts->machine->nics[placement->nic]);
    for (const char *const *name = facts->launch.outer.expired; *name; name++)
        if (!placement_get(placement, facts->env, *name))
            draft_unset(draft, *name);
}

bool placement_make(struct placement *placement, const struct job *job, unsigned need,
                    struct error *err)
{
    struct draft draft = {placement, job, job->facts, need, false};
    const uint16_t *gpus;

    *placement = (struct placement){
        .rank = job->problem.others.exist ? job->facts->launch.rank : need,
        .gpus.count = job_gpus(job, need, &gpus),
        .nic = job->plan.ranks[need].nic,
    };
    memcpy(placement->gpus.at, gpus, placement->gpus.count * sizeof *gpus);
    placement->cpus = job_cpus(job, need, &placement->cores);

    const struct idset numas = find_near_numas(&draft);
    IDSET_FOREACH (numa, &numas)
        idset_add(&placement->nodes, os_node_for_memory(job->facts->machine, numa));
    set_variables(&draft);
    return !draft.incomplete || fail_memory(err);
}

void placement_free(struct placement *placement)
{
    for (unsigned i = 0; i < placement->variable_count; i++)
        free(placement->variables[i].value);
    free(placement->variables);
    free(placement->cu_masks);
}
