/* usage: exec-timer OUTPUT ROUNDS -- [PREFIX...] [-- [PREFIX...]]...
 *
 * Times prefixes, such as `gpurun` or `taskset 1`, in the very process that a launcher started:
 * it reads the clocks and execs `PREFIX exec-timer`, which reads them again, undoes what the prefix
 * changed, and goes on to the next. A child would not do, since gpurun looks at its PID and parent.
 *
 * Appends a line to OUTPUT for each run: the prefix's index, then its wall time and its CPU time in
 * nanoseconds. Ranks that are given the same OUTPUT run one after the other.
 */
#include "shuffle.h"

#include <err.h>
#include <fcntl.h>
#include <limits.h>
#include <numaif.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

enum { MAX_PREFIXES = 16, MAX_ROUNDS = 5000, MAX_WORDS = 4096, WARM_UP_ROUNDS = 3 };
enum { STATE_FD = 200, OUTPUT_FD };

struct words {
    char text[1 << 18];
    size_t count;
};

struct times {
    long wall, cpu;
};

/* Lives in a memory file, which outlasts each exec. */
struct state {
    char self[PATH_MAX];
    struct words prefixes[MAX_PREFIXES], environment;
    cpu_set_t cpus;
    int count, order[MAX_PREFIXES];
    long rounds, runs;
    struct times started, taken[WARM_UP_ROUNDS + MAX_ROUNDS][MAX_PREFIXES];
};

static long nanoseconds(clockid_t clock)
{
    struct timespec time;

    clock_gettime(clock, &time);
    return time.tv_sec * 1000000000 + time.tv_nsec;
}

static struct times now(void)
{
    return (struct times){nanoseconds(CLOCK_MONOTONIC), nanoseconds(CLOCK_PROCESS_CPUTIME_ID)};
}

/* Takes the list up to its end or a "--", and returns what is left of it. */
static char **words_pack(struct words *words, char **list)
{
    for (size_t used = 0; *list && strcmp(*list, "--") != 0; list++) {
        size_t size = strlen(*list) + 1;

        if (used + size > sizeof words->text || ++words->count > MAX_WORDS - 2)
            errx(2, "a prefix or the environment is too long");
        memcpy(words->text + used, *list, size);
        used += size;
    }
    return list;
}

static void words_unpack(struct words *words, char **list)
{
    char *word = words->text;

    for (size_t i = 0; i < words->count; i++, word += strlen(word) + 1)
        list[i] = word;
}

static struct state *state_map(void)
{
    struct state *state =
        mmap(NULL, sizeof *state, PROT_READ | PROT_WRITE, MAP_SHARED, STATE_FD, 0);

    if (state == MAP_FAILED)
        errx(2, "give OUTPUT, ROUNDS, and each prefix after a --");
    return state;
}

static struct state *state_create(char **argv)
{
    int output = open(argv[1], O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0644);

    if (output < 0 || dup2(output, OUTPUT_FD) < 0 || flock(OUTPUT_FD, LOCK_EX) < 0)
        err(1, "%s", argv[1]);
    if (dup2(memfd_create("state", MFD_CLOEXEC), STATE_FD) < 0 ||
        ftruncate(STATE_FD, sizeof(struct state)) < 0)
        err(1, "cannot make a memory file");
    struct state *state = state_map();
    if (!realpath("/proc/self/exe", state->self) ||
        sched_getaffinity(0, sizeof state->cpus, &state->cpus) < 0)
        err(1, "cannot look at this process");
    words_pack(&state->environment, environ);
    state->rounds = strtol(argv[2], NULL, 10);
    for (argv += 3; *argv && state->count < MAX_PREFIXES; state->count++) {
        state->order[state->count] = state->count;
        argv = words_pack(&state->prefixes[state->count], argv + 1);
    }
    if (*argv || state->rounds < 1 || state->rounds > MAX_ROUNDS)
        errx(2, "give from 1 to %d rounds, and at most %d prefixes", MAX_ROUNDS, MAX_PREFIXES);
    return state;
}

static void run_next(struct state *state)
{
    static char *argv[MAX_WORDS], *environment[MAX_WORDS];

    if (state->runs % state->count == 0) {
        srand48(state->runs);
        shuffle(state->order, state->count);
    }
    struct words *prefix = &state->prefixes[state->order[state->runs % state->count]];
    words_unpack(prefix, argv);
    argv[prefix->count] = state->self;
    words_unpack(&state->environment, environment);
    if (sched_setaffinity(0, sizeof state->cpus, &state->cpus) < 0 ||
        syscall(SYS_set_mempolicy, MPOL_DEFAULT, NULL, 0) < 0)
        err(1, "cannot undo the binding");
    /* On a busy CPU, a run that starts with a fresh time slice is less often cut in two. */
    sched_yield();
    state->started = now();
    execve(argv[0], argv, environment);
    err(127, "%s", argv[0]);
}

int main(int argc, char **argv)
{
    struct times ended = now();
    struct state *state = argc > 3 ? state_create(argv) : state_map();

    if (argc <= 3) {
        state->taken[state->runs / state->count][state->order[state->runs % state->count]] =
            (struct times){ended.wall - state->started.wall, ended.cpu - state->started.cpu};
        state->runs++;
    }
    if (state->runs < (WARM_UP_ROUNDS + state->rounds) * state->count)
        run_next(state);
    for (long round = WARM_UP_ROUNDS; round < WARM_UP_ROUNDS + state->rounds; round++)
        for (int i = 0; i < state->count; i++)
            dprintf(OUTPUT_FD, "%d %ld %ld\n", i, state->taken[round][i].wall,
                    state->taken[round][i].cpu);
    return 0;
}
