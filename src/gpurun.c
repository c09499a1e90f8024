/* The public interface, as a thin cover over the four stages. */
#include "gpurun.h"

#include "apply/apply.h"
#include "base/env.h"
#include "job/derived.h"
#include "machine/description.h"

#include <stdio.h>

struct gpurun_machine {
    struct machine machine;
};

struct gpurun_plan {
    char **env;
    struct job job;
    struct request request;
    struct program program;
    struct plan plan;
};

struct gpurun_placement {
    struct placement placement;
};

static void tell(gpurun_error *error, const char *text)
{
    if (error)
        snprintf(error->text, sizeof error->text, "%s", text);
}

static bool read_flags(unsigned flags, struct request *request, struct error *err)
{
    static const unsigned exclusive[] = {
        GPURUN_BIND_ALL | GPURUN_BIND_KEEP,
        GPURUN_MEMORY_BIND | GPURUN_MEMORY_LOCAL,
        GPURUN_VISIBLE_ALL | GPURUN_VISIBLE_FIRST | GPURUN_VISIBLE_HIP,
    };

    if (flags >= GPURUN_STRICT * 2)
        return fail(err, "the flags %#x hold one that this version does not know", flags);
    for (size_t i = 0; i < LENGTH(exclusive); i++)
        if (__builtin_popcount(flags & exclusive[i]) > 1)
            return fail(err, "the flags %#x contradict each other", flags & exclusive[i]);
    *request = (struct request){
        .bind = flags & GPURUN_BIND_ALL    ? BIND_ALL
                : flags & GPURUN_BIND_KEEP ? BIND_KEEP
                                           : BIND_NEAR,
        .no_smt = flags & GPURUN_NO_SMT,
        .memory = flags & GPURUN_MEMORY_BIND    ? MEMORY_BIND
                  : flags & GPURUN_MEMORY_LOCAL ? MEMORY_LOCAL
                                                : MEMORY_KEEP,
        .order = flags & GPURUN_ORDER_CYCLIC ? ORDER_CYCLIC : ORDER_BLOCK,
        .no_cu_mask = flags & GPURUN_NO_CU_MASK,
        .visible = flags & GPURUN_VISIBLE_ALL     ? VISIBLE_ALL
                   : flags & GPURUN_VISIBLE_FIRST ? VISIBLE_FIRST
                   : flags & GPURUN_VISIBLE_HIP   ? VISIBLE_HIP
                                                  : VISIBLE_DEFAULT,
        .strict = flags & GPURUN_STRICT,
    };
    return true;
}

static bool load(gpurun_machine *loaded, const char *file, struct error *err)
{
    if (!loaded)
        return fail_memory(err);
    if (file)
        return description_load(&loaded->machine, file, err);
    AUTO_FREE char **env = env_copy(environ);
    return (env || fail_memory(err)) && machine_read(&loaded->machine, env, err) &&
           machine_read_details(&loaded->machine, "", err);
}

gpurun_machine *gpurun_machine_load(const char *file, gpurun_error *error)
{
    gpurun_machine *machine = calloc(1, sizeof *machine);
    struct error err;

    if (load(machine, file, &err))
        return machine;
    tell(error, err.text);
    gpurun_machine_free(machine);
    return NULL;
}

void gpurun_machine_free(gpurun_machine *machine)
{
    if (machine)
        machine_free(&machine->machine);
    free(machine);
}

static bool make(gpurun_plan *made, const struct machine *machine, int rank, int ranks,
                 unsigned flags, struct error *err)
{
    if (!machine)
        return fail(err, "there is no machine to plan for");
    if (ranks < 1 || ranks > MAX_RANKS || rank < 0 || rank >= ranks)
        return fail(err, "rank %d of %d: there must be 1 to %d ranks, counted from 0", rank, ranks,
                    MAX_RANKS);
    if (!made || !(made->env = env_copy(environ)))
        return fail_memory(err);
    if (machine->described) {
        job_imagine(&made->job, made->env, (unsigned)ranks, &machine->allowed_cpus);
        made->job.rank = (unsigned)rank;
    } else if (job_read(&made->job, made->env,
                        (struct job_override){true, (unsigned)rank, (unsigned)ranks,
                                              .only_counts = true},
                        err)) {
        program_read(&made->program, "/proc/self/exe", NULL);
    } else {
        return false;
    }
    if (!read_flags(flags, &made->request, err))
        return false;
    derived_forget(&made->job, (struct derived_options){made->request.omp_bind, made->request.nic});
    return plan_make(&made->plan,
                     (struct facts){machine, &made->job, &made->request, &made->program}, err);
}

