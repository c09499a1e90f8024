#include "job/flux.h"

#include "base/env.h"
#include "job/job.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/socket.h>
#include <sys/wait.h>

enum { ANSWER_MS = 60000, MAX_TASKMAP = 1 << 20, MAX_BLOCK_NUMBER = 1 << 24 };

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

unsigned flux_count_neighbours(const char *taskmap, unsigned rank)
{
    const char *list = strchr(taskmap, '['), *at;
    uint64_t node = UINT64_MAX, left = rank, count = 0;
    struct block block;

    if (!list)
        return 0;
    for (at = list + 1; node == UINT64_MAX && block_next(&at, &block);) {
        uint64_t tasks = block.nodes * block.tasks * block.repeat;

        if (left < tasks)
            node = block.first + left / block.tasks % block.nodes;
        left -= tasks;
    }
    for (at = list + 1; block_next(&at, &block);)
        if (node >= block.first && node - block.first < block.nodes)
            count += block.tasks * block.repeat;
    return *at == ']' && count <= MAX_RANKS ? (unsigned)count : 0;
}

/* Reads up to a newline, or gives up. Flux sends nothing after the line that was asked for. */
static bool read_line(int fd, char *line)
{
    size_t length = 0;

    while (length == 0 || line[length - 1] != '\n') {
        int ready = poll(&(struct pollfd){.fd = fd, .events = POLLIN}, 1, ANSWER_MS);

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
    posix_spawn_file_actions_t actions;
    int ends[2];
    pid_t child;

    if (pipe2(ends, O_CLOEXEC) != 0)
        return false;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
    bool started = posix_spawnp(&child, argv[0], &actions, NULL, argv, env) == 0;
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    bool answered = started && read_line(ends[0], taskmap);
    close(ends[0]);
    if (started && !answered)
        kill(child, SIGKILL);
    if (started)
        waitpid(child, NULL, 0);
    return answered;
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

bool flux_find_size(char *const *env, pid_t launcher_pid, unsigned *ranks, struct error *err)
{
    unsigned tasks = env_number(env, "FLUX_JOB_SIZE");
    unsigned nodes = env_number(env, "FLUX_JOB_NNODES"), rank;

    (void)err;
    /* Every node of a job has a task. */
    if (tasks > 0 && tasks <= MAX_RANKS && nodes == 1) {
        *ranks = tasks;
    } else if (tasks > 0 && tasks == nodes) {
        *ranks = 1;
    } else if (text_to_unsigned(env_text(env, "FLUX_TASK_RANK"), &rank)) {
        AUTO_FREE char *taskmap = malloc(MAX_TASKMAP);

        if (taskmap && (ask_shell(env, launcher_pid, rank, taskmap) || ask_instance(env, taskmap)))
            *ranks = flux_count_neighbours(taskmap, rank);
    }
    return true;
}
