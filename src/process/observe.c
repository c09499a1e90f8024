#include "process/observe_parts.h"

#include "base/kernel.h"

#include <time.h>

void observation_free(struct observation *observation)
{
    evidence_free(&observation->evidence);
}

const char *observation_explain(const struct observation *observation, enum gap gap)
{
    static const char *const texts[GAP_KINDS] = {
        [GAP_STARTING] = "it has no work on a GPU, but may still be starting: look again later",
        [GAP_BRIEF] = "it ended too soon after the last look to tell whether it used a GPU",
        [GAP_NAMESPACE] = "its GPU is unknown, since the driver counts processes in another PID "
                          "namespace: look from outside the container",
        [GAP_HIDDEN_GPUS] = "its GPU is unknown, since gpurun is denied some of the node's: look "
                            "from a step that has all of the job's GPUs",
        [GAP_PRIVATE] = "its rank, its list of GPUs and its pages are unknown, since it is another "
                        "user's process or a protected one",
        [GAP_WAITING] = "this kernel does not tell how long its threads wait for a CPU",
        [GAP_SERVER] = "it runs under MPS, where the driver does not tell the load of each client",
        [GAP_OTHER_WAITING] = "its threads waited for CPUs that other processes use; gpurun "
                              "--audit tells whether those are ranks",
    };

    return gap == GAP_DRIVER ? observation->driver_fault.text : texts[gap];
}

double observe_now(void)
{
    return kernel_seconds(CLOCK_BOOTTIME);
}

void observe_sleep(double seconds)
{
    const time_t whole = (time_t)seconds;

    if (seconds > 0)
        nanosleep(&(struct timespec){whole, (long)((seconds - (double)whole) * 1e9)}, NULL);
}
