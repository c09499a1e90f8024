/* usage: worker [SETTING=VALUE...]
 * A rank that behaves as it is told, then adds a line to the file `ready` in its directory. It runs
 * until `stop` exists there.
 *
 *   busy=N      threads that spin (1); with 0 it sleeps
 *   idle=N      threads that roam the whole node and wake ten times a second, as a runtime's do
 *   asleep=N    threads that never wake
 *   pin=CPU     moves all busy threads there
 *   mib=N       touches that much host memory
 *   pinned=1    maps it shared, as CUDA does a pinned buffer
 *   hsa=DEVICE  starts the HSA runtime and makes queues on that device, unless it is "none"
 *   queues=N    how many (1)
 *   vram=N      and allocates that many MiB there
 *   cuda=DEVICE starts the CUDA driver and makes a context on that device, unless it is "none"
 *   name=TEXT   its name in /proc
 *   seconds=N   ends by itself that long after it is ready
 */
#include <dlfcn.h>
#include <fcntl.h>
#include <pthread.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <time.h>
#include <unistd.h>

static char **settings;
static pthread_barrier_t started;

static const char *setting(const char *name)
{
    for (char **word = settings; *word; word++)
        if (strncmp(*word, name, strlen(name)) == 0 && (*word)[strlen(name)] == '=')
            return *word + strlen(name) + 1;
    return NULL;
}

static long number(const char *name, long otherwise)
{
    return setting(name) ? strtol(setting(name), NULL, 10) : otherwise;
}

static void need(int ok, const char *what)
{
    if (!ok) {
        fprintf(stderr, "worker: %s failed\n", what);
        _exit(1);
    }
}

#if __has_include(<hsa/hsa.h>)
#include <hsa/hsa.h>
#include <hsa/hsa_ext_amd.h>

#define CALL(function, ...) ((__typeof__(&(function)))dlsym(RTLD_DEFAULT, #function))(__VA_ARGS__)

static hsa_status_t allocate(hsa_amd_memory_pool_t pool, void *memory)
{
    return CALL(hsa_amd_memory_pool_allocate, pool, (size_t)number("vram", 0) << 20, 0, memory)
               ? HSA_STATUS_SUCCESS
               : HSA_STATUS_INFO_BREAK;
}

static hsa_status_t use_agent(hsa_agent_t agent, void *to_skip)
{
    hsa_device_type_t type;
    hsa_queue_t *queue;
    void *memory;

    CALL(hsa_agent_get_info, agent, HSA_AGENT_INFO_DEVICE, &type);
    if (type != HSA_DEVICE_TYPE_GPU || (*(long *)to_skip)-- > 0)
        return HSA_STATUS_SUCCESS;
    for (long left = number("queues", 1); left > 0; left--)
        need(!CALL(hsa_queue_create, agent, 64, HSA_QUEUE_TYPE_MULTI, NULL, NULL, 0, 0, &queue),
             "hsa_queue_create");
    need(!setting("vram") || CALL(hsa_amd_agent_iterate_memory_pools, agent, allocate, &memory) ==
                                 HSA_STATUS_INFO_BREAK,
         "allocating VRAM");
    return HSA_STATUS_INFO_BREAK;
}

static void use_hsa(void)
{
    long to_skip = number("hsa", 0);

    need(dlopen("libhsa-runtime64.so.1", RTLD_LAZY | RTLD_GLOBAL) && !CALL(hsa_init), "hsa_init");
    need(strcmp(setting("hsa"), "none") == 0 ||
             CALL(hsa_iterate_agents, use_agent, &to_skip) == HSA_STATUS_INFO_BREAK,
         "finding the device");
}
#else
static void use_hsa(void)
{
    need(0, "building with HSA's headers");
}
#endif

static void use_cuda(void)
{
    void *driver = dlopen("libcuda.so.1", RTLD_LAZY), *context;
    int (*init)(unsigned), (*retain)(void **, int);

    need(driver && (*(void **)&init = dlsym(driver, "cuInit")) && init(0) == 0, "cuInit");
    need(strcmp(setting("cuda"), "none") == 0 ||
             ((*(void **)&retain = dlsym(driver, "cuDevicePrimaryCtxRetain")) &&
              retain(&context, (int)number("cuda", 0)) == 0),
         "making a context");
}

static void *spin(void *unused)
{
    cpu_set_t cpus = {0};

    CPU_SET((size_t)number("pin", 0), &cpus);
    need(!setting("pin") || !sched_setaffinity(0, sizeof cpus, &cpus), "pinning");
    pthread_barrier_wait(&started);
    for (volatile unsigned turns = 0;; turns++)
        continue;
    return unused;
}

static void *roam(void *unused)
{
    cpu_set_t cpus;

    memset(&cpus, 0xff, sizeof cpus);
    sched_setaffinity(0, sizeof cpus, &cpus);
    for (;;)
        usleep(100000);
    return unused;
}

static void *stay_asleep(void *unused)
{
    for (;;)
        pause();
    return unused;
}

static void start_threads(long count, void *(*body)(void *))
{
    pthread_attr_t small;
    pthread_t thread;

    pthread_attr_init(&small);
    pthread_attr_setstacksize(&small, 1 << 16);
    while (count-- > 0)
        need(!pthread_create(&thread, &small, body, NULL), "pthread_create");
}

int main(int argc, char **argv)
{
    settings = argv + (argc > 0);
    const size_t size = (size_t)number("mib", 0) << 20;

    if (setting("name"))
        prctl(PR_SET_NAME, setting("name"));
    if (size > 0)
        need(mmap(NULL, size, PROT_READ | PROT_WRITE,
                  (setting("pinned") ? MAP_SHARED : MAP_PRIVATE) | MAP_ANONYMOUS | MAP_POPULATE, -1,
                  0) != MAP_FAILED,
             "mmap");
    if (setting("hsa"))
        use_hsa();
    if (setting("cuda"))
        use_cuda();
    pthread_barrier_init(&started, NULL, (unsigned)number("busy", 1) + 1);
    start_threads(number("idle", 0), roam);
    start_threads(number("asleep", 0), stay_asleep);
    start_threads(number("busy", 1), spin);
    pthread_barrier_wait(&started);
    need(dprintf(open("ready", O_WRONLY | O_CREAT | O_APPEND, 0666), "%d\n", getpid()) > 0,
         "ready");
    for (long left = 5 * number("seconds", 300); left > 0 && access("stop", F_OK) != 0; left--)
        usleep(200000);
    _exit(0);
}