gpurun_plan *gpurun_plan_make(const gpurun_machine *machine, int rank, int ranks, unsigned flags,
                              gpurun_error *error)
{
    gpurun_plan *plan = calloc(1, sizeof *plan);
    struct error err;

    if (make(plan, machine ? &machine->machine : NULL, rank, ranks, flags, &err))
        return plan;
    tell(error, err.text);
    gpurun_plan_free(plan);
    return NULL;
}

void gpurun_plan_free(gpurun_plan *plan)
{
    if (plan) {
        plan_free(&plan->plan);
        free(plan->env);
    }
    free(plan);
}

const char *gpurun_plan_warning(const gpurun_plan *plan, size_t index)
{
    return notes_warning(&plan->plan.notes, index);
}

static bool spell(gpurun_placement *spelt, const struct plan *plan, int rank, struct error *err)
{
    if (!plan)
        return fail(err, "there is no plan");
    const struct job *job = plan->facts.job;
    if (rank < 0 || (unsigned)rank >= job->ranks)
        return fail(err, "rank %d is not one of the plan's %u", rank, job->ranks);
    if (!plan->whole_node && (unsigned)rank != job->rank)
        return fail(err, "rank %u was given its GPUs before, and cannot know those of rank %d",
                    job->rank, rank);
    return (spelt || fail_memory(err)) &&
           placement_make(&spelt->placement, plan,
                          plan->whole_node ? (unsigned)rank : plan->own_row, err);
}

gpurun_placement *gpurun_placement_get(const gpurun_plan *plan, int rank, gpurun_error *error)
{
    gpurun_placement *placement = calloc(1, sizeof *placement);
    struct error err;

    if (spell(placement, plan ? &plan->plan : NULL, rank, &err))
        return placement;
    tell(error, err.text);
    gpurun_placement_free(placement);
    return NULL;
}

void gpurun_placement_free(gpurun_placement *placement)
{
    if (placement)
        placement_free(&placement->placement);
    free(placement);
}

static size_t list_members(const struct idset *set, int *out, size_t size)
{
    size_t count = 0;

    IDSET_FOREACH (id, set)
        if (count++ < size)
            out[count - 1] = (int)id;
    return count;
}

size_t gpurun_placement_cpus(const gpurun_placement *placement, int *out, size_t size)
{
    return list_members(&placement->placement.cpus, out, size);
}

size_t gpurun_placement_numa_nodes(const gpurun_placement *placement, int *out, size_t size)
{
    return list_members(&placement->placement.nodes, out, size);
}

size_t gpurun_placement_gpus(const gpurun_placement *placement, int *out, size_t size)
{
    const struct plan *plan = placement->placement.plan;

    for (unsigned nth = 0; nth < MIN(plan->gpus_per_row, size); nth++)
        out[nth] = (int)plan_gpu(plan, placement->placement.row, nth)->index;
    return plan->gpus_per_row;
}

size_t gpurun_placement_cu_mask(const gpurun_placement *placement, int *out, size_t size)
{
    struct idset cus;

    return placement_cu_mask(&placement->placement, 0, &cus) ? list_members(&cus, out, size) : 0;
}

const char *gpurun_placement_variable(const gpurun_placement *placement, size_t index,
                                      const char **value)
{
    if (index >= placement->placement.setting_count)
        return NULL;
    *value = placement->placement.settings[index].value;
    return placement->placement.settings[index].name;
}

static bool apply(const struct placement *placement, struct error *refusal, struct error *err)
{
    const struct facts *facts = &placement->plan->facts;

    if (facts->machine->described)
        return fail(err, "the plan is for a described machine, not for this node");
    if (placement->rank != facts->job->rank)
        return fail(err, "the placement is rank %u's, but the plan was made by rank %u",
                    placement->rank, facts->job->rank);
    return apply_placement(placement, refusal, err);
}

int gpurun_placement_apply(const gpurun_placement *placement, gpurun_error *error)
{
    struct error refusal, err;
    bool applied = apply(&placement->placement, &refusal, &err);

    tell(error, applied ? refusal.text : err.text);
    return applied ? *refusal.text != '\0' : -1;
}

int gpurun_bind(int rank, int ranks, unsigned flags, gpurun_error *error)
{
    gpurun_machine *machine = gpurun_machine_load(NULL, error);
    gpurun_plan *plan = machine ? gpurun_plan_make(machine, rank, ranks, flags, error) : NULL;
    gpurun_placement *placement = plan ? gpurun_placement_get(plan, rank, error) : NULL;
    int result = placement ? gpurun_placement_apply(placement, error) : -1;

    if (result == 0 && gpurun_plan_warning(plan, 0)) {
        tell(error, gpurun_plan_warning(plan, 0));
        result = 1;
    }
    gpurun_placement_free(placement);
    gpurun_plan_free(plan);
    gpurun_machine_free(machine);
    return result;
}
