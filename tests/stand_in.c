/* Stands in for any ancestor of a rank. It reads from stdin how to start one child, and waits for
 * it. The child may be this program again, under a launcher's name and with its command line.
 *
 * A request is its length in eight digits, and then words that each end in a NUL: the file to run,
 * the CPUs as "0,1,2" or "", any number of "NAME=value" to set and "NAME" to unset, "", and the
 * arguments. The value "$$" is the child's PID.
 *
 * Under its own name it serves until stdin ends, and prints a NUL and the status after each child.
 */
#include <sched.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MAX_SIZE = 1 << 20, MAX_ARGUMENTS = 4096, SECONDS = 120, FAILURE = 99 };

/* Unbuffered, since what follows is for the child. */
static bool read_exactly(char *to, size_t size)
{
    for (ssize_t got; size > 0; to += got, size -= (size_t)got)
        if ((got = read(STDIN_FILENO, to, size)) <= 0)
            return false;
    return true;
}

static char *after(char *word)
{
    return word + strlen(word) + 1;
}

static bool set_cpus(char *list)
{
    cpu_set_t cpus = {0};

    for (char *cpu = strtok(list, ","); cpu; cpu = strtok(NULL, ","))
        CPU_SET(strtoul(cpu, NULL, 10), &cpus);
    return sched_setaffinity(0, sizeof cpus, &cpus) == 0;
}

static void set_variable(char *word)
{
    char *value = strchr(word, '='), *with_pid;

    if (!value)
        unsetenv(word);
    else if (strcmp(value, "=$$") != 0)
        putenv(word);
    else if (asprintf(&with_pid, "%.*s=%d", (int)(value - word), word, getpid()) > 0)
        putenv(with_pid);
}

static _Noreturn void become(char *file, const char *end)
{
    static char *argv[MAX_ARGUMENTS + 1];
    char *cpus = after(file), *word = after(cpus);
    size_t count = 0;

    for (; *word; word = after(word))
        set_variable(word);
    for (word = after(word); word < end && count < MAX_ARGUMENTS; word = after(word))
        argv[count++] = word;
    alarm(SECONDS);
    if (!*cpus || set_cpus(cpus))
        execvp(file, argv);
    perror(file);
    _exit(FAILURE);
}

int main(int argc, char **argv)
{
    static char request[MAX_SIZE];
    const bool serves = argc > 0 && strcmp(basename(argv[0]), "stand_in") == 0;

    for (char digits[9] = ""; read_exactly(digits, 8);) {
        size_t size = strtoul(digits, NULL, 10);
        pid_t child;
        int status;

        if (size > sizeof request || !read_exactly(request, size) || (child = fork()) < 0)
            return FAILURE;
        if (child == 0)
            become(request, request + size);
        waitpid(child, &status, 0);
        status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
        if (!serves)
            return status;
        dprintf(STDOUT_FILENO, "%c%3d", '\0', status);
    }
    return 0;
}
