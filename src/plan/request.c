#include "plan/request.h"

bool request_check(const struct request *request, struct error *err)
{
    bool several = request->gpus_per_rank > 1, all = request->visible == VISIBLE_ALL;
    bool shares = request->share_count > 0;
    const struct {
        bool holds;
        const char *text;
    } conflicts[] = {
        {request->bind == BIND_KEEP && idset_count(&request->cpus) > 0,
         "--cpus cannot go with --bind keep, which leaves the CPUs alone"},
        {request->bind == BIND_KEEP && request->no_smt,
         "--no-smt cannot go with --bind keep, which leaves the CPUs alone"},
        {shares && request->no_cu_mask,
         "--cu-shares cannot go with --no-cu-mask: the shares are masks"},
        {shares && several,
         "--cu-shares cannot go with --gpus-per-rank: a rank with several GPUs gets no mask"},
        {shares && request->slots_per_gpu,
         "--cu-shares cannot go with --lease: a process takes whichever slot is free"},
        {all && several, "--gpus-per-rank cannot go with --visible all, where the program picks "
                         "one GPU by its rank"},
        {all && request->slots_per_gpu,
         "--lease cannot go with --visible all, where the program picks its GPU by its rank"},
        {request->zero_copy && request->xnack == XNACK_OFF,
         "--zero-copy cannot go with --xnack off: it needs XNACK"},
    };

    for (size_t i = 0; i < LENGTH(conflicts); i++)
        if (conflicts[i].holds)
            return fail(err, "%s", conflicts[i].text);
    return true;
}
