/* usage: bench-library RANKS [FILE]
 *
 * Prints the median microseconds that libgpurun takes to load the machine, to plan, and to spell
 * out every rank's placement. */
#include <err.h>
#include <gpurun.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { LOAD, PLAN, PLACEMENTS, STEPS, ROUNDS = 21 };

/* Since the last call. */
static long lap(void)
{
    static long last;
    struct timespec time;
    long before = last;

    clock_gettime(CLOCK_MONOTONIC, &time);
    last = time.tv_sec * 1000000 + time.tv_nsec / 1000;
    return last - before;
}

static int compare(const void *a, const void *b)
{
    return (*(const long *)a > *(const long *)b) - (*(const long *)a < *(const long *)b);
}

int main(int argc, char **argv)
{
    int ranks = argc > 1 ? (int)strtol(argv[1], NULL, 10) : 1;
    long microseconds[STEPS][ROUNDS];
    gpurun_error error;

    for (int round = 0; round < ROUNDS; round++) {
        lap();
        gpurun_machine *machine = gpurun_machine_load(argc > 2 ? argv[2] : NULL, &error);
        microseconds[LOAD][round] = lap();
        gpurun_plan *plan = machine ? gpurun_plan_make(machine, 0, ranks, 0, &error) : NULL;
        microseconds[PLAN][round] = lap();
        if (!plan)
            errx(1, "%s", error.text);
        for (int rank = 0; rank < ranks; rank++)
            gpurun_placement_free(gpurun_placement_get(plan, rank, &error));
        microseconds[PLACEMENTS][round] = lap();
        gpurun_plan_free(plan);
        gpurun_machine_free(machine);
    }
    for (int step = 0; step < STEPS; step++) {
        qsort(microseconds[step], ROUNDS, sizeof(long), compare);
        printf("%ld%c", microseconds[step][ROUNDS / 2], step + 1 < STEPS ? ' ' : '\n');
    }
    return 0;
}
