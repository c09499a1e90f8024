/* Flux, which exports no count of a node's tasks. */
#include "launch/launcher.h"

#include "base/kernel.h"
#include "base/subprocess.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <string.h>
#include <sys/file.h>
#include <sys/socket.h>

enum { ANSWER_SECONDS = 60, MAX_TASKMAP = 1 << 20, MAX_BLOCK_NUMBER = 1 << 24 };

/* `repeat` times over, each of `nodes` nodes from `first` on takes the next `tasks` tasks. */
struct block {
    uint64_t first, nodes, tasks, repeat;
};

/* Reads "[first,nodes,tasks,repeat]" and moves past it. */
static bool block_next(const char **text, struct block *block)
{
    uint64_t numbers[4];
    const char *at = *text + strspn(*text, ", ");

    if (*at != '[')
        return false;
    for (size_t i = 0; i < LENGTH(numbers); i++) {
        char *end;

        numbers[i] = strtoull(at + 1, &end, 10);
        if (end == at + 1 || *end != (i + 1 < LENGTH(numbers) ? ',' : ']') ||
            numbers[i] > MAX_BLOCK_NUMBER)
            return false;
        at = end;
    }
    *block = (struct block){numbers[0], numbers[1], numbers[2], numbers[3]};
    *text = at + 1;
    return block->tasks * block->repeat <= MAX_RANKS;
}

unsigned flux_count_neighbours(const char *taskmap, unsigned rank, unsigned *tasks)
{
    const char *list = strchr(taskmap, '['), *at;
    uint64_t node = UINT64_MAX, left = rank, count = 0, before = 0;
    struct block block;

    if (!list)
        return 0;
    for (at = list + 1; node == UINT64_MAX && block_next(&at, &block);) {
        uint64_t size = block.nodes * block.tasks * block.repeat;

        if (left < size)
            node = block.first + left / block.tasks % block.nodes;
        left -= size;
    }
    for (at = list + 1; block_next(&at, &block);
         before += block.nodes * block.tasks * block.repeat) {
        if (node < block.first || node - block.first >= block.nodes)
            continue;
        for (uint64_t i = 0; tasks && i < block.tasks * block.repeat; i++)
            tasks[count + i] =
                (unsigned)(before +
                           (i / block.tasks * block.nodes + node - block.first) * block.tasks +
                           i % block.tasks);
        count += block.tasks * block.repeat;
    }
    return *at == ']' && count <= MAX_RANKS ? (unsigned)count : 0;
}

/* Reads up to a newline, or gives up. Flux sends nothing after the line that was asked for. */
static bool read_line(int fd, char *line)
{
    size_t length = 0;

    while (length == 0 || line[length - 1] != '\n') {
        int ready = poll(&(struct pollfd){.fd = fd, .events = POLLIN}, 1, ANSWER_SECONDS * 1000);

        if (ready < 0 && errno == EINTR)
            continue;
        ssize_t got = ready > 0 ? read(fd, line + length, MAX_TASKMAP - 1 - length) : 0;
        if (got <= 0)
            return false;
        length += (size_t)got;
        line[length] = '\0';
    }
    return true;
}

/* PMI_FD outlives the connection, and its number may by now be another socket's. */
static bool leads_to_shell(char *const *env, int fd, pid_t shell)
{
    struct ucred peer;

    if (shell == 0)
        return env_get(env, "FLUX_PMI_LIBRARY_PATH");
    return getsockopt(fd, SOL_SOCKET, SO_PEERCRED, &peer, &(socklen_t){sizeof peer}) == 0 &&
           peer.pid == shell;
}

/* The job shell on this node answers from memory, so nothing crosses the network. Its PMI server
 * keeps no state for a "get", and the program's own conversation starts as if there had been none.
 */
static bool ask_shell(char *const *env, pid_t shell, unsigned rank, char *taskmap)
{
    static const char question[] = "cmd=get kvsname=flux key=flux.taskmap\n";
    unsigned fd = env_number(env, "PMI_FD"), pmi_rank;

    return fd > 0 && fd <= INT_MAX && leads_to_shell(env, (int)fd, shell) &&
           text_to_unsigned(env_text(env, "PMI_RANK"), &pmi_rank) && pmi_rank == rank &&
           send((int)fd, question, strlen(question), MSG_NOSIGNAL) > 0 &&
           read_line((int)fd, taskmap) && strchr(taskmap, '[');
}

