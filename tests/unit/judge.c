/* The judge, on a node of 32 cores with one CPU each. NUMA node n has the cores from 8n, and GPUs
 * 2n and 2n + 1. */
#include "test.h"

#include "judge/judge.h"

enum { CORES = 32, NUMAS = 4, GPUS = 8, NONE = -1 };

struct trial {
    struct machine machine;
    struct evidence evidence;
    struct error err;
};

static void trial_free(struct trial *trial)
{
    evidence_free(&trial->evidence);
    machine_free(&trial->machine);
}

static void trial_start(struct trial *trial)
{
    struct topology *topology = &trial->machine.topology;

    *trial = (struct trial){.evidence = {.machine = &trial->machine, .is_whole_job = true}};
    CHECK(topology_allocate(topology,
                            (struct topology_counts){.cpus = CORES, .cores = CORES, .numas = NUMAS},
                            &trial->err));
    for (unsigned core = 0; core < CORES; core++) {
        topology->cores[core] = (struct core){(uint16_t)core, 1, .l3 = (uint16_t)(core / 8),
                                              .numa = (uint16_t)(core / 8)};
        topology->os_cpus[core] = (uint16_t)core;
    }
    for (unsigned from = 0; from < NUMAS; from++) {
        topology->numas[from] = (struct numa){(uint16_t)from, true};
        for (unsigned to = 0; to < NUMAS; to++)
            topology->distances[from * NUMAS + to] = from == to ? 10 : from / 2 == to / 2 ? 12 : 32;
    }
    for (unsigned gpu = 0; gpu < GPUS; gpu++)
        CHECK(machine_add_gpu(&trial->machine, &(struct gpu){.near = {(uint16_t)(4 * gpu), 4}},
                              &trial->err));
}

static void add_threads(struct rank_evidence *rank, const char *cpus, unsigned count)
{
    struct thread_evidence threads = {.count = count, .last_cpu = NO_CPU, .waiting = UNMEASURED};
    struct error err;

    CHECK(idset_parse_list(text_of(cpus), &threads.cpus));
    CHECK(evidence_add_threads(rank, &threads, &err));
}

static struct rank_evidence *add_rank(struct trial *trial, int gpu, const char *cpus,
                                      unsigned threads)
{
    struct rank_evidence *rank = evidence_add_rank(&trial->evidence, &trial->err);

    CHECK(rank);
    if (gpu != NONE)
        idset_add(&rank->gpus, (unsigned)gpu);
    add_threads(rank, cpus, threads);
    return rank;
}

static void add_pages(struct rank_evidence *rank, unsigned numa, uint64_t mebibytes)
{
    if (!rank->numa_bytes)
        rank->numa_bytes = calloc(NUMAS, sizeof *rank->numa_bytes);
    CHECK(rank->numa_bytes);
    rank->numa_bytes[numa] = mebibytes << 20;
}

/* "far-gpu 0; shared-cores 0-1" */
#define VERDICT(trial) verdict(trial, &STRBUF(1000))
static const char *verdict(struct trial *trial, struct strbuf *text)
{
    AUTO(findings) findings = {0};
    char list[200];

    CHECK(judge(&trial->evidence, &findings, &trial->err));
    for (unsigned i = 0; i < findings.count; i++)
        strbuf_add(text, "; ", "%s %s", finding_kind_name(findings.items[i].kind),
                   idset_format(&findings.items[i].ranks, list, sizeof list));
    return text->text;
}

#define TRIAL                                                                                      \
    AUTO(trial) trial;                                                                             \
    trial_start(&trial)

TEST(a_rank_in_its_gpus_numa_node_is_near_though_not_in_its_l3_group)
{
    TRIAL;
    add_rank(&trial, 0, "4-7", 4);
    add_rank(&trial, 2, "0-3", 4);
    CHECK_TEXT(VERDICT(&trial), "far-gpu 1");
}

