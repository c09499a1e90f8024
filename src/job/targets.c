/* Matches a program's code to the GPUs. */
#include "job/steps.h"

#include <string.h>

/* What becomes of a program without code for its GPU. */
static const char *const outcomes[TOOLCHAIN_COUNT] = {
    [TOOLCHAIN_LLVM] = "its target regions will run on the CPU",
    [TOOLCHAIN_GCC] = "its target regions cannot run there",
    [TOOLCHAIN_HIP] = "its kernels cannot start",
    [TOOLCHAIN_CUDA] = "its kernels cannot start",
};

struct match targets_match(const struct facts *facts, const struct gpu *gpu)
{
    const struct program *program = &facts->program;
    const struct vendor_code *code = vendors[gpu->vendor]->code;
    struct match match = {.certain =
                              code && program->target_count > 0 && !program->partial[gpu->vendor]};

    _Static_assert(MAX_TARGETS <= 64, "a match has a bit for each target");
    text_copy(match.processor, sizeof match.processor, text_of(gpu->target));
    if (code && code->identify && program_has_code_for(program, gpu->vendor))
        code->identify(&match, facts->env, gpu);
    for (unsigned i = 0; code && i < program->target_count; i++) {
        if (program->targets[i].vendor != gpu->vendor)
            continue;
        enum fit fit = *match.processor ? code->fit(program->targets[i].id, &match) : FIT_UNKNOWN;

        match.certain &= fit != FIT_UNKNOWN;
        match.images |= (uint64_t)(fit == FIT_YES) << i;
    }
    return match;
}

unsigned targets_device_number(const struct facts *facts, const struct gpu_list *visible,
                               unsigned place)
{
    const struct gpu *gpus = facts->machine->gpus;
    unsigned number = 0;

    if (facts->program.target_count == 0 || facts->program.toolchain != TOOLCHAIN_LLVM)
        return place;
    const int own = ffsll((long long)targets_match(facts, &gpus[visible->at[place]]).images);

    for (unsigned other = 0; other < visible->count; other++) {
        int image = ffsll((long long)targets_match(facts, &gpus[visible->at[other]]).images);

        number += image > 0 && (image == own ? other < place : image < own);
    }
    return own ? number : place;
}

bool targets_matter(const struct facts *facts)
{
    return facts->program.target_count > 0 || facts->program.unified_memory ||
           facts->settings->xnack != XNACK_AUTO || facts->settings->zero_copy;
}

bool targets_need_xnack(const struct program *program)
{
    for (unsigned vendor = 0; vendor < vendor_count; vendor++) {
        const struct vendor_code *code = vendors[vendor]->code;

        if (code && code->needs_xnack && code->needs_xnack(program, vendor))
            return true;
    }
    return false;
}

static void review_match(struct job *job, const struct gpu *gpu, unsigned speaker)
{
    const struct program *program = &job->facts->program;
    const struct match match = targets_match(job->facts, gpu);
    struct strbuf targets = STRBUF(160), override = STRBUF(80);

    if (!*match.processor || program->target_count == 0)
        return;
    if (*match.override)
        strbuf_add(&override, "", " (by %s)", match.override);
    for (unsigned i = 0; i < program->target_count; i++)
        strbuf_add(&targets, ", ", "%s", program->targets[i].id);
    if (match.images)
        note_reason(&job->notes, "the program has code for %s%s", match.processor, override.text);
    else if (match.certain)
        notes_add(&job->notes, NOTE_WARNING, speaker,
                  "the program is built for %s but the GPU is %s%s, so %s; build it with %s%s",
                  targets.text, match.processor, override.text, outcomes[program->toolchain],
                  vendors[gpu->vendor]->code->flags[program->toolchain], match.processor);
    else
        note_reason(&job->notes, "whether the program has code for %s is not known",
                    match.processor);
}

static void review_gpu(struct job *job, const struct gpu *gpu, unsigned speaker)
{
    const struct vendor *vendor = vendors[gpu->vendor];

    review_match(job, gpu, speaker);
    if (vendor->code && vendor->code->review)
        vendor->code->review(job->facts, gpu, &job->notes, speaker);
    else if (job->facts->settings->zero_copy)
        notes_add(&job->notes, NOTE_WARNING, speaker,
                  "--zero-copy has no effect: %s GPUs have no such setting", vendor->name);
    else if (job->facts->settings->xnack != XNACK_AUTO)
        note_reason(&job->notes, "--xnack means nothing to %s GPUs", vendor->name);
}

/* Unless all ranks are known to run this program and to have the planned GPUs, each answers only
 * for its own. */
void review_targets(struct job *job)
{
    const bool for_all = job->facts->launch.runs_alike && !job->problem.others.exist;
    bool reviewed[MAX_GPUS] = {0};
    const uint16_t *gpus;

    for (unsigned need = 0; targets_matter(job->facts) && need < job->problem.need_count; need++)
        for (unsigned nth = 0, count = job_gpus(job, need, &gpus); nth < count; nth++) {
            if (!for_all && need != job->problem.own_need)
                break;
            if (!reviewed[gpus[nth]])
                review_gpu(job, &job->facts->machine->gpus[gpus[nth]],
                           for_all ? need : SPEAKER_SELF);
            reviewed[gpus[nth]] = true;
        }
}
