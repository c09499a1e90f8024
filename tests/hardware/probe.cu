/* probe             prints, as JSON, where this rank and its kernels really run
 * probe first       prints the monotonic clock's seconds when its first kernel has ended
 * probe mps         says whether it runs under MPS
 * probe speed FILE  measures all ranks together; they meet in FILE, which must be new
 *
 * It compiles as CUDA and as HIP. */
#include "gpu.h"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <fcntl.h>
#include <sched.h>
#include <string.h>
#include <string>
#include <sys/mman.h>
#include <unistd.h>
#include <vector>

struct job {
    unsigned blocks, steps;
};

enum { THREADS = 256 };
static const job SMALL = {8, 20000};      /* fills a few units, for some 50 us */
static const job WIDE = {16384, 20000};   /* fills any GPU, in many waves */
static const job GREEDY = {4096, 400000}; /* fills it with blocks that run for milliseconds */
static const double PHASE_SECONDS = 0.7;

static unsigned char *seen; /* on the GPU: a flag for each unit */

__global__ void work(unsigned steps, unsigned char *units)
{
    float x = 0.5f;

    for (unsigned i = 0; i < steps; i++)
        x = x * x + 0.1f;
    units[gpu_unit()] = x > 0;
}

static double now()
{
    return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch())
        .count();
}

static void run(job kernel)
{
    work<<<kernel.blocks, THREADS>>>(kernel.steps, seen);
    MUST(GPU(GetLastError)());
    MUST(GPU(DeviceSynchronize)());
}

static int number_in(const char *variable, int otherwise)
{
    return getenv(variable) ? atoi(getenv(variable)) : otherwise;
}

template <typename Test> static std::string members(unsigned limit, Test is_member)
{
    std::string list;

    for (unsigned i = 0; i < limit; i++)
        if (is_member(i))
            list += (list.empty() ? "" : ",") + std::to_string(i);
    return list;
}

static void report_place(int rank, int device)
{
    static unsigned char units[GPU_UNITS];
    gpu_properties gpu;
    cpu_set_t cpus;
    char pci[32];

    run(WIDE);
    MUST(GPU(Memcpy)(units, seen, sizeof units, GPU(MemcpyDeviceToHost)));
    MUST(GPU(GetDeviceProperties)(&gpu, device));
    MUST(GPU(DeviceGetPCIBusId)(pci, sizeof pci, device));
    sched_getaffinity(0, sizeof cpus, &cpus);
    printf("{\"rank\": %d, \"pci\": \"%s\", \"reported_cus\": %d, \"cus_per_unit\": %u, "
           "\"cpus\": [%s], \"units\": [%s]}\n",
           rank, pci, gpu.multiProcessorCount, gpu_cus_per_unit(gpu),
           members(CPU_SETSIZE, [&](unsigned i) { return CPU_ISSET(i, &cpus); }).c_str(),
           members(GPU_UNITS, [&](unsigned i) { return units[i]; }).c_str());
}

/* The ranks of one measurement, through a file that they all map. */
class team
{
    struct board {
        std::atomic<unsigned> arrivals, kernels;
    } * shared;
    unsigned meetings = 0;

    void meet()
    {
        shared->arrivals++;
        for (meetings++; shared->arrivals < meetings * ranks;)
            usleep(100);
    }

    /* Runs kernels for one phase, and gives the microseconds of each that ended within it. */
    std::vector<double> phase(const job *kernel, unsigned pause_us)
    {
        std::vector<double> times;

        meet();
        for (double end = now() + PHASE_SECONDS, start; kernel && (start = now()) < end;) {
            run(*kernel);
            if (now() < end || times.empty())
                times.push_back((now() - start) * 1e6);
            if (pause_us > 0)
                usleep(pause_us);
        }
        return times;
    }

  public:
    const unsigned rank, ranks;

    team(const char *path, unsigned own_rank, unsigned count) : rank(own_rank), ranks(count)
    {
        int fd = open(path, O_RDWR | O_CREAT, 0600);

        shared = (board *)mmap(NULL, sizeof *shared, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
        if (shared == MAP_FAILED || ftruncate(fd, sizeof *shared) != 0) {
            perror(path);
            exit(1);
        }
    }

    /* Kernels a second of the first `busy` ranks together. */
    void throughput(const char *name, job kernel, unsigned busy, unsigned pause_us = 0)
    {
        shared->kernels += phase(rank < busy ? &kernel : NULL, pause_us).size();
        meet();
        if (rank == 0)
            printf("%s %.0f\n", name, shared->kernels.exchange(0) / PHASE_SECONDS);
    }

    /* Rank 0 runs a small kernel now and then, while the next `greedy` ranks fill the GPU. */
    void latency(const char *name, unsigned greedy)
    {
        if (rank > 0) {
            phase(rank <= greedy ? &GREEDY : NULL, 0);
            return;
        }
        std::vector<double> times = phase(&SMALL, 500);

        std::sort(times.begin(), times.end());
        printf("%s_median %.0f\n%s_p95 %.0f\n", name, times[times.size() / 2], name,
               times[times.size() * 95 / 100]);
    }

    ~team()
    {
        meet();
    }
};

static void report_speed(team &&all)
{
    run(WIDE);
    all.throughput("small", SMALL, all.ranks);
    all.throughput("wide", WIDE, all.ranks);
    all.throughput("bursts", WIDE, all.ranks, 9000);
    all.throughput("lone", WIDE, 1);
    all.latency("idle", 0);
    all.latency("greedy", 1);
    all.latency("crowd", all.ranks - 1);
}

static void report_first_kernel()
{
    run(SMALL);
    printf("%.4f\n", now());
}

#ifndef __HIP__
static void report_mps(int device)
{
    const cudaDeviceAttr mps_enabled = (cudaDeviceAttr)133; /* older toolkits lack its name */
    int enabled;

    run(SMALL);
    MUST(cudaDeviceGetAttribute(&enabled, mps_enabled, device));
    puts(enabled ? "under MPS" : "not under MPS");
}
#endif

int main(int argc, char **argv)
{
    int rank = number_in("OMPI_COMM_WORLD_LOCAL_RANK", number_in("LOCAL_RANK", 0));
    int count, device;

    /* Under torchrun programs pick their device themselves; others take the first. */
    MUST(GPU(GetDeviceCount)(&count));
    device = number_in("LOCAL_RANK", 0) % count;
    MUST(GPU(SetDevice)(device));
    MUST(GPU(Malloc)(&seen, GPU_UNITS));
    MUST(GPU(Memset)(seen, 0, GPU_UNITS));
    if (argc == 3 && strcmp(argv[1], "speed") == 0)
        report_speed(team(argv[2], rank, number_in("OMPI_COMM_WORLD_LOCAL_SIZE", 1)));
    else if (argc == 2 && strcmp(argv[1], "first") == 0)
        report_first_kernel();
#ifndef __HIP__
    else if (argc == 2 && strcmp(argv[1], "mps") == 0)
        report_mps(device);
#endif
    else
        report_place(rank, device);
    return 0;
}