TEST(a_rank_is_not_far_if_the_cores_at_its_gpu_are_all_taken)
{
    TRIAL;
    add_rank(&trial, 0, "0-7", 1);
    add_pages(add_rank(&trial, 0, "8-15", 1), 1, 100);
    CHECK_TEXT(VERDICT(&trial), "");
}

TEST(a_rank_is_far_only_if_most_of_its_threads_are)
{
    TRIAL;
    struct rank_evidence *rank = add_rank(&trial, 0, "0-1", 2);

    add_threads(rank, "8-9", 2);
    CHECK_TEXT(VERDICT(&trial), "");
    add_threads(rank, "10", 1);
    CHECK_TEXT(VERDICT(&trial), "far-gpu 0");
}

TEST(an_unbound_rank_is_where_it_was_seen)
{
    TRIAL;
    struct rank_evidence *rank = add_rank(&trial, 0, "0-31", 1);

    CHECK_TEXT(VERDICT(&trial), "");
    rank->threads->last_cpu = 7;
    CHECK_TEXT(VERDICT(&trial), "");
    rank->threads->last_cpu = 8;
    CHECK_TEXT(VERDICT(&trial), "far-gpu 0");
}

TEST(nothing_is_far_from_a_gpu_of_unknown_locality)
{
    TRIAL;
    trial.machine.gpus[0].near.count = 0;
    add_pages(add_rank(&trial, 0, "31", 1), 2, 100);
    CHECK_TEXT(VERDICT(&trial), "");
}

TEST(pages_are_far_if_most_are_and_there_are_enough)
{
    TRIAL;
    struct rank_evidence *rank = add_rank(&trial, 0, "0", 1);

    add_pages(rank, 1, 31);
    CHECK_TEXT(VERDICT(&trial), "");
    add_pages(rank, 0, 31);
    CHECK_TEXT(VERDICT(&trial), "");
    add_pages(rank, 2, 1);
    CHECK_TEXT(VERDICT(&trial), "far-memory 0");
}

TEST(a_node_without_memory_has_the_nearest_stand_in_for_it)
{
    TRIAL;
    trial.machine.topology.numas[0].has_memory = false;
    add_pages(add_rank(&trial, 0, "0", 1), 1, 100);
    add_pages(add_rank(&trial, 1, "1", 1), 2, 100);
    CHECK_TEXT(VERDICT(&trial), "far-memory 1");
}

TEST(a_node_without_cores_is_as_near_as_the_cores_beside_it)
{
    TRIAL;
    trial.machine.topology.count.cores = trial.machine.topology.count.cpus = 24;
    add_pages(add_rank(&trial, 4, "16", 1), 3, 100);
    idset_add(&add_rank(&trial, 5, "17", 1)->policy_nodes, 3);
    add_pages(add_rank(&trial, 0, "0", 1), 3, 100);
    CHECK_TEXT(VERDICT(&trial), "far-memory 2");
}

TEST(a_policy_that_names_other_nodes_is_far_before_any_page_is)
{
    TRIAL;
    idset_add(&add_rank(&trial, 0, "0", 1)->policy_nodes, 0);
    idset_add(&add_rank(&trial, 1, "1", 1)->policy_nodes, 3);
    CHECK_TEXT(VERDICT(&trial), "far-memory 1");
}

TEST(a_crowded_rank_does_not_share_cores_with_an_unbound_one)
{
    TRIAL;
    add_rank(&trial, NONE, "0-3", 100);
    add_rank(&trial, NONE, "0-31", 1);
    CHECK_TEXT(VERDICT(&trial), "crowded-threads 0");
}

TEST(masks_that_overlap_are_a_fault_only_if_the_threads_do_not_fit)
{
    TRIAL;
    add_rank(&trial, NONE, "0-3", 3);
    struct rank_evidence *rank = add_rank(&trial, NONE, "2-5", 3);

    CHECK_TEXT(VERDICT(&trial), "");
    rank->threads->count = 4;
    CHECK_TEXT(VERDICT(&trial), "shared-cores 0-1");
}

TEST(ranks_that_overfill_the_whole_node_are_crowded_together)
{
    TRIAL;
    add_rank(&trial, NONE, "0-31", 32);
    add_rank(&trial, NONE, "0-31", 32);
    CHECK_TEXT(VERDICT(&trial), "crowded-threads 0-1");
}

