#include "plan/plan.h"

#include "plan/binding.h"
#include "plan/nic.h"
#include "plan/offload.h"
#include "plan/pool.h"
#include "plan/seats.h"
#include "plan/share.h"
#include "plan/vendors.h"

static enum visible choose_visible(const struct facts *facts)
{
    const struct request *request = facts->request;

    if (request->visible != VISIBLE_DEFAULT)
        return request->visible;
    return facts->job->picks_device && request->gpus_per_rank <= 1 && !request->slots_per_gpu
               ? VISIBLE_ALL
               : VISIBLE_OWN;
}

static struct circle find_circle(struct plan *plan)
{
    const struct job *job = plan->facts.job;

    if (job->placed)
        return (struct circle){CIRCLE_KNOWN, .ranks = 1, .keeps_list = true};
    if (job->ranks != RANKS_UNKNOWN && !plan->facts.request->slots_per_gpu)
        return dealt_find_circle(plan);
    if (job->ranks == RANKS_UNKNOWN)
        note_reason(&plan->notes,
                    "%s does not say how many ranks this node has: GPUs are taken in turn, and no "
                    "CUs are split",
                    job->launcher);
    return (struct circle){CIRCLE_NODE, .rank = job->rank, .ranks = RANKS_UNKNOWN};
}

static unsigned count_gpus_per_row(struct plan *plan, const struct circle *circle)
{
    const struct job *job = plan->facts.job;
    const unsigned asked = plan->facts.request->gpus_per_rank, have = plan->pool.gpus.count;
    bool granted = job->ranks == 1 && idset_count(&job->granted_gpus) > 0;

    if (job->placed || asked == ALL_GPUS ||
        (asked == 0 && (circle->keeps_list || granted) && plan->visible != VISIBLE_ALL))
        return have;
    if (asked > have && have > 0)
        note_warning(&plan->notes, "%u GPUs for each rank were asked for, but there %s only %u",
                     asked, have == 1 ? "is" : "are", have);
    return MIN(MAX(asked, 1), have);
}

/* Where it is not known who else is there, each set of GPUs gets a row and ranks take them in turn.
 */
static bool make_rows(struct plan *plan, const struct circle *circle, unsigned sets,
                      struct error *err)
{
    const unsigned slots = plan->facts.request->slots_per_gpu;

    sets = MAX(sets, 1);
    if (slots && !plan->facts.job->placed) {
        plan->row_count = plan->gpus_per_row > 0 ? sets * slots : 1;
        plan->whole_node = true;
    } else if (circle->ranks == RANKS_UNKNOWN) {
        plan->row_count = sets;
        plan->own_row = plan->facts.job->rank % sets;
    } else {
        plan->row_count = circle->ranks;
        plan->own_row = circle->rank;
        plan->whole_node = circle->kind == CIRCLE_NODE;
    }
    if (!(plan->rows = calloc(plan->row_count, sizeof *plan->rows)))
        return fail_memory(err);
    for (unsigned row = 0; row < plan->row_count; row++)
        plan->rows[row] = (struct row){.sharers = 1, .nic = NO_NIC};
    return true;
}

static bool check_shares(struct plan *plan, const struct row *row, struct error *err)
{
    const unsigned parts = plan->facts.request->share_count;

    if (parts > 0 && row->sharers > parts)
        return fail(err, "--cu-shares has %u part%s, but %u ranks share a GPU", parts,
                    plural(parts), row->sharers);
    if (row->sharers < parts)
        note_warning(&plan->notes,
                     "--cu-shares has %u parts, but a GPU has only %u rank%s; the last parts are "
                     "not used there",
                     parts, row->sharers, plural(row->sharers));
    return true;
}

static void review_share(struct plan *plan, unsigned row)
{
    const struct gpu *gpu = plan_gpu(plan, row, 0);
    unsigned sharers = plan->rows[row].sharers;

    if (!plan->splits || sharers < 2 || !vendor_rules(gpu->vendor)->cu_mask)
        return;
    if (gpu->grain == 0)
        note_advice(&plan->notes, "no CUs are split where their layout is not known");
    else if (cu_share_of_row(plan, row, gpu).count == 0)
        note_advice(&plan->notes,
                    "no CUs are split among %u ranks on a GPU that has only %u grain%s", sharers,
                    gpu->cus / gpu->grain, plural(gpu->cus / gpu->grain));
    else
        note_reason(&plan->notes,
                    "ranks that share %u CUs get whole rows of %u first, then grains of %u",
                    gpu->cus, gpu->row, gpu->grain);
}

