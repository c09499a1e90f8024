/* CUDA_VISIBLE_DEVICES, read as the driver reads it, and a rank's share under MPS. */
#include "plan/vendors.h"

#include "base/env.h"
#include "plan/pool.h"
#include "plan/share.h"

#include <ctype.h>
#include <string.h>

static const char LIST[] = "CUDA_VISIBLE_DEVICES", SHARE[] = "CUDA_MPS_ACTIVE_THREAD_PERCENTAGE";

enum { NO_GPU = -1 };

/* Dashes and the case of digits do not matter, nor what follows a whole UUID. */
static bool uuid_starts_with(const char *uuid, struct text prefix)
{
    for (size_t i = 0; i < prefix.length && *uuid; i++) {
        uuid += strspn(uuid, "-");
        if (prefix.start[i] != '-' &&
            tolower((unsigned char)prefix.start[i]) != tolower((unsigned char)*uuid++))
            return false;
    }
    return true;
}

static int find_uuid(const struct machine *machine, const struct gpu_list *all, struct text item)
{
    int found = NO_GPU;

    for (unsigned i = 0; item.length > strlen("GPU-") && i < all->count; i++) {
        const struct gpu *gpu = &machine->gpus[all->at[i]];
        /* The name of a GPU in MIG mode stands for its first instance. */
        bool by_parent = *item.start == 'G' && *gpu->uuid == 'M';

        if (!*gpu->uuid || !uuid_starts_with(gpu->uuid + (by_parent ? strlen("MIG-") : 0), item))
            continue;
        if (found == NO_GPU)
            found = all->at[i];
        else if (!by_parent || machine->gpus[found].physical != gpu->physical)
            return NO_GPU;
    }
    return found;
}

/* The driver's files hold neither the new names of MIG instances nor, at times, a UUID. */
static int find_stand_in(const struct machine *machine, const struct gpu_list *all,
                         const struct gpu_list *taken, struct text item)
{
    for (unsigned i = 0; i < all->count; i++) {
        const char *uuid = machine->gpus[all->at[i]].uuid;

        if ((!*uuid || (*uuid == 'M' && *item.start == 'M' && !text_matches(item, "MIG-GPU-*"))) &&
            gpu_list_find(taken, all->at[i]) == taken->count)
            return all->at[i];
    }
    return NO_GPU;
}

static int find_number(const struct gpu_list *all, struct text item)
{
    char digits[32], *end;

    text_copy(digits, sizeof digits, item);
    long number = strtol(digits, &end, 10);
    return end > digits && number >= 0 && number < (long)all->count ? all->at[number] : NO_GPU;
}

/* CUDA numbers the fastest GPUs first, and only among equals by their PCI addresses. */
static bool numbers_follow_pci(const struct facts *facts, const struct gpu_list *all)
{
    const struct gpu *gpus = facts->machine->gpus;

    for (unsigned i = 1; i < all->count; i++)
        if (gpus[all->at[i]].device_id != gpus[all->at[0]].device_id)
            return text_is(env_text(facts->job->env, "CUDA_DEVICE_ORDER"), "PCI_BUS_ID");
    return true;
}

static bool is_uuid(struct text item)
{
    return item.length >= 4 &&
           (strncmp(item.start, "GPU-", 4) == 0 || strncmp(item.start, "MIG-", 4) == 0);
}

