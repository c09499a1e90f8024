#include "job/slurm.h"

#include "base/env.h"

#include <string.h>

static const unsigned FIRST_SPECIAL_STEP = 0xfffffff0; /* batch, extern, interactive */

/* In "3(x2),1" the nodes have 3, 3 and 1 tasks. */
static bool tasks_on_node(struct text list, unsigned node, unsigned *tasks)
{
    for (struct text item, count; text_split(&list, ',', &item);) {
        struct text times;
        unsigned nodes = 1;

        if (!text_split(&item, '(', &count) || !text_to_unsigned(count, tasks))
            return false;
        if (item.start && !(text_skip(&item, "x") && text_split(&item, ')', &times) &&
                            text_to_unsigned(times, &nodes)))
            return false;
        if (node < nodes)
            return *tasks > 0 && *tasks <= MAX_RANKS;
        node -= nodes;
    }
    return false;
}

bool slurm_find_size(char *const *env, pid_t launcher_pid, unsigned *ranks, struct error *err)
{
    struct text ids = env_text(env, "SLURM_GTIDS"), rest = ids;
    struct text counts = env_text(env, "SLURM_STEP_TASKS_PER_NODE");
    unsigned number, node = 0;

    (void)launcher_pid;
    /* The other counts can be the job's, or those of the step that submitted it. */
    for (struct text id; ids.length > 0 && text_split(&rest, ',', &id);)
        if (!text_to_unsigned(id, &number) || ++*ranks > MAX_RANKS)
            return fail(err, "SLURM_GTIDS is '%.*s', but must list up to %d task numbers",
                        TEXT_QUOTE(ids), MAX_RANKS);
    if (ids.length > 0 || counts.length == 0)
        return true;
    if (env_number(env, "SLURM_STEP_ID") >= FIRST_SPECIAL_STEP) {
        *ranks = 1;
        return true;
    }
    return env_read_number(env, "SLURM_NODEID", 0, UINT_MAX, &node, err) &&
           (tasks_on_node(counts, node, ranks) ||
            fail(err, "SLURM_STEP_TASKS_PER_NODE is '%.*s', but must give node %u a count of tasks",
                 TEXT_QUOTE(counts), node));
}

bool slurm_started(char *const *env, const char *rank_var)
{
    return env_find(env, "SLURM_LOCALID") && env_find(env, "SLURM_STEP_ID") &&
           env_number(env, "SLURM_STEP_ID") < FIRST_SPECIAL_STEP &&
           env_number(env, "SLURM_LOCALID") == env_number(env, rank_var);
}

struct step slurm_read_step(char *const *env)
{
    struct step step = {.gpus = env_number(env, "SLURM_GPUS_ON_NODE")};
    struct text bindings = env_text(env, "SLURMD_TRES_BIND");

    for (struct text binding; text_split(&bindings, '+', &binding);) {
        text_skip(&binding, "gres/");
        if (text_skip(&binding, "gpu:")) {
            text_skip(&binding, "verbose,");
            step.gpu_bind = binding;
        }
    }
    if (text_is(env_text(env, "SLURM_CPU_BIND_TYPE"), "mask_cpu:"))
        step.cpu_masks = env_text(env, "SLURM_CPU_BIND_LIST");
    return step;
}

struct text slurm_list_next(struct slurm_list *list)
{
    if (list->repeats == 0) {
        struct text entry;

        if (list->rest.length == 0)
            list->rest = list->whole;
        text_split(&list->rest, ',', &entry);
        text_split(&entry, '*', &list->item);
        if (!text_to_unsigned(entry, &list->repeats) || list->repeats == 0)
            list->repeats = 1;
    }
    list->repeats--;
    return list->item;
}
