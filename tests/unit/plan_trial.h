/* Random launches, for the tests that hold the planner to its rules. */
#pragma once

#include "job/placement.h"
#include "test.h"

enum { TRIAL_RANKS = 96, TRIAL_CORES = 512, TRIAL_GPUS = 64, TRIAL_NUMAS = 18, NOBODY = -1 };

/* What a test lets vary. The rest is the default: whole pools, no request and no option. */
enum vary {
    VARY_CPUS = 1 << 0,     /* the job's CPUs, --cpus and --no-smt */
    VARY_GPUS = 1 << 1,     /* preset visibility lists and GPURUN_DEVICE_BIAS */
    VARY_THREADS = 1 << 2,  /* OMP_NUM_THREADS and the launcher's CPUs per rank */
    VARY_ORDER = 1 << 3,    /* --order and --visible */
    VARY_BIND = 1 << 4,     /* --bind */
    VARY_SETS = 1 << 5,     /* --gpus-per-rank */
    VARY_SHARES = 1 << 6,   /* --cu-shares and --no-cu-mask */
    VARY_EXTRAS = 1 << 7,   /* --nic, --omp-bind, -m and -l */
    VARY_LOCALITY = 1 << 8, /* without it every GPU lies in one known NUMA node */
    VARY_ALL = (1 << 9) - 1,
};

/* What one rank was given. */
struct outcome {
    struct idset cpus, cores, cus;
    unsigned core_count;
    unsigned gpu; /* its first, as a place in the machine */
    bool masked;
};

struct trial {
    struct machine machine;
    struct settings settings;
    struct facts facts;
    char *env[16];

    /* What the rules make of the above, worked out apart from the planner. */
    struct gpu_list pool;
    struct idset cpus, cores;
    unsigned threads; /* how many CPUs a rank asks for */
    /* How many cores that takes. Where the two differ, cores are traded after they are divided. */
    unsigned fewest_cores, most_cores;

    /* Filled by trial_plan(). */
    struct job job;
    struct outcome *ranks;
    unsigned rank_count;
    unsigned ranks_on[TRIAL_GPUS]; /* by place in the machine */
    int holder[TRIAL_CORES];       /* a rank that has the core, or NOBODY */
};

static inline bool one_in(unsigned n)
{
    return test_random(n) == 0;
}

/* The caller frees *machine with machine_free(). */
void machine_invent(struct machine *machine, bool any_locality);

/* Fills a zeroed trial with a machine, a job and a request. */
void trial_invent(struct trial *trial, enum vary vary);

/* Runs `check` on the launches of that many seeds, times $GPURUN_TRIALS if that is set. It returns
 * whether its rule applied, and the test fails if that was rare. */
void trials_run(unsigned count, enum vary vary, bool (*check)(struct trial *));

/* Sets a preset, or with a NULL format unsets it. */
void trial_set(struct trial *trial, const char *name, const char *format, ...) PRINTF(3);

/* Has ranks that ask for nothing ask for one CPU, which turns off the rule against starving. */
static inline void trial_ask_for_one(struct trial *trial)
{
    trial->facts.launch.cpus_per_rank = MAX(trial->facts.launch.cpus_per_rank, 1);
}

/* Plans the launch as it now stands. False if it is refused, which only some options may be. */
bool trial_plan(struct trial *trial);

/* The caller frees *placement with placement_free(). */
void trial_place(const struct trial *trial, unsigned need, struct placement *placement);

const struct core *trial_core(const struct trial *trial, unsigned core);
const struct gpu *trial_gpu(const struct trial *trial, unsigned rank);
const struct gpu *trial_nth_gpu(const struct trial *trial, unsigned rank, unsigned nth);

/* The CPUs of the pool that belong to the core. */
struct idset trial_cpus_of(const struct trial *trial, unsigned core);

/* The NUMA node and the socket of a GPU whose locality is known. */
unsigned trial_numa(const struct trial *trial, const struct gpu *gpu);
unsigned trial_socket(const struct trial *trial, const struct gpu *gpu);

/* The NUMA node of the rank's GPU. */
unsigned trial_home(const struct trial *trial, unsigned rank);

unsigned trial_cores_in(const struct trial *trial, unsigned numa);
unsigned trial_ranks_in(const struct trial *trial, unsigned numa);
unsigned trial_warnings(const struct trial *trial, const char *words);

/* Whether every NUMA node can meet the requests of its own ranks. */
bool trial_numas_suffice(const struct trial *trial);

/* Whether a GPU of the pool is nearer to some cores than to others. */
bool trial_has_locality(const struct trial *trial);

static inline bool within_one(unsigned a, unsigned b)
{
    return a <= b + 1 && b <= a + 1;
}
