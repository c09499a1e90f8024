/* What a site says of its nodes: which CPUs to leave to the system, and how many GPUs there are. */
#include "job/steps.h"

static struct idset reserved_cpus(const struct topology *topology, unsigned per_group)
{
    struct idset cpus = {0};

    for (unsigned at = 0, nth = 0; at < topology->count.cores; at++) {
        const struct core *core = &topology->cores[at];

        nth = at > 0 && core->l3 == core[-1].l3 ? nth + 1 : 0;
        for (unsigned thread = 0; nth < per_group && thread < core->threads; thread++)
            idset_add(&cpus, topology->os_cpus[core->first_thread + thread]);
    }
    return cpus;
}

void site_leave_out_cpus(struct job *job, struct idset *cpus)
{
    const struct settings *settings = job->facts->settings;
    struct idset left = *cpus;
    char list[128];

    if (settings->reserved_cores == 0 && idset_next(&settings->excluded_cpus, 0) == IDSET_LIMIT)
        return;
    struct idset out = reserved_cpus(&job->facts->machine->topology, settings->reserved_cores);

    idset_unite(&out, &settings->excluded_cpus);
    idset_subtract(&left, &out);
    /* These are a site's defaults, which must not stop a job that was given just such CPUs. */
    if (idset_count(&left) > 0)
        *cpus = left;
    else
        note_warning(&job->notes, "%s is passed over: it would leave none of CPUs %s",
                     idset_includes(&settings->excluded_cpus, cpus) ? "--cpus ^LIST"
                                                                    : "--reserve-cores",
                     idset_format(cpus, list, sizeof list));
}

void site_review_gpus(struct job *job)
{
    const struct machine *machine = job->facts->machine;
    const unsigned expected = job->facts->settings->expected_gpus;
    const unsigned count = machine->gpu_count + machine_count_hidden(machine);

    if (expected > 0 && count != expected)
        note_warning(&job->notes, "this node has %u GPU%s, but --expect-gpus says %u", count,
                     plural(count), expected);
}
