/* GPUs that are not used, or used by too many. */
#include "judge/rules.h"

#include <string.h>

static struct idset ranks_on(const struct evidence *evidence, unsigned gpu)
{
    struct idset ranks = {0};

    for (unsigned at = 0; at < evidence->rank_count; at++)
        if (idset_has(&evidence->ranks[at].gpus, gpu))
            idset_add(&ranks, at);
    return ranks;
}

static bool gpus_are_equal(const struct gpu *a, const struct gpu *b)
{
    return a->vendor == b->vendor && a->device_id == b->device_id && a->cus == b->cus &&
           strcmp(a->target, b->target) == 0;
}

static bool has_left_its_gpus(const struct rank_evidence *rank)
{
    return idset_count(&rank->given_gpus) > 0 && !idset_overlaps(&rank->gpus, &rank->given_gpus);
}

void rule_other_gpu(const struct evidence *evidence, struct findings *findings)
{
    for (unsigned at = 0; at < evidence->rank_count; at++) {
        const struct rank_evidence *rank = &evidence->ranks[at];

        if (rank->gpus_are_planned && rank->had_time && idset_count(&rank->gpus) > 0 &&
            has_left_its_gpus(rank))
            findings_add(findings, FINDING_MISMATCH, IDSET_OF(at),
                         "let nothing after gpurun change the list of GPUs, and run: gpurun "
                         "--visible own PROGRAM",
                         "it runs on %s, but gpurun gave it %s",
                         NAMED_GPUS(evidence->machine, &rank->gpus),
                         NAMED_GPUS(evidence->machine, &rank->given_gpus));
    }
}

void rule_gpu_unused(const struct evidence *evidence, struct findings *findings)
{
    for (unsigned at = 0; at < evidence->rank_count; at++) {
        const struct rank_evidence *rank = &evidence->ranks[at];

        if (rank->had_time && idset_count(&rank->gpus) == 0 && has_left_its_gpus(rank))
            findings_add(findings, FINDING_GPU_UNUSED, IDSET_OF(at),
                         "build the program for this GPU (OMP_TARGET_OFFLOAD=MANDATORY stops a "
                         "fallback), or name the ranks that need one: gpurun --gpu-ranks LIST "
                         "PROGRAM",
                         "it was given %s, but ran on the host alone",
                         NAMED_GPUS(evidence->machine, &rank->given_gpus));
    }
}

/* A GPU that was given to a rank which has none yet may be about to start. */
static struct idset find_idle(const struct evidence *evidence, const struct gpu *model)
{
    struct idset taken = {0}, idle = {0};

    for (unsigned at = 0; at < evidence->rank_count; at++) {
        const struct rank_evidence *rank = &evidence->ranks[at];

        idset_unite(&taken, idset_count(&rank->gpus) > 0 ? &rank->gpus : &rank->given_gpus);
    }
    IDSET_FOREACH (gpu, &evidence->job_gpus)
        if (!idset_has(&taken, gpu) && evidence->gpus[gpu].processes == 0 &&
            gpus_are_equal(&evidence->machine->gpus[gpu], model))
            idset_add(&idle, gpu);
    return idle;
}

void rule_idle_gpu(const struct evidence *evidence, struct findings *findings)
{
    const struct machine *machine = evidence->machine;
    struct idset shared = {0}, idle = {0}, ranks = {0};

    for (unsigned gpu = 0; gpu < machine->gpu_count; gpu++) {
        const struct idset sharers = ranks_on(evidence, gpu);

        if (idset_count(&sharers) < 2)
            continue;
        const struct idset free_gpus = find_idle(evidence, &machine->gpus[gpu]);

        if (idset_count(&free_gpus) == 0)
            continue;
        idset_add(&shared, gpu);
        idset_unite(&idle, &free_gpus);
        idset_unite(&ranks, &sharers);
    }
    if (idset_count(&shared) > 0)
        findings_add(findings, FINDING_IDLE_GPU, &ranks,
                     evidence->is_mapped
                         ? "name the idle GPUs in --gpu-map too, or do not ask for them"
                         : "let no wrapper choose the GPU, and run: gpurun PROGRAM (for unrelated "
                           "processes: gpurun --lease PROGRAM)",
                     "they share %s, while nothing runs on %s", NAMED_GPUS(machine, &shared),
                     NAMED_GPUS(machine, &idle));
}

