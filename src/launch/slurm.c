/* Slurm's srun, and the allocation around any launcher. */
#include "launch/launcher.h"

#include "base/proc.h"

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

/* Batch and interactive steps have such numbers, which Slurm 26.05 writes with a sign. */
static bool is_special_step(char *const *env)
{
    return env_number(env, "SLURM_STEP_ID") >= FIRST_SPECIAL_STEP ||
           text_matches(env_text(env, "SLURM_STEP_ID"), "-*");
}

static bool is_interactive_shell(pid_t pid)
{
    AUTO_FREE char **words = proc_read_words(pid, "cmdline");
    bool has_line;

    return words && *words &&
           text_matches(text_of(basename(*words + (**words == '-'))),
                        "sh bash dash zsh ksh csh tcsh fish") &&
           !*shell_skip_options(words, &has_line);
}

/* `srun --pty sh` starts a shell for each task, but the user types into the first alone. That shell
 * may also be behind a script, a container's command or tmux. */
static bool is_in_interactive_shell(const struct reader *reader)
{
    struct proc_stat process;

    if (!env_find(reader->env, "SLURM_PTY_PORT") || env_number(reader->env, "SLURM_LOCALID") > 0)
        return false;
    for (pid_t pid = getpid(); pid != reader->task && proc_stat_read(&process, pid);)
        if (is_interactive_shell(pid = process.parent))
            return true;
    return false;
}