static void nvidia_read_pool(const struct facts *facts, struct pool *pool, struct notes *notes)
{
    const struct gpu_list all = gpu_list_of_vendor(facts->machine, VENDOR_NVIDIA);
    char *const *env = facts->job->env;
    struct text rest = env_text(env, LIST);
    bool by_uuid = is_uuid(rest);

    pool->gpus = rest.start ? (struct gpu_list){0} : all;
    if (rest.start && rest.length == 0)
        note_warning(notes, "%s is empty, which hides every GPU", LIST);
    for (struct text item; rest.length > 0 && text_split(&rest, ',', &item);) {
        int at = is_uuid(item) != by_uuid ? NO_GPU
                 : by_uuid                ? find_uuid(facts->machine, &all, item)
                                          : find_number(&all, item);

        if (at == NO_GPU && by_uuid && is_uuid(item)) {
            at = find_stand_in(facts->machine, &all, &pool->gpus, item);
            pool->anonymous |= at != NO_GPU;
        }
        if (at == NO_GPU) {
            pool_warn_of_item(notes, env, LIST, item,
                              by_uuid ? "is not the UUID of one GPU here"
                                      : "is not the number of a GPU here",
                              pool->gpus.count);
            break;
        }
        if (gpu_list_find(&pool->gpus, (unsigned)at) < pool->gpus.count) {
            pool->gpus.count = 0;
            pool_warn_of_item(notes, env, LIST, item, "is named twice", 0);
            break;
        }
        if (!by_uuid && strspn(item.start, "+0123456789") < item.length)
            note_warning(notes, "%s: CUDA reads '%.*s' as GPU %u alone; write numbers and commas",
                         LIST, TEXT_QUOTE(item), facts->machine->gpus[at].index);
        gpu_list_add(&pool->gpus, (unsigned)at);
        pool->names[at] = item;
        pool->anonymous |= !by_uuid && !numbers_follow_pci(facts, &all);
    }
    if (pool->anonymous)
        note_reason(notes, "only CUDA can tell which GPUs %s names, so its names are passed on",
                    LIST);
}

static const char *nvidia_review_sharing(struct plan *plan)
{
    if (!plan->facts.machine->mps)
        return "no MPS daemon runs, so the GPU is time-sliced";
    if (env_find(plan->facts.job->env, SHARE))
        return "CUDA_MPS_ACTIVE_THREAD_PERCENTAGE is preset";
    return NULL;
}

static void set_list(struct placement *placement, const struct gpu_list *shown)
{
    const struct pool *pool = &placement->plan->pool;
    const struct gpu *gpus = placement->plan->facts.machine->gpus;
    /* Under MPS a number counts the daemon's GPUs, which may be only some of the node's. */
    struct text name = pool->names[shown->at[0]];
    bool as_named =
        pool->anonymous || (placement->plan->facts.machine->mps && name.start && !is_uuid(name));
    bool have_uuids = true;

    for (unsigned i = 0; i < shown->count; i++)
        have_uuids &= *gpus[shown->at[i]].uuid != '\0';
    for (unsigned i = 0; i < shown->count; i++) {
        if (as_named)
            placement_append(placement, LIST, ',', pool->names[shown->at[i]]);
        else if (have_uuids)
            placement_append(placement, LIST, ',', text_of(gpus[shown->at[i]].uuid));
        else
            placement_append_number(placement, LIST, gpus[shown->at[i]].index);
    }
    if (!as_named && !have_uuids)
        placement_set(placement, "CUDA_DEVICE_ORDER", "PCI_BUS_ID");
}

static void nvidia_set_variables(struct placement *placement)
{
    static const struct gpu percent = {.cus = 100, .grain = 1, .row = 1};
    const struct plan *plan = placement->plan;
    const struct gpu_list shown = pool_shown(plan, placement->row);
    unsigned share = cu_share_of_row(plan, placement->row, &percent).count;

    set_list(placement, &shown);
    placement_set_default_device(placement, &shown);
    if (share > 0)
        placement_set(placement, SHARE, "%u", share);
    if (plan->facts.machine->mps)
        text_to_unsigned(text_of(placement_get(placement, SHARE)), &placement->mps_percent);

    /* HIP would take the new list for its own, and find no GPU. */
    if (!env_find(plan->facts.job->env, "HIP_VISIBLE_DEVICES CUDA_VISIBLE_DEVICES"))
        for (unsigned at = 0; plan->facts.machine->gpus[at].vendor == VENDOR_AMD; at++)
            placement_append_number(placement, "HIP_VISIBLE_DEVICES", at);
}

const struct vendor_rules nvidia_rules = {
    .read_pool = nvidia_read_pool,
    .review_sharing = nvidia_review_sharing,
    .set_variables = nvidia_set_variables,
    .list_vars = LIST,
};
