#include "plan/binding.h"

#include "base/env.h"
#include "plan/pool.h"

#include <ctype.h>
#include <string.h>

unsigned binding_omp_threads(const struct job *job)
{
    struct text levels = env_text(job->env, "OMP_NUM_THREADS"), outermost;
    unsigned threads = 0;

    if (text_split(&levels, ',', &outermost))
        text_to_unsigned(outermost, &threads);
    return threads;
}

static bool openmp_names_cpus(char *const *env)
{
    struct text places = env_text(env, "OMP_PLACES");
    const char *intel = env_get(env, "KMP_AFFINITY");

    return (places.length > 0 && !isalpha((unsigned char)*places.start)) ||
           env_find(env, "GOMP_CPU_AFFINITY") || (intel && strcasestr(intel, "proclist"));
}

static const char *find_keep_reason(const struct plan *plan)
{
    const struct job *job = plan->facts.job;
    const struct topology *topology = &plan->facts.machine->topology;

    if (job->placed)
        return "an outer gpurun has placed this rank";
    if (plan->facts.request->bind == BIND_KEEP)
        return "--bind keep says so";
    if (job->keep_reason)
        return job->keep_reason;
    if (openmp_names_cpus(job->env))
        return "OMP_PLACES, GOMP_CPU_AFFINITY or KMP_AFFINITY lists CPUs by number";
    if (job->ranks == RANKS_UNKNOWN &&
        (plan->pool.gpus.count == 0 || !idset_equal(&job->own_cpus, &job->pool_cpus)))
        return "the number of ranks on this node is not known";
    if (job->granted_cpus > 0 && job->granted_cpus < topology->count.cpus &&
        job->granted_cpus != topology->count.cores /* some sites count cores */ &&
        idset_count(&job->pool_cpus) >= topology->count.cpus &&
        idset_count(&plan->facts.request->cpus) == 0)
        return "Slurm gave the job a part of this node, but does not say which";
    return NULL;
}

static struct idset first_threads(const struct topology *topology, const struct idset *cpus)
{
    struct idset firsts = {0};

    for (const struct core *core = topology->cores; core < topology->cores + topology->count.cores;
         core++)
        for (unsigned thread = core->first_thread; thread < core->first_thread + core->threads;
             thread++)
            if (idset_has(cpus, topology->os_cpus[thread])) {
                idset_add(&firsts, topology->os_cpus[thread]);
                break;
            }
    return firsts;
}

/* Makes plan->cpus from `cpus`; false if --cpus leaves none of them, and is passed over. */
static bool narrow(struct binding *binding, struct plan *plan, const struct idset *cpus)
{
    const struct request *request = plan->facts.request;
    const struct topology *topology = &plan->facts.machine->topology;
    struct idset named = request->cpus;

    idset_intersect(&named, cpus);
    plan->cpus = idset_count(&named) > 0 ? named : *cpus;
    if (request->no_smt)
        plan->cpus = first_threads(topology, &plan->cpus);
    core_pool_make(&binding->pool, topology, &plan->cpus);
    plan->cores = binding->pool.count;
    plan->numas = (struct idset){0};
    for (unsigned i = 0; i < plan->cores; i++)
        idset_add(&plan->numas, topology->cores[binding->pool.cores[i]].numa);
    return idset_count(&named) > 0 || idset_count(&request->cpus) == 0;
}

static void keep(struct binding *binding, struct plan *plan, const char *reason)
{
    binding->keep_reason = reason;
    if (!narrow(binding, plan, &plan->facts.job->own_cpus))
        notes_add(&plan->notes, NOTE_WARNING, plan->own_row,
                  "--cpus is passed over: it names none of the CPUs that the rank keeps (%s)",
                  reason);
    note_reason(&plan->notes, "the rank keeps its CPUs: %s", reason);
}

bool binding_prepare(struct binding *binding, struct plan *plan, struct error *err)
{
    const struct job *job = plan->facts.job;
    unsigned threads = binding_omp_threads(job);
    char asked[128], owned[128];

    binding->demand = (struct demand){
        .cpus = MAX(threads, job->cpus_per_rank),
        .cores = job->cores_per_rank,
        .all = plan->facts.request->bind == BIND_ALL,
    };
    binding->keep_reason = find_keep_reason(plan);
    if (binding->keep_reason) {
        narrow(binding, plan, &job->own_cpus);
        return true;
    }
    if (!narrow(binding, plan, &job->pool_cpus))
        return fail(err, "--cpus %s names none of the job's CPUs, which are %s",
                    idset_format(&plan->facts.request->cpus, asked, sizeof asked),
                    idset_format(&job->pool_cpus, owned, sizeof owned));
    if (binding->pool.count == 0)
        binding->keep_reason = "the topology has none of them";
    return true;
}

/* The sets of GPUs that have rows, as claims. Row r is number first_rank[its set] + slot. */
struct row_claims {
    struct core_span near[MAX_GPUS];
    struct claim claims[MAX_GPUS];
    unsigned claim_of[MAX_GPUS], first_rank[MAX_GPUS]; /* by a row's first_gpu */
    unsigned count;
};

static bool is_dealt_to(const struct plan *plan, const struct row *row, bool only_own_set)
{
    return !only_own_set || row->first_gpu == plan->rows[plan->own_row].first_gpu;
}

