/* Sorts the node's processes into ranks. */
#include "process/observe_parts.h"

#include "base/array.h"
#include "base/file.h"

#include <sys/stat.h>

struct process {
    pid_t pid;
    struct proc_stat stat;
    struct process *parent; /* NULL if it is out of sight */
    struct rank_variables variables;
    bool in_scope, is_readable, uses_gpu;
    bool is_above; /* it only started what is judged: a wrapper, a launcher, or our own shell */
    unsigned rank; /* one more than the place of the rank that it heads, or 0 */
};

struct processes {
    struct process *items; /* by PID */
    unsigned count;
};

/* NOLINTBEGIN(bugprone-macro-parentheses): they declare a variable */
#define FOREACH_PROCESS(process, all)                                                              \
    for (struct process *process = (all)->items; process < (all)->items + (all)->count; process++)
#define FOREACH_ANCESTOR(ancestor, first)                                                          \
    for (struct process *ancestor = first; ancestor; ancestor = ancestor->parent)
/* NOLINTEND(bugprone-macro-parentheses) */

static void processes_free(struct processes *all)
{
    free(all->items);
}

static int compare_pids(const void *a, const void *b)
{
    return ((const struct process *)a)->pid - ((const struct process *)b)->pid;
}

static struct process *processes_find(const struct processes *all, pid_t pid)
{
    return all->count ? bsearch(&(struct process){.pid = pid}, all->items, all->count,
                                sizeof *all->items, compare_pids)
                      : NULL;
}

static bool processes_read(struct processes *all, struct error *err)
{
    AUTO(pids) pids = pids_list("/proc");

    for (unsigned i = 0; i < pids.count; i++) {
        struct proc_stat stat;

        if (!proc_stat_read(&stat, pids.items[i]))
            continue;
        struct process *process = ARRAY_APPEND(all->items, all->count, err);

        if (!process)
            return false;
        *process = (struct process){.pid = pids.items[i], .stat = stat};
    }
    FOREACH_PROCESS(process, all)
    {
        struct process *parent = processes_find(all, process->stat.parent);

        /* The parent may have ended and its PID been reused, even by a descendant. */
        process->parent = parent && parent->stat.birth <= process->stat.birth ? parent : NULL;
        FOREACH_ANCESTOR(ancestor, process->parent)
        if (ancestor == process)
            process->parent = NULL;
    }
    return processes_find(all, getpid()) ||
           fail(err, "/proc is missing, or belongs to another PID namespace");
}

static bool is_in_scope(struct process *process, const struct pids *pids)
{
    struct stat status;
    char path[32];

    if (pids->count == 0)
        return stat(text_format(path, sizeof path, "/proc/%d", process->pid), &status) == 0 &&
               status.st_uid == geteuid();
    FOREACH_ANCESTOR(ancestor, process)
    if (pids_has(pids, ancestor->pid))
        return true;
    return false;
}

static bool process_examine(struct process *process, const struct machine *machine,
                            const struct gpu_snapshot *snapshot, struct error *err)
{
    AUTO_FREE char **env = proc_read_words(process->pid, "environ");
    char byte[2];

    if (!env)
        return fail_memory(err);
    process->in_scope = true;
    process->is_readable =
        *env || file_read(byte, sizeof byte, "/proc/%d/environ", process->pid) == 0;
    process->variables = observe_identity(env);
    process->uses_gpu = gpu_snapshot_shows_use(snapshot, machine, process->pid);
    return true;
}

static bool is_same_rank(const struct process *a, const struct process *b)
{
    return a->variables.identity == b->variables.identity;
}

/* A rank's helper may have lost the variables, but does not gain another rank's. */
static bool heads_a_rank(const struct process *process)
{
    const struct process *parent = process->parent;

    return process->uses_gpu || (process->variables.is_rank &&
                                 !(parent && parent->in_scope && is_same_rank(process, parent)));
}

static void mark_ancestors(struct process *process)
{
    FOREACH_ANCESTOR(ancestor, process->parent)
    ancestor->is_above = true;
}

static bool add_rank(struct found_ranks *ranks, struct process *head, bool is_named,
                     struct error *err)
{
    struct found_rank *rank = ARRAY_APPEND(ranks->items, ranks->count, err);

    if (!rank)
        return false;
    *rank = (struct found_rank){.stat = head->stat,
                                .variables = head->variables,
                                .is_readable = head->is_readable,
                                .is_named = is_named};
    FOREACH_ANCESTOR(ancestor, head)
    {
        if (ancestor != head && !(ancestor->variables.is_rank &&
                                  ancestor->variables.launched == head->variables.launched))
            break;
        rank->launcher = ancestor->stat.parent;
    }
    head->rank = ranks->count;
    return pids_add(&rank->family, head->pid, err);
}

static bool add_ranks(struct found_ranks *ranks, struct processes *all, const struct pids *pids,
                      struct error *err)
{
    FOREACH_PROCESS(process, all)
    if (process->in_scope && heads_a_rank(process))
        mark_ancestors(process);
    FOREACH_PROCESS(process, all)
    {
        const bool is_named = pids_has(pids, process->pid);

        if (process->in_scope &&
            (process->uses_gpu || (!process->is_above && (is_named || heads_a_rank(process)))) &&
            !add_rank(ranks, process, is_named, err))
            return false;
    }
    FOREACH_PROCESS(process, all)
    {
        if (!process->in_scope || process->rank)
            continue;
        FOREACH_ANCESTOR(ancestor, process->parent)
        {
            if (!ancestor->rank)
                continue;
            if (!pids_add(&ranks->items[ancestor->rank - 1].family, process->pid, err))
                return false;
            break;
        }
    }
    return true;
}

bool found_ranks_read(struct found_ranks *ranks, const struct machine *machine,
                      const struct gpu_snapshot *snapshot, const struct pids *pids,
                      struct error *err)
{
    AUTO(processes) all = {0};

    if (!processes_read(&all, err))
        return false;
    for (unsigned i = 0; i < pids->count; i++)
        if (!processes_find(&all, pids->items[i]))
            return fail(err, "there is no process %d on this node", pids->items[i]);
    struct process *self = processes_find(&all, getpid());

    /* Other audits, watchers and ranks that wait for a lease have a rank's variables too. */
    FOREACH_PROCESS(process, &all)
    if (strcmp(process->stat.name, self->stat.name) != 0 && is_in_scope(process, pids) &&
        !process_examine(process, machine, snapshot, err))
        return false;
    /* The shell around this audit is no rank, but what else it has started may be. */
    FOREACH_ANCESTOR(ancestor, self)
    ancestor->in_scope &= ancestor->uses_gpu;
    return add_ranks(ranks, &all, pids, err);
}

void found_ranks_free(struct found_ranks *ranks)
{
    for (unsigned i = 0; i < ranks->count; i++)
        pids_free(&ranks->items[i].family);
    free(ranks->items);
}
