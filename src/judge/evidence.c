#include "judge/evidence.h"

#include "base/array.h"

struct rank_evidence *evidence_add_rank(struct evidence *evidence, struct error *err)
{
    if (evidence->rank_count == MAX_JUDGED_RANKS) {
        error_set(err, "cannot judge more than %d ranks on a node", MAX_JUDGED_RANKS);
        return NULL;
    }
    struct rank_evidence *rank = ARRAY_APPEND(evidence->ranks, evidence->rank_count, err);

    if (rank)
        rank->rank = NO_RANK;
    return rank;
}

bool evidence_add_threads(struct rank_evidence *rank, const struct thread_evidence *threads,
                          struct error *err)
{
    struct thread_evidence *added = ARRAY_APPEND(rank->threads, rank->thread_count, err);

    if (added)
        *added = *threads;
    return added;
}

void evidence_free(struct evidence *evidence)
{
    for (unsigned i = 0; i < evidence->rank_count; i++) {
        free(evidence->ranks[i].threads);
        free(evidence->ranks[i].numa_bytes);
    }
    free(evidence->ranks);
}

struct idset evidence_cpus(const struct rank_evidence *rank)
{
    struct idset cpus = {0};

    for (unsigned i = 0; i < rank->thread_count; i++)
        idset_unite(&cpus, &rank->threads[i].cpus);
    return cpus;
}

unsigned evidence_busy_threads(const struct rank_evidence *rank)
{
    unsigned count = 0;

    for (unsigned i = 0; !rank->sleeps && i < rank->thread_count; i++)
        count += rank->threads[i].count;
    return count;
}

double evidence_waiting(const struct rank_evidence *rank)
{
    double sum = 0;

    for (unsigned i = 0; i < rank->thread_count; i++) {
        if (rank->threads[i].waiting < 0 || rank->sleeps)
            return UNMEASURED;
        sum += rank->threads[i].waiting;
    }
    return rank->thread_count > 0 ? sum / evidence_busy_threads(rank) : UNMEASURED;
}

struct idset evidence_gpu_indexes(const struct machine *machine, const struct idset *gpus)
{
    struct idset indexes = {0};

    IDSET_FOREACH (at, gpus)
        idset_add(&indexes, machine->gpus[at].index);
    return indexes;
}