TEST(threads_that_do_not_wait_or_that_sleep_crowd_nobody)
{
    TRIAL;
    add_rank(&trial, NONE, "0", 2)->threads->waiting = 0.1;
    add_rank(&trial, NONE, "1", 1)->sleeps = true;
    add_rank(&trial, NONE, "1", 1);
    CHECK_TEXT(VERDICT(&trial), "");
}

TEST(a_gpu_does_not_idle_if_it_is_unlike_or_a_stranger_or_a_starting_rank_has_it)
{
    TRIAL;
    add_rank(&trial, 0, "0", 1);
    add_rank(&trial, 0, "1", 1);
    idset_add_range(&trial.evidence.job_gpus, 0, 4);
    trial.machine.gpus[1].device_id = 1;
    trial.evidence.gpus[2].processes = 1;
    CHECK_TEXT(VERDICT(&trial), "idle-gpu 0-1");
    idset_add(&add_rank(&trial, NONE, "8", 1)->given_gpus, 3);
    CHECK_TEXT(VERDICT(&trial), "");
}

TEST(gpus_are_uneven_only_in_a_whole_job_on_equal_gpus)
{
    TRIAL;
    add_rank(&trial, 0, "0", 1);
    add_rank(&trial, 0, "1", 1);
    add_rank(&trial, 1, "2", 1);
    CHECK_TEXT(VERDICT(&trial), "uneven-gpus 0-1");
    trial.evidence.is_whole_job = false;
    CHECK_TEXT(VERDICT(&trial), "");
    trial.evidence.is_whole_job = true;
    trial.machine.gpus[1].cus = 38;
    CHECK_TEXT(VERDICT(&trial), "");
}

TEST(a_node_must_have_the_expected_gpus)
{
    TRIAL;
    add_rank(&trial, 0, "0", 1);
    trial.evidence.expected_gpus = GPUS;
    CHECK_TEXT(VERDICT(&trial), "");
    trial.evidence.expected_gpus = GPUS + 1;
    CHECK_TEXT(VERDICT(&trial), "uneven-gpus 0");
}

TEST(a_gpu_is_unused_only_by_a_rank_that_was_given_one_and_had_time)
{
    TRIAL;
    add_rank(&trial, NONE, "0", 1)->had_time = true;
    struct rank_evidence *rank = add_rank(&trial, NONE, "1", 1);

    idset_add(&rank->given_gpus, 0);
    CHECK_TEXT(VERDICT(&trial), "");
    rank->had_time = true;
    CHECK_TEXT(VERDICT(&trial), "gpu-unused 1");
}

/* Each rank gets cores of its own at its GPU; then one is moved onto another's, in another node. */
TEST(a_random_sound_job_has_no_finding_and_one_planted_fault_names_its_rank)
{
    for (unsigned seed = 0; seed < 300; seed++) {
        TRIAL;
        char text[64];

        test_seed(seed);
        const unsigned per_gpu = 1u << test_random(3), cores = 4 / per_gpu, ranks = GPUS * per_gpu;

        idset_add_range(&trial.evidence.job_gpus, 0, GPUS);
        for (unsigned at = 0; at < ranks; at++)
            add_pages(add_rank(&trial, (int)(at / per_gpu),
                               text_format(text, sizeof text, "%u-%u", at * cores,
                                           at * cores + cores - 1),
                               cores),
                      at / per_gpu / 2, test_random(1000));
        CHECK_TEXT(VERDICT(&trial), "");

        const unsigned victim = test_random(ranks / 2 - 1);
        const unsigned moved = ranks / 2 + test_random(ranks / 2);

        trial.evidence.ranks[moved].threads->cpus = trial.evidence.ranks[victim].threads->cpus;
        CHECK_TEXT(VERDICT(&trial), text_format(text, sizeof text, "far-gpu %u; shared-cores %u,%u",
                                                moved, victim, moved));
    }
}