/* A batch script is one task. */
static bool slurm_find_size(const struct reader *reader, struct launch *launch, struct error *err)
{
    char *const *env = reader->env;
    struct text ids = env_text(env, "SLURM_GTIDS"), rest = ids;
    struct text counts = env_text(env, "SLURM_STEP_TASKS_PER_NODE");
    unsigned node = 0, *ranks = &launch->ranks;

    if (is_in_interactive_shell(reader)) {
        *ranks = 1;
        return true;
    }
    /* The other counts can be the job's, or those of the step that submitted it. */
    if (ids.length > 0 && !(launch->job_ranks = calloc(ids.length, sizeof *launch->job_ranks)))
        return fail_memory(err);
    for (struct text id; ids.length > 0 && text_split(&rest, ',', &id);)
        if (!text_to_unsigned(id, &launch->job_ranks[*ranks]) || ++*ranks > MAX_RANKS)
            return fail(err, "SLURM_GTIDS is '%.*s', but must list up to %d task numbers",
                        TEXT_QUOTE(ids), MAX_RANKS);
    if (ids.length > 0 || counts.length == 0)
        return true;
    if (is_special_step(env)) {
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
           !is_special_step(env) && env_number(env, "SLURM_LOCALID") == env_number(env, rank_var);
}

unsigned slurm_job_id(char *const *env)
{
    return env_number(env, "SLURM_JOB_ID");
}

unsigned slurm_count_cpus(char *const *env)
{
    return env_number(env, "SLURM_CPUS_ON_NODE");
}

/* One of srun's lists, such as "0x3*2,0xc", which starts again when it runs out. */
struct slurm_list {
    struct text whole, rest, item;
    unsigned repeats;
};

/* The item of the next task. */
static struct text slurm_list_next(struct slurm_list *list)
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

/* An item of --cpu-bind=map_cpu, which is decimal or starts with "0x". */
static bool slurm_read_cpu(struct text item, struct idset *mask)
{
    char digits[32], *end;

    text_copy(digits, sizeof digits, item);
    unsigned long cpu = strtoul(digits, &end, text_matches(item, "0x*") ? 16 : 10);

    *mask = (struct idset){0};
    idset_add(mask, (unsigned)MIN(cpu, IDSET_LIMIT));
    return end > digits && !*end;
}

/* False if memory runs out. */
static bool slurm_read_masks(struct launch *launch, struct text list, unsigned tasks)
{
    __typeof__(idset_parse_hex) *read = launch->is_pinned ? slurm_read_cpu : idset_parse_hex;
    struct slurm_list masks = {.whole = list};
    struct idset mask;
    size_t digits = launch->is_pinned ? IDSET_LIMIT / 4 : 1;

    for (struct text item; text_split(&list, ',', &item);)
        digits = MAX(digits, item.length);
    size_t words = launch->mask_words =
        MIN(howmany(digits * 4, IDSET_WORD_BITS), LENGTH(mask.words));

    launch->mask_count = tasks;
    if (!(launch->rank_masks = calloc(tasks * words, sizeof *mask.words)))
        return false;
    for (unsigned task = 0; task < tasks; task++) {
        if (!read(slurm_list_next(&masks), &mask)) {
            launch->keep_reason = "SLURM_CPU_BIND_LIST is not a list of masks";
            launch->mask_count = launch->is_pinned = 0;
            break;
        }
        memcpy(&launch->rank_masks[task * words], mask.words, words * sizeof *mask.words);
    }
    return true;
}

/* Slurm reads both kinds of item as C reads a number. False if memory runs out. */
static bool slurm_read_map(struct launch *launch, struct text list, bool of_masks)
{
    struct slurm_list items = {.whole = list};

    launch->lists = LISTS_MAPPED;
    launch->gpu_map = calloc(launch->ranks + 1, sizeof *launch->gpu_map);
    for (unsigned rank = 0; launch->gpu_map && rank < launch->ranks; rank++) {
        char digits[32];

        text_copy(digits, sizeof digits, slurm_list_next(&items));
        unsigned long long number = strtoull(digits, NULL, 0);

        launch->gpu_map[rank] = (struct mapped_gpus){
            (uint16_t)(of_masks ? __builtin_popcountll(number) : 1),
            (uint16_t)(of_masks ? (unsigned)ffsll((long long)number) - 1 : MIN(number, UINT16_MAX)),
        };
    }
    return launch->gpu_map;
}

/* --gpu-bind, which --gpus-per-task and --ntasks-per-gpu imply. Slurm 23.11 added the short
 * spellings. False if memory runs out. */
static bool slurm_read_gpu_binding(struct launch *launch, struct text bindings)
{
    struct text rule = {0};

    for (struct text binding; text_split(&bindings, '+', &binding);) {
        /* The prefix came with 23.11, as did that way of assigning them. */
        launch->may_assign_closest |= text_skip(&binding, "gres/");
        if (!rule.length && text_skip(&binding, "gpu:")) {
            text_skip(&binding, "verbose,");
            rule = binding;
        }
    }
    text_copy(launch->gpu_rule, sizeof launch->gpu_rule,
              rule.length ? rule : text_of("no binding"));
    if (text_skip(&rule, "map_gpu:") || text_skip(&rule, "map:"))
        return slurm_read_map(launch, rule, false);
    if (text_skip(&rule, "mask_gpu:") || text_skip(&rule, "mask:"))
        return slurm_read_map(launch, rule, true);
    launch->lists = rule.length == 0                   ? LISTS_UNSTATED
                    : text_matches(rule, "per_task:*") ? LISTS_PRIVATE
                    : text_is(rule, "closest")         ? LISTS_CLOSEST
                                                       : LISTS_CHOSEN;
    return true;
}

static bool slurm_read_bindings(const struct reader *reader, struct launch *launch,
                                struct error *err)
{
    char *const *env = reader->env;
    struct text masks = env_text(env, "SLURM_CPU_BIND_LIST"), kind = {0};
    const char *per_task = env_get(env, "SLURM_TRES_PER_TASK");

    launch->job_gpus = env_number(env, "SLURM_GPUS_ON_NODE");
    if (launch->job_gpus > 0 && !slurm_read_gpu_binding(launch, env_text(env, "SLURMD_TRES_BIND")))
        return fail_memory(err);
    /* What runs in the shell of one task has no counterpart in the others. */
    if (launch->has_other_nodes && is_in_interactive_shell(reader))
        launch->has_other_nodes = launch->has_other_ranks = launch->is_remainder = false;
    /* Up to 25.05 a node's only task is not told of its binding. */
    launch->is_remainder &=
        !env_find(env, "SLURMD_TRES_BIND SLURM_TRES_BIND SLURM_GPUS_PER_TASK") &&
        !strstr(per_task ? per_task : "", "gpu");
    /* A script's list can be stale. */
    if (reader->launched <= 1 || masks.length == 0)
        return true;
    /* A unit may come first, as in "cores,mask_cpu:". */
    for (struct text rest = env_text(env, "SLURM_CPU_BIND_TYPE"); rest.start;)
        text_split(&rest, ',', &kind);
    launch->is_pinned = text_is(kind, "map_cpu:");
    if (launch->is_pinned)
        launch->keep_reason = "the launcher was given a list of CPUs";
    return !(launch->is_pinned || text_is(kind, "mask_cpu:")) ||
           slurm_read_masks(launch, masks, reader->launched) || fail_memory(err);
}

const struct launcher slurm_launcher = {
    .name = "Slurm",
    .rank_var = "SLURM_LOCALID",
    .job_rank_var = "SLURM_PROCID",
    .job_size_var = "SLURM_STEP_NUM_TASKS",
    .nodes_var = "SLURM_STEP_NUM_NODES",
    .find_size = slurm_find_size,
    .commands = "srun sbatch salloc",
    .processes = "slurmstepd*",
    .task_var = "SLURM_TASK_PID",
    .bound_vars = "SLURM_CPU_BIND_TYPE SLURM_CPU_BIND_LIST",
    .cpus_var = "SLURM_CPUS_PER_TASK",
    .read_bindings = slurm_read_bindings,
};