static bool all_have_their_gpus(const struct evidence *evidence)
{
    for (unsigned at = 0; at < evidence->rank_count; at++)
        if (idset_count(&evidence->ranks[at].gpus) == 0 && has_left_its_gpus(&evidence->ranks[at]))
            return false;
    return true;
}

/* Compares the GPUs in use that are like the one at `first`, and adds them to *compared. */
static void compare_loads(const struct evidence *evidence, const unsigned *loads, unsigned first,
                          struct idset *compared, struct findings *findings)
{
    const struct machine *machine = evidence->machine;
    struct idset alike = {0}, fullest = {0}, emptiest = {0}, ranks = {0};
    unsigned most = 0, least = UINT_MAX;
    char cure[sizeof findings->items->cure];

    for (unsigned gpu = first; gpu < machine->gpu_count; gpu++)
        if (loads[gpu] > 0 && gpus_are_equal(&machine->gpus[gpu], &machine->gpus[first])) {
            idset_add(&alike, gpu);
            most = MAX(most, loads[gpu]);
            least = MIN(least, loads[gpu]);
        }
    idset_unite(compared, &alike);
    if (most == least)
        return;
    IDSET_FOREACH (gpu, &alike) {
        const struct idset sharers = ranks_on(evidence, gpu);

        if (loads[gpu] == least)
            idset_add(&emptiest, gpu);
        if (loads[gpu] == most) {
            idset_add(&fullest, gpu);
            idset_unite(&ranks, &sharers);
        }
    }
    findings_add(findings, FINDING_UNEVEN_GPUS, &ranks,
                 text_format(cure, sizeof cure,
                             "start a multiple of %u ranks with a GPU on each node, and run: "
                             "gpurun PROGRAM",
                             idset_count(&alike)),
                 "%u ranks to a GPU on %s, but %u on %s", most, NAMED_GPUS(machine, &fullest),
                 least, NAMED_GPUS(machine, &emptiest));
}

void rule_uneven_gpus(const struct evidence *evidence, struct findings *findings)
{
    unsigned loads[MAX_GPUS] = {0};
    struct idset compared = {0};

    if (!evidence->is_whole_job || evidence->is_mapped || !all_have_their_gpus(evidence))
        return;
    for (unsigned at = 0; at < evidence->rank_count; at++)
        IDSET_FOREACH (gpu, &evidence->ranks[at].gpus)
            loads[gpu]++;
    for (unsigned gpu = 0; gpu < evidence->machine->gpu_count; gpu++)
        if (loads[gpu] > 0 && !idset_has(&compared, gpu))
            compare_loads(evidence, loads, gpu, &compared, findings);
}

void rule_expected_gpus(const struct evidence *evidence, struct findings *findings)
{
    const unsigned count = evidence->machine->gpu_count + machine_count_hidden(evidence->machine);
    struct idset ranks = {0};

    idset_add_range(&ranks, 0, evidence->rank_count);
    if (evidence->expected_gpus > 0 && count != evidence->expected_gpus)
        findings_add(findings, FINDING_UNEVEN_GPUS, &ranks,
                     "leave this node out, and show its administrator: gpurun --topo",
                     "the node has %u GPU%s, not %u", count, plural(count),
                     evidence->expected_gpus);
}

void rule_time_sliced(const struct evidence *evidence, struct findings *findings)
{
    for (unsigned gpu = 0; gpu < evidence->machine->gpu_count; gpu++) {
        const struct gpu_evidence *load = &evidence->gpus[gpu];
        const struct idset ranks = ranks_on(evidence, gpu);
        const unsigned index = evidence->machine->gpus[gpu].index;

        if (idset_count(&ranks) == 0)
            continue;
        if (load->max_processes > 0 && load->processes > load->max_processes)
            findings_add(findings, FINDING_TIME_SLICED, &ranks,
                         load->sharing_cure ? load->sharing_cure : "run fewer ranks on each GPU",
                         "%u processes take turns on GPU %u, which runs %u at a time",
                         load->processes, index, load->max_processes);
        else if (load->max_queues > 0 && load->queues > load->max_queues)
            findings_add(findings, FINDING_TIME_SLICED, &ranks,
                         "run fewer ranks on each GPU, or let each make fewer queues "
                         "(GPU_MAX_HW_QUEUES=1)",
                         "%u queues take turns on GPU %u, which runs %u at a time", load->queues,
                         index, load->max_queues);
    }
}