static void list_claims(struct row_claims *list, const struct plan *plan, bool only_own_set)
{
    unsigned ranks_on[MAX_GPUS] = {0}, ranks = 0;

    for (const struct row *row = plan->rows; row < plan->rows + plan->row_count; row++)
        ranks_on[row->first_gpu] += is_dealt_to(plan, row, only_own_set);
    list->count = 0;
    for (unsigned i = 0; i < MAX(plan->row_gpus.count, 1); i++) {
        if (i < plan->row_gpus.count)
            list->near[i] = pool_near(plan, plan->row_gpus.at[i]);
        if (ranks_on[i] == 0)
            continue;
        list->claim_of[i] = list->count;
        list->first_rank[i] = ranks;
        list->claims[list->count++] =
            (struct claim){&list->near[i], plan->gpus_per_row, ranks_on[i]};
        ranks += ranks_on[i];
    }
}

static void give_cores(struct row *row, const struct deal *deal, unsigned n)
{
    row->first_core = deal->first[n];
    row->core_count = deal->first[n + 1] - deal->first[n];
}

static void adopt_cores(struct plan *plan, struct deal *deal)
{
    plan->row_cores = deal->cores;
    deal->cores = NULL;
}

static void warn_of_far_rows(struct plan *plan, const struct idset *rows, unsigned count,
                             unsigned first)
{
    char list[64], pool[128];

    idset_format(&plan->cpus, pool, sizeof pool);
    if (plan->whole_node && !plan->facts.request->slots_per_gpu)
        note_warning(&plan->notes, "no core near %s is left for rank%s %s; the job's CPUs are %s",
                     count > 1 ? "their GPUs" : "its GPU", plural(count),
                     idset_format(rows, list, sizeof list), pool);
    else if (idset_has(rows, plan->own_row) || plan->whole_node)
        notes_add(&plan->notes, NOTE_WARNING, plan->whole_node ? first : plan->own_row,
                  "no core near the rank's GPU is left; the job's CPUs are %s", pool);
}

static bool deal_to_rows(struct plan *plan, const struct core_pool *pool, struct demand demand,
                         bool only_own_set, struct error *err)
{
    struct row_claims list;
    struct idset far_rows = {0};
    unsigned far_count = 0, first_far = 0;
    AUTO(deal) deal = {0};

    list_claims(&list, plan, only_own_set);
    if (!deal_make(&deal, pool, list.claims, list.count, demand, err))
        return false;
    for (unsigned r = 0; r < plan->row_count; r++) {
        struct row *row = &plan->rows[r];

        if (!is_dealt_to(plan, row, only_own_set))
            continue;
        unsigned n = list.first_rank[row->first_gpu] + (plan->gpus_per_row ? row->slot : r);
        give_cores(row, &deal, n);
        if (!deal_is_near(&deal, n, pool->topology, &list.claims[list.claim_of[row->first_gpu]])) {
            first_far = far_count++ ? first_far : r;
            idset_add(&far_rows, r);
        }
    }
    adopt_cores(plan, &deal);
    if (deal.against_starving > 1)
        note_reason(
            &plan->notes,
            "a GPU has few of the job's cores near it, so each rank gets %u, far ones if need be",
            deal.against_starving);
    if (far_count > 0)
        warn_of_far_rows(plan, &far_rows, far_count, first_far);
    return true;
}

static bool deal_without_node_plan(struct binding *binding, struct plan *plan,
                                   const struct circle *circle, struct error *err)
{
    const struct job *job = plan->facts.job;
    struct idset territory = {0};
    AUTO(deal) deal = {0};

    if (circle->densest > 0 && !dealt_find_territory(plan, &binding->pool, circle->densest,
                                                     binding->demand, &territory, err))
        return false;
    if (idset_count(&territory) > 0) {
        note_reason(&plan->notes, "each GPU of the node has cores of its own, whoever uses it");
        core_pool_make(&binding->pool, binding->pool.topology, &territory);
        binding->demand.all = true;
        return deal_to_rows(plan, &binding->pool, binding->demand, true, err);
    }
    /* Slurm knew all the ranks' GPUs when it chose their masks. */
    if (job->lists == LISTS_SLURM && !idset_equal(&job->own_cpus, &job->pool_cpus)) {
        keep(binding, plan, "moving it nearer to its GPU could put it on another rank's cores");
        return true;
    }
    note_reason(&plan->notes, "cores are split by rank, since the others' GPUs are not known");
    if (!dealt_split_by_rank(plan, &binding->pool, binding->demand, &deal, err))
        return false;
    give_cores(&plan->rows[plan->own_row], &deal, job->rank);
    adopt_cores(plan, &deal);
    return true;
}

bool binding_deal(struct binding *binding, struct plan *plan, const struct circle *circle,
                  struct error *err)
{
    char list[128];

    if (binding->keep_reason) {
        keep(binding, plan, binding->keep_reason);
        return true;
    }
    note_reason(&plan->notes,
                "the pool is CPUs %s, from %s; each rank gets %u core%s first, then %s",
                idset_format(&plan->cpus, list, sizeof list), plan->facts.job->pool_source,
                demand_cores(binding->demand, &binding->pool),
                plural(demand_cores(binding->demand, &binding->pool)),
                binding->demand.all || plan->gpus_per_row == 0 ? "its part of the rest"
                                                               : "its part of those near its GPU");
    if (circle->kind == CIRCLE_NODE)
        return deal_to_rows(plan, &binding->pool, binding->demand, false, err);
    return deal_without_node_plan(binding, plan, circle, err);
}
