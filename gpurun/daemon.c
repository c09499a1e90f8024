#include "command.h"

#include "job/daemon.h"
#include "vendor/daemon.h"
#include "vendor/vendor.h"

/* Not by their places in the machine, which differ between device cgroups. */
static uint64_t hash_gpus(const struct machine *machine, const struct gpu_list *gpus)
{
    uint64_t sum = 0;

    for (unsigned i = 0; i < gpus->count; i++) {
        const struct gpu *gpu = &machine->gpus[gpus->at[i]];
        const unsigned numbers[] = {gpu->minor, gpu->partition};

        sum += hash_bytes(HASH_START, numbers, sizeof numbers);
    }
    return sum;
}

bool daemon_join(const struct job *job, unsigned need, const struct placement *placement,
                 struct error *err)
{
    const struct facts *facts = job->facts;
    const bool speaks = facts->settings->verbosity > VERBOSITY_QUIET;
    const struct vendor_daemon *daemon = vendors[job->pool.vendor]->daemon;
    struct error cause;
    char origin[ORIGIN_SIZE];
    bool is_first;

    if (speaks && facts->launch.rank == job->speaker && job_lacks_daemon(job))
        report("ranks that share a GPU are time-sliced; --mps lets them run at the same time, and "
               "--no-mps drops this line %s",
               report_origin(NULL, origin));
    if (job_daemon_use(job, need) != DAEMON_OWN)
        return true;
    const struct daemon_request request = {job_daemon_scope(job),
                                           hash_gpus(facts->machine, &placement->gpus),
                                           facts->launch.ranks, &job->problem.cores.cpus};

    if (daemon->join(&request, &is_first, &cause))
        return true;
    if (facts->settings->strict)
        return fail(err, "%s did not start: %s (--strict)", daemon->name, cause.text);
    if (speaks && is_first)
        report("warning: %s did not start, so ranks that share a GPU are time-sliced: %s %s",
               daemon->name, cause.text, report_origin(NULL, origin));
    return true;
}
