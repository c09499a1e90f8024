/* usage: probe [MEBIBYTES]
 * Touches that much memory and prints, as one line of JSON, what the kernel made of it. */
#define _GNU_SOURCE
#include <numaif.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

enum { MAX_NODES = 8, PAGE = 4096 };

static void print_variable(const char *name)
{
    printf(getenv(name) ? ",\"%s\":\"%s\"" : ",\"%s\":null", name, getenv(name));
}

int main(int argc, char **argv)
{
    const size_t size = (argc > 1 ? strtoul(argv[1], NULL, 10) : 1) << 20;
    char *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    unsigned pages[MAX_NODES] = {0};
    cpu_set_t cpus;

    if (memory == MAP_FAILED || sched_getaffinity(0, sizeof cpus, &cpus))
        return 1;
    for (size_t at = 0; at < size; at += PAGE) {
        int node;

        memory[at] = 1;
        if (get_mempolicy(&node, NULL, 0, memory + at, MPOL_F_NODE | MPOL_F_ADDR) ||
            node >= MAX_NODES)
            return 1;
        pages[node]++;
    }

    setvbuf(stdout, NULL, _IOFBF, BUFSIZ);
    printf("{\"cpus\":[");
    for (int cpu = 0, count = 0; cpu < CPU_SETSIZE; cpu++)
        if (CPU_ISSET(cpu, &cpus))
            printf(count++ ? ",%d" : "%d", cpu);
    printf("],\"pages\":[");
    for (int node = 0; node < MAX_NODES; node++)
        printf(node ? ",%u" : "%u", pages[node]);
    printf("],\"devices\":[");
    for (int gpu = 0, count = 0; gpu < 8; gpu++) {
        char path[32];

        snprintf(path, sizeof path, "/dev/dri/renderD%d", 128 + gpu);
        if (!access(path, R_OK | W_OK))
            printf(count++ ? ",%d" : "%d", gpu);
    }
    printf("]");
    print_variable("ROCR_VISIBLE_DEVICES");
    print_variable("HSA_CU_MASK");
    print_variable("SLURM_PROCID");
    printf("}\n");
    return 0;
}
