/* usage: stopwatch [-r ROUNDS] [-n AT_ONCE] [-c CACHE_DIRECTORY] -- COMMAND... [-- COMMAND...]...
 *
 * Runs the commands in turn, round after round, so that all meet the same noise, and prints a line
 * for each: its median wall time in microseconds and its peak RSS in kB.
 *
 *   -n  start that many copies, as the ranks of one node, and wait for the last
 *   -c  empty this directory before every run, for a cold start
 */
#include "shuffle.h"

#include <dirent.h>
#include <err.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { MAX_COMMANDS = 16, MAX_ROUNDS = 10000, WARM_UP_ROUNDS = 2 };

static struct command {
    char **argv;
    long microseconds[MAX_ROUNDS];
    long peak_kb;
} commands[MAX_COMMANDS];

static long now(void)
{
    struct timespec time;

    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec * 1000000 + time.tv_nsec / 1000;
}

static void empty(const char *path)
{
    DIR *directory = opendir(path);

    if (!directory)
        err(1, "%s", path);
    for (const struct dirent *entry; (entry = readdir(directory));)
        if (strncmp(entry->d_name, "gpurun-", strlen("gpurun-")) == 0)
            unlinkat(dirfd(directory), entry->d_name, 0);
    closedir(directory);
}

static void set_number(const char *name, long number)
{
    char text[32];

    snprintf(text, sizeof text, "%ld", number);
    setenv(name, text, 1);
}

static void start(char **argv, int nowhere)
{
    pid_t child = fork();

    if (child < 0)
        err(1, "fork");
    if (child == 0) {
        dup2(nowhere, STDOUT_FILENO);
        dup2(nowhere, STDERR_FILENO);
        execvp(argv[0], argv);
        _exit(127);
    }
}

static long run(struct command *command, long copies, int nowhere)
{
    long started = now();
    struct rusage usage;
    int status;

    for (long rank = 0; rank < copies; rank++) {
        if (copies > 1) {
            set_number("OMPI_COMM_WORLD_LOCAL_RANK", rank);
            set_number("OMPI_COMM_WORLD_LOCAL_SIZE", copies);
        }
        start(command->argv, nowhere);
    }
    while (wait3(&status, 0, &usage) > 0) {
        if (status != 0)
            errx(1, "%s failed with wait status %#x", command->argv[0], (unsigned)status);
        if (usage.ru_maxrss > command->peak_kb)
            command->peak_kb = usage.ru_maxrss;
    }
    return now() - started;
}

static int compare(const void *a, const void *b)
{
    return (*(const long *)a > *(const long *)b) - (*(const long *)a < *(const long *)b);
}

int main(int argc, char **argv)
{
    int nowhere = open("/dev/null", O_WRONLY | O_CLOEXEC), count = 0, order[MAX_COMMANDS];
    long rounds = 200, copies = 1;
    const char *cache = NULL;

    for (int option; (option = getopt(argc, argv, "+r:n:c:")) != -1;)
        if (option == 'c')
            cache = optarg;
        else if (option == '?')
            return 2;
        else
            *(option == 'r' ? &rounds : &copies) = strtol(optarg, NULL, 10);
    for (int i = optind - 1; i + 1 < argc && count < MAX_COMMANDS; i++)
        if (strcmp(argv[i], "--") == 0) {
            argv[i] = NULL;
            commands[count++].argv = &argv[i + 1];
        }
    if (count == 0 || rounds < 1 || rounds > MAX_ROUNDS)
        errx(2, "give from 1 to %d rounds, and each command after a --", MAX_ROUNDS);
    for (int i = 0; i < count; i++)
        order[i] = i;
    for (long round = -WARM_UP_ROUNDS; round < rounds; round++) {
        shuffle(order, count);
        for (int i = 0; i < count; i++) {
            struct command *command = &commands[order[i]];

            if (cache)
                empty(cache);
            command->microseconds[round < 0 ? 0 : round] = run(command, copies, nowhere);
        }
    }
    for (int i = 0; i < count; i++) {
        qsort(commands[i].microseconds, (size_t)rounds, sizeof(long), compare);
        printf("%ld %ld\n", commands[i].microseconds[rounds / 2], commands[i].peak_kb);
    }
    return 0;
}