static bool run_taskmap_command(char *const *env, const char *job_id, char *taskmap)
{
    char *const argv[] = {(char[]){"flux"}, (char[]){"job"}, (char[]){"taskmap"}, (char *)job_id,
                          NULL};
    struct subprocess command = {
        .argv = argv, .env = env, .seconds = ANSWER_SECONDS, .silent = true};
    struct error ignored;

    return subprocess_run(command, taskmap, MAX_TASKMAP, &ignored) && strchr(taskmap, '\n');
}

/* This reaches the instance's first broker, so one rank asks for the node. The others read its
 * answer, also that there was none, from the job's directory on this node. */
static bool ask_instance(char *const *env, char *taskmap)
{
    const char *job_id = env_get(env, "FLUX_JOB_ID"), *directory = env_get(env, "FLUX_JOB_TMPDIR");
    char path[PATH_MAX];

    if (!job_id)
        return false;
    bool has_path =
        directory && snprintf(path, sizeof path, "%s/gpurun-taskmap", directory) < (int)sizeof path;
    AUTO_CLOSE int fd = has_path ? open(path, O_RDWR | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0600) : -1;
    if (fd < 0 || flock(fd, LOCK_EX) != 0)
        return run_taskmap_command(env, job_id, taskmap);
    if (read_line(fd, taskmap))
        return true;
    bool answered = run_taskmap_command(env, job_id, taskmap);
    dprintf(fd, "%s", answered ? taskmap : "unknown\n");
    return answered;
}

/* Finds it exactly or leaves it unknown, and never fails. */
static bool flux_find_size(const struct reader *reader, struct launch *launch, struct error *err)
{
    char *const *env = reader->env;
    unsigned tasks = env_number(env, "FLUX_JOB_SIZE"), nodes = env_number(env, "FLUX_JOB_NNODES");
    unsigned rank;

    (void)err;
    /* An outer gpurun may have asked already, and by now the program may be talking to Flux. */
    if ((reader->override.has_rank && reader->override.ranks) || nesting_find(reader, launch))
        return true;
    /* Every node of a job has a task. */
    if (tasks > 0 && tasks <= MAX_RANKS && nodes == 1) {
        launch->ranks = tasks;
    } else if (tasks > 0 && tasks == nodes) {
        launch->ranks = 1;
    } else if (text_to_unsigned(env_text(env, "FLUX_TASK_RANK"), &rank)) {
        AUTO_FREE char *taskmap = malloc(MAX_TASKMAP);

        if (taskmap &&
            (ask_shell(env, reader->pids[0], rank, taskmap) || ask_instance(env, taskmap)))
            launch->ranks = flux_count_neighbours(taskmap, rank, NULL);
        if (taskmap && launch->ranks > 0 &&
            (launch->job_ranks = calloc(launch->ranks, sizeof(unsigned))))
            flux_count_neighbours(taskmap, rank, launch->job_ranks);
    }
    return true;
}

/* mpibind turns the shell's binding of CPUs and of GPUs off, and CUDA_DEVICE_ORDER with it. Users
 * export that too, so what mpibind sets counts against it. An unbound shell, like whatever started
 * it, also has the CPUs of other jobs. */
static bool flux_shell_is_bound(const struct reader *reader, const struct idset *cpus)
{
    struct idset above;

    return (env_find(reader->env, "CUDA_DEVICE_ORDER") &&
            !env_find(reader->env, "OMP_PLACES OMP_PROC_BIND")) ||
           (kernel_get_cpus(reader->parent, &above) && !idset_equal(&above, cpus));
}

/* A job gets just the CPUs that it asked for, but one that has the whole node may have asked for
 * any number. */
static void flux_read_requests(struct reader *reader, struct launch *launch)
{
    if (launch->ranks != RANKS_UNKNOWN &&
        !idset_equal(reader_cpuset(reader, launch), &launch->job_cpus))
        launch->cpus_per_rank = idset_count(&launch->job_cpus) / launch->ranks;
}

const struct launcher flux_launcher = {
    .name = "Flux",
    .rank_var = "FLUX_TASK_LOCAL_ID",
    .job_rank_var = "FLUX_TASK_RANK",
    .job_size_var = "FLUX_JOB_SIZE",
    .nodes_var = "FLUX_JOB_NNODES",
    .find_size = flux_find_size,
    .commands = "flux",
    .verbs = "run submit bulksubmit batch alloc start exec proxy mini",
    .processes = "flux-shell lt-flux-shell",
    .bound_vars = "FLUX_TASK_LOCAL_ID",
    .parent_has_cpus = true,
    .parent_is_bound = flux_shell_is_bound,
    .lists = LISTS_DISJOINT,
    .read_requests = flux_read_requests,
};
