/* Settings that cannot go together. */
#include "settings/option.h"

struct conflict {
    bool holds;
    const char *text;
};

static bool refuse_first(const struct conflict *conflicts, size_t count, struct error *err)
{
    for (size_t i = 0; i < count; i++)
        if (conflicts[i].holds)
            return fail(err, "%s", conflicts[i].text);
    return true;
}

bool settings_check_action(const struct settings *settings, struct error *err)
{
    bool plans = settings->action == ACTION_PLAN, shows = plans || settings->action == ACTION_TOPO;
    bool judges = settings->action == ACTION_CHECK || settings->action == ACTION_AUDIT ||
                  (settings->action == ACTION_LAUNCH && settings->watch);
    bool tunes = settings->action == ACTION_TUNE;
    const struct conflict conflicts[] = {
        {settings->format == FORMAT_JSON && !shows && !judges && !tunes,
         "--json needs --plan N, --topo, --check, --audit, --watch or --tune"},
        {(settings->try_options || settings->metric || settings->lowest) && !tunes,
         "--try, --metric and --lowest need --tune"},
        {settings->as_is && settings->action != ACTION_CHECK, "--as-is needs --check"},
        {settings->format == FORMAT_SVG && !plans, "--svg needs --plan N"},
        {settings->machine_file && !shows && settings->action != ACTION_SHOW_CONFIG,
         "--machine needs --plan N or --topo: a program runs on this node"},
        {plans && (settings->has_rank || settings->ranks),
         "--plan N shows all N ranks, and cannot go with --rank or --ranks"},
    };

    return refuse_first(conflicts, LENGTH(conflicts), err) &&
           (settings->action != ACTION_SAVE || !*settings->argv ||
            fail(err, "--save runs no program, but was given '%.100s'", *settings->argv));
}

bool settings_check(const struct settings *settings, struct error *err)
{
    bool several = settings->gpus_per_rank > 1, all = settings->visible == VISIBLE_ALL;
    bool shares = settings->share_count > 0, mapped = settings->gpu_map.length > 0;
    bool some = settings->gpu_ranks.range_count > 0, counted = settings->cores.length > 0;
    const struct conflict conflicts[] = {
        {settings->bind == BIND_KEEP &&
             idset_count(&settings->cpus) + idset_count(&settings->excluded_cpus) > 0,
         "--cpus cannot go with --bind keep, which leaves the CPUs alone"},
        {settings->bind == BIND_KEEP && settings->reserved_cores,
         "--reserve-cores cannot go with --bind keep, which leaves the CPUs alone"},
        {settings->bind == BIND_KEEP && settings->no_smt,
         "--no-smt cannot go with --bind keep, which leaves the CPUs alone"},
        {settings->bind == BIND_KEEP && counted,
         "--cores cannot go with --bind keep, which leaves the CPUs alone"},
        {settings->bind == BIND_ALL && counted,
         "--cores cannot go with --bind all, which gives out every core"},
        {mapped && some, "--gpu-map cannot go with --gpu-ranks: write - for a rank without a GPU"},
        {mapped && several, "--gpu-map cannot go with --gpus-per-rank: join a rank's GPUs with +"},
        {mapped && settings->order == ORDER_CYCLIC,
         "--gpu-map cannot go with --order cyclic: the map is the order"},
        {mapped && all,
         "--gpu-map cannot go with --visible all, where the program picks its GPU by its rank"},
        {(mapped || some) && settings->lease_slots,
         "--gpu-map and --gpu-ranks cannot go with --lease: give them to the gpurun of each rank"},
        {shares && settings->overlap == OVERLAP_ALL,
         "--cu-shares cannot go with --no-cu-mask or --overlap all: the shares are masks"},
        {shares && several,
         "--cu-shares cannot go with --gpus-per-rank: a rank with several GPUs gets no mask"},
        {shares && settings->lease_slots,
         "--cu-shares cannot go with --lease: a process takes whichever slot is free"},
        {all && several, "--gpus-per-rank cannot go with --visible all, where the program picks "
                         "one GPU by its rank"},
        {all && settings->lease_slots,
         "--lease cannot go with --visible all, where the program picks its GPU by its rank"},
        {settings->zero_copy && settings->xnack == XNACK_OFF,
         "--zero-copy cannot go with --xnack off: it needs XNACK"},
    };

    return refuse_first(conflicts, LENGTH(conflicts), err);
}