static bool decide_sharing(struct plan *plan, struct error *err)
{
    const struct request *request = plan->facts.request;
    const char *obstacle = vendor_rules(plan->pool.vendor)->review_sharing(plan);
    bool shared = false;

    if (request->no_cu_mask)
        obstacle = "--no-cu-mask says so";
    else if (plan->gpus_per_row > 1)
        obstacle = "a rank has several GPUs";
    plan->splits = !obstacle;
    for (unsigned row = 0; row < plan->row_count; row++) {
        if (plan->rows[row].slot > 0)
            continue;
        if (!check_shares(plan, &plan->rows[row], err))
            return false;
        review_share(plan, row);
        shared |= plan->rows[row].sharers > 1;
    }
    if (shared && plan->gpus_per_row > 1 && request->gpus_per_rank != ALL_GPUS &&
        !request->slots_per_gpu)
        note_warning(&plan->notes, "%u ranks with %u GPUs each overlap on the %u that there are",
                     plan->row_count, plan->gpus_per_row, plan->pool.gpus.count);
    else if (shared && obstacle)
        notes_add(&plan->notes, request->share_count ? NOTE_WARNING : NOTE_ADVICE, 0,
                  "ranks share a GPU without dividing it: %s", obstacle);
    return true;
}

static void introduce(struct plan *plan)
{
    const struct job *job = plan->facts.job;

    if (job->ranks > 1)
        note_reason(&plan->notes, "the node has %u ranks (launcher: %s)", job->ranks,
                    job->launcher);
    if (job->narrowed && job->ranks > 1)
        note_warning(&plan->notes,
                     "an outer gpurun placed the launcher of these ranks as one process, so they "
                     "have only its GPU and cores; put gpurun after the launcher alone");
}

bool plan_make(struct plan *plan, struct facts facts, struct error *err)
{
    struct binding binding;

    *plan = (struct plan){.facts = facts, .visible = choose_visible(&facts)};
    if (!request_check(facts.request, err))
        return false;
    introduce(plan);
    pool_choose(plan);
    if (!binding_prepare(&binding, plan, err))
        return false;

    const struct circle circle = find_circle(plan);
    const struct sets sets = sets_form(plan, count_gpus_per_row(plan, &circle));
    if (!make_rows(plan, &circle, sets.count, err))
        return false;
    /* Ranks that keep their CPUs have different ones, which must not sway their choice of GPUs. */
    seats_assign(plan, &sets, binding.keep_reason && facts.job->ranks != 1 ? NULL : &binding.pool);
    if ((sets.count > 0 && !facts.job->placed && !decide_sharing(plan, err)) ||
        !binding_deal(&binding, plan, &circle, err))
        return false;
    offload_review(plan);
    if (facts.request->nic)
        nic_assign(plan);
    if (facts.request->strict && notes_warning(&plan->notes, 0))
        return fail(err, "%s (--strict)", notes_warning(&plan->notes, 0));
    return !plan->notes.incomplete || fail_memory(err);
}

struct idset plan_row_cpus(const struct plan *plan, unsigned row)
{
    const struct row *own = &plan->rows[row];
    struct idset cpus = own->core_count ? (struct idset){0} : plan->cpus;

    for (unsigned i = 0; i < own->core_count; i++)
        topology_add_cpus(&plan->facts.machine->topology,
                          (struct core_span){plan->row_cores[own->first_core + i], 1}, &cpus);
    idset_intersect(&cpus, &plan->cpus);
    return cpus;
}

void plan_free(struct plan *plan)
{
    free(plan->rows);
    free(plan->row_cores);
    notes_free(&plan->notes);
    plan->rows = NULL;
    plan->row_cores = NULL;
}
