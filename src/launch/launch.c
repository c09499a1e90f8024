/* Finds the launcher, and this rank's number under it. */
#include "launch/launcher.h"

#include "base/proc.h"

#include <string.h>

enum { MAX_CANDIDATES = 32, MAX_GENERATIONS = 64 };

/* Launchers whose variables are here, in the table's order, but those that give a size first. */
static void list_candidates(char *const *env, const struct launcher **candidates)
{
    size_t count = 0, with_size = 0;

    for (size_t i = 0; launchers[i] && count < MAX_CANDIDATES; i++) {
        const struct launcher *launcher = launchers[i];

        if (!env_find(env, launcher->rank_var) ||
            (launcher->is_imitated && launcher->is_imitated(env, launcher->rank_var)))
            continue;
        if (launcher->find_size || env_find(env, launcher->size_var)) {
            for (size_t later = count++; later > with_size; later--)
                candidates[later] = candidates[later - 1];
            candidates[with_size++] = launcher;
        } else if (!launcher->proof_var) {
            candidates[count++] = launcher;
        }
    }
}

static bool is_process_of(const struct launcher *launcher, const struct proc_stat *process)
{
    return text_matches(text_of(process->name), launcher->processes);
}

/* Finds the nearest ancestor that belongs to one of the candidates. */
static const struct launcher *find_among_ancestors(struct reader *reader,
                                                   const struct launcher *const *candidates)
{
    struct proc_stat process, above;
    pid_t pid = getppid();

    reader->task = getpid();
    for (unsigned up = 0; up < MAX_GENERATIONS; up++, reader->task = pid, pid = process.parent) {
        reader->pids[0] = pid;
        for (size_t i = 0; candidates[i]; i++)
            if (env_number(reader->env, candidates[i]->task_var) == (unsigned)reader->task)
                return candidates[i];
        if (!proc_stat_read(&process, pid))
            break;
        for (size_t i = 0; candidates[i]; i++) {
            if (!is_process_of(candidates[i], &process))
                continue;
            reader->parent = process.parent;
            if (proc_stat_read(&above, process.parent) && is_process_of(candidates[i], &above))
                reader->pids[1] = process.parent;
            return candidates[i];
        }
    }
    reader->pids[0] = 0;
    return NULL;
}

/* The innermost launcher, or NULL. The outer ones' variables are still here, and stale. */
static const struct launcher *find_launcher(struct reader *reader)
{
    const struct launcher *candidates[MAX_CANDIDATES + 1] = {0};

    list_candidates(reader->env, candidates);
    const struct launcher *found = *candidates ? find_among_ancestors(reader, candidates) : NULL;

    for (size_t i = 0; !found && candidates[i]; i++)
        if (!candidates[i]->proof_var || env_find(reader->env, candidates[i]->proof_var))
            found = candidates[i];
    return found ? found : *candidates;
}

static char *const *words_read_once(char ***words, pid_t pid, const char *file)
{
    static char *const none[] = {NULL};

    if (!*words && pid > 0)
        *words = proc_read_words(pid, file);
    return *words ? *words : none;
}

char *const *reader_command(struct reader *reader, unsigned nth)
{
    return words_read_once(&reader->commands[nth], reader->pids[nth], "cmdline");
}

char *const *reader_environment(struct reader *reader, unsigned nth)
{
    return words_read_once(&reader->environments[nth], reader->pids[nth], "environ");
}

struct mentions mentions_find(struct reader *reader,
                              char *const *(*words_of)(struct reader *, unsigned), const char *name)
{
    const size_t length = strlen(name);
    struct mentions found = {0};

    for (unsigned nth = 0; nth < LAUNCHER_PROCESSES; nth++)
        for (char *const *first = words_of(reader, nth), *const *word = first; *word; word++) {
            if (strncmp(*word, name, length) != 0 || !strchr("=", (*word)[length]))
                continue;
            const bool takes_next =
                word > first && text_matches(text_of(word[-1]), "-genv -env --genv --env");
            const char *value = (*word)[length] ? *word + length + 1 : takes_next ? word[1] : NULL;

            found.any = true;
            found.conflict |= value && found.value && strcmp(value, found.value) != 0;
            found.value = value ? value : found.value;
        }
    return found;
}

static void reader_free(struct reader *reader)
{
    for (unsigned nth = 0; nth < LAUNCHER_PROCESSES; nth++) {
        free(reader->commands[nth]);
        free(reader->environments[nth]);
    }
}

static bool read_launchers_rank(const struct reader *reader, struct launch *launch,
                                struct error *err)
{
    const struct launcher *launcher = reader->launcher;
    char *const *env = reader->env;

