#include "plan/placement.h"

#include "base/env.h"
#include "job/derived.h"
#include "plan/nic.h"
#include "plan/offload.h"
#include "plan/pool.h"
#include "plan/vendors.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static unsigned setting_find(const struct placement *placement, const char *name)
{
    unsigned i = 0;

    while (i < placement->setting_count && strcmp(placement->settings[i].name, name) != 0)
        i++;
    return i;
}

/* Takes `value`. */
static void setting_store(struct placement *placement, const char *name, char *value)
{
    unsigned i = setting_find(placement, name);

    if (i == MAX_SETTINGS) {
        free(value);
        placement->incomplete = true;
        return;
    }
    if (i == placement->setting_count)
        placement->setting_count++;
    else
        free(placement->settings[i].value);
    placement->settings[i] = (struct setting){name, value};
}

void placement_set(struct placement *placement, const char *name, const char *format, ...)
{
    va_list args;
    char *value;

    va_start(args, format);
    if (vasprintf(&value, format, args) < 0)
        placement->incomplete = true;
    else
        setting_store(placement, name, value);
    va_end(args);
}

void placement_append(struct placement *placement, const char *name, char separator,
                      struct text item)
{
    unsigned i = setting_find(placement, name);
    char *list = i < placement->setting_count ? placement->settings[i].value : NULL;
    size_t start = list ? strlen(list) + 1 : 0;
    char *longer = realloc(list, start + item.length + 1);

    if (!longer) {
        placement->incomplete = true;
        return;
    }
    text_copy(longer + start, item.length + 1, item);
    if (start > 0) {
        longer[start - 1] = separator;
        placement->settings[i].value = longer;
    } else {
        setting_store(placement, name, longer);
    }
}

void placement_append_number(struct placement *placement, const char *name, unsigned number)
{
    char digits[TEXT_UNSIGNED_SIZE];
    const char *end = text_write_unsigned(digits, number);

    placement_append(placement, name, ',', (struct text){digits, (size_t)(end - digits)});
}

void placement_unset(struct placement *placement, const char *name)
{
    setting_store(placement, name, NULL);
}

void placement_unset_preset(struct placement *placement, const char *name)
{
    if (placement_is_preset(placement, name))
        placement_unset(placement, name);
}

bool placement_is_preset(const struct placement *placement, const char *name)
{
    return env_text(placement->plan->facts.job->env, name).length > 0;
}

const char *placement_get(const struct placement *placement, const char *name)
{
    unsigned i = setting_find(placement, name);

    return i < placement->setting_count ? placement->settings[i].value
                                        : env_get(placement->plan->facts.job->env, name);
}

void placement_set_default_device(struct placement *placement, const struct gpu_list *shown)
{
    const struct plan *plan = placement->plan;
    unsigned own = plan_gpu_at(plan, placement->row, 0);
    unsigned number = offload_device_number(&plan->facts, shown, gpu_list_find(shown, own));

    if (number > 0 || plan->visible == VISIBLE_ALL || plan->visible == VISIBLE_HIP)
        placement_set(placement, "OMP_DEFAULT_DEVICE", "%u", number);
    else
        placement_unset(placement, "OMP_DEFAULT_DEVICE");
}

bool placement_cu_mask(const struct placement *placement, unsigned nth, struct idset *cus)
{
    const struct vendor_rules *rules = vendor_rules(placement->plan->pool.vendor);

    return nth < placement->plan->gpus_per_row && rules->cu_mask &&
           rules->cu_mask(placement, nth, cus);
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
static struct idset numas_of_kept_cpus(const struct plan *plan, unsigned row)
{
    const struct core *cores = plan->facts.machine->topology.cores;
    struct idset numas = {0};

    for (unsigned nth = 0; nth < plan->gpus_per_row; nth++) {
        struct core_span near = pool_near(plan, plan_gpu_at(plan, row, nth));

        if (near.count > 0)
            idset_add_range(&numas, cores[near.first].numa,
                            cores[near.first + near.count - 1].numa + 1U - cores[near.first].numa);
    }
    return idset_count(&numas) > 0 ? numas : plan->numas;
}

static void spell_cpus(struct placement *placement)
{
    const struct plan *plan = placement->plan;
    const struct row *row = &plan->rows[placement->row];
    const struct core *cores = plan->facts.machine->topology.cores;
    struct idset numas =
        row->core_count ? (struct idset){0} : numas_of_kept_cpus(plan, placement->row);

    placement->cpus = plan_row_cpus(plan, placement->row);
    placement->cores = plan_row_cores(plan, placement->row);
    for (unsigned i = 0; i < row->core_count; i++)
        idset_add(&numas, cores[plan->row_cores[row->first_core + i]].numa);
    IDSET_FOREACH (numa, &numas)
        idset_add(&placement->nodes, os_node_for_memory(plan->facts.machine, numa));
    placement->keeps_cpus = idset_equal(&placement->cpus, &plan->facts.job->own_cpus);
}

bool placement_make(struct placement *placement, const struct plan *plan, unsigned row,
                    struct error *err)
{
    const struct job *job = plan->facts.job;

    *placement = (struct placement){.plan = plan, .row = row, .rank = row};
    if (!plan->whole_node)
        placement->rank = job->rank;
    spell_cpus(placement);
    if (plan->gpus_per_row > 0 && !job->placed)
        vendor_rules(plan->pool.vendor)->set_variables(placement);
    if (plan->facts.request->omp_bind && placement->cores > 0) {
        placement_offer(placement, "OMP_NUM_THREADS", "%u", placement->cores);
        placement_offer(placement, "OMP_PLACES", "cores");
        placement_offer(placement, "OMP_PROC_BIND", "close");
    }
    offload_set_variables(placement);
    if (plan->facts.request->nic)
        nic_set_variables(placement);
    for (unsigned nth = 0; nth < DERIVED_COUNT; nth++)
        if (job->forgotten >> nth & 1 && !placement_get(placement, derived_name(nth)))
            placement_unset(placement, derived_name(nth));
    return !placement->incomplete || fail_memory(err);
}

void placement_free(struct placement *placement)
{
    for (unsigned i = 0; i < placement->setting_count; i++)
        free(placement->settings[i].value);
    placement->setting_count = 0;
}