    launch->launcher = launcher->name;
    launch->picks_device = launcher->picks_device;
    launch->ranks = RANKS_UNKNOWN;
    if (!env_read_number(env, launcher->rank_var, 0, MAX_RANKS - 1, &launch->rank, err))
        return false;
    if (launcher->find_size)
        return launcher->find_size(reader, launch, err);
    if (!env_read_number(env, launcher->size_var, 1, MAX_RANKS, &launch->ranks, err))
        return false;
    if (reader->override.ranks || !env_find(env, launcher->spawned_var))
        return true;
    /* The node also has the parents of a spawned rank, and nothing says how many. */
    launch->ranks = RANKS_UNKNOWN;
    return env_read_number(env, launcher->node_rank_var, 0, MAX_RANKS - 1, &launch->rank, err);
}

static bool read_rank(struct reader *reader, struct launch *launch, struct error *err)
{
    const struct launcher *launcher = reader->launcher;
    const struct launch_override override = reader->override;
    const char *rank_source = "the rank", *size_source = "the lack of a launcher";
    bool overridden = override.has_rank && override.ranks;
    struct error ignored;

    if (launcher) {
        if (!read_launchers_rank(reader, launch, overridden ? &ignored : err) && !overridden)
            return false;
        rank_source = launcher->rank_var;
        size_source = launcher->size_var ? launcher->size_var : launcher->name;
    }
    reader->launched = launch->ranks;
    if (override.has_rank) {
        if (override.rank != launch->rank || !launcher)
            launch->launcher = "--rank";
        launch->rank = override.rank;
        rank_source = "--rank";
        if (launch->ranks == 1)
            launch->ranks = RANKS_UNKNOWN;
    }
    if (override.ranks) {
        launch->ranks = override.ranks;
        size_source = "--ranks";
    }
    if (launch->ranks != RANKS_UNKNOWN && launch->rank >= launch->ranks)
        return fail(err, "%s is %u, but %s says this node has %u rank%s, counted from 0",
                    rank_source, launch->rank, size_source, launch->ranks, plural(launch->ranks));
    if (launcher && launcher->correct_rank && !override.has_rank && launch->ranks != RANKS_UNKNOWN)
        launcher->correct_rank(reader, launch);
    return true;
}

/* Where the node's ranks stand in the whole job. */
static bool read_job(const struct reader *reader, struct launch *launch, struct error *err)
{
    const struct launcher *launcher = reader->launcher;
    const bool counted =
        launcher && reader->launched == launch->ranks && !reader->override.imagined;
    const unsigned size = counted ? env_number(reader->env, launcher->job_size_var) : 0;
    const unsigned nodes = counted ? env_number(reader->env, launcher->nodes_var) : 0;

    launch->job_rank = launcher ? NO_JOB_RANK : launch->rank;
    if (launcher)
        text_to_unsigned(env_text(reader->env, launcher->job_rank_var), &launch->job_rank);
    /* A script's counts can be those of the step that submitted it. */
    launch->has_other_nodes = size > launch->ranks && nodes != 1;
    launch->has_other_ranks = launcher && (reader->launched > 1 || launch->has_other_nodes);
    launch->is_remainder = launch->ranks == 1 && nodes > 1 && size > nodes;
    if (!counted) {
        free(launch->job_ranks);
        launch->job_ranks = NULL;
    }
    const bool in_block = counted && launcher->numbers_in_blocks &&
                          launch->job_rank != NO_JOB_RANK && launch->job_rank >= launch->rank;

    if (launch->job_ranks || launch->ranks == RANKS_UNKNOWN ||
        !(in_block || !launcher || reader->override.imagined || size == launch->ranks))
        return true;
    if (!(launch->job_ranks = calloc(launch->ranks, sizeof *launch->job_ranks)))
        return fail_memory(err);
    for (unsigned rank = 0; rank < launch->ranks; rank++)
        launch->job_ranks[rank] = (in_block ? launch->job_rank - launch->rank : 0) + rank;
    return true;
}

bool launch_read(struct launch *launch, char *const *env, const struct settings *settings,
                 struct launch_override override, struct error *err)
{
    AUTO(reader) reader = {.env = env, .override = override};
    const struct launcher *launcher = reader.launcher = find_launcher(&reader);

    *launch = (struct launch){.launcher = "none", .ranks = 1, .job_rank = NO_JOB_RANK};
    if (!read_rank(&reader, launch, err) || !read_job(&reader, launch, err) ||
        (launcher && launcher->read_bindings && !launcher->read_bindings(&reader, launch, err)))
        return false;
    cpus_read(&reader, launch);
    if (!gpus_read(&reader, launch, err))
        return false;
    /* A grant of CTest's stands in for a lease. */
    nesting_read(&reader, launch, settings->lease_slots && !idset_count(&launch->granted_gpus));
    /* Whoever counts the ranks in the launcher's place knows which of them take part. */
    if (override.ranks)
        launch->parts = PARTS_ONE;
    launch->runs_alike |= override.imagined || launch->ranks == 1 || (override.ranks && !launcher);
    if (override.imagined)
        launch->launcher = "--plan";
    return true;
}

void launch_free(struct launch *launch)
{
    free(launch->job_ranks);
    free(launch->runs_gpurun);
    free(launch->rank_masks);
    free(launch->gpu_map);
}
