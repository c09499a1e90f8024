#include "plan/offload.h"

#include "plan/offload_match.h"
#include "plan/offload_xnack.h"

#include <stdio.h>
#include <string.h>

#define NO_KERNELS "its kernels cannot start"

/* What becomes of a program without code for its GPU, and the flag that takes the GPU's name. */
static const struct toolchain_words {
    const char *outcome, *flag[VENDOR_COUNT];
} toolchains[TOOLCHAIN_COUNT] = {
    [TOOLCHAIN_LLVM] = {"its target regions will run on the CPU",
                        {"--offload-arch=", "--offload-arch="}},
    [TOOLCHAIN_GCC] = {"its target regions cannot run there",
                       {"-foffload-options=amdgcn-amdhsa=-march=",
                        "-foffload-options=nvptx-none=-march-map="}},
    [TOOLCHAIN_HIP] = {NO_KERNELS, {"--offload-arch=", "nvcc -arch="}},
    [TOOLCHAIN_CUDA] = {NO_KERNELS, {"hipcc --offload-arch=", "-arch="}},
};

/* A list that does not fit ends in "...". */
static void targets_format(const struct program *program, char *buffer, size_t size)
{
    size_t length = 0;

    buffer[0] = '\0';
    for (unsigned i = 0; i < program->target_count; i++) {
        const char *id = program->targets[i].id;
        bool fits = length + strlen(id) + sizeof ", , ..." <= size;

        length += (size_t)snprintf(buffer + length, size - length, "%s%s", i ? ", " : "",
                                   fits ? id : "...");
        if (!fits)
            return;
    }
}

static void offload_review_targets(struct plan *plan, const struct gpu *gpu, unsigned row)
{
    const struct program *program = plan->facts.program;
    const struct toolchain_words *words = &toolchains[program->toolchain];
    struct match match = match_images(&plan->facts, gpu);
    char targets[160], disguise[80] = "";

    if (match.bad_override)
        notes_add(&plan->notes, NOTE_WARNING, row,
                  "the runtime will not start with '%s'; a version is written like 10.3.0",
                  match.override);
    if (!match.processor[0] || program->target_count == 0)
        return;
    if (match.override[0])
        snprintf(disguise, sizeof disguise, " (by %s)", match.override);
    if (match.with_xnack || match.without_xnack) {
        note_reason(&plan->notes, "the program has code for %s%s", match.processor, disguise);
    } else if (match.certain) {
        targets_format(program, targets, sizeof targets);
        notes_add(&plan->notes, NOTE_WARNING, row,
                  "the program is built for %s but the GPU is %s%s, so %s; build it with %s%s",
                  targets, match.processor, disguise, words->outcome, words->flag[gpu->vendor],
                  match.processor);
    } else {
        note_reason(&plan->notes, "whether the program has code for %s is not known",
                    match.processor);
    }
}

/* Without a plan of the whole node another row may be no rank at all. It then counts only as the
 * speaker for GPUs like this rank's own. */
static bool offload_concerns(const struct plan *plan, const struct gpu *gpu)
{
    for (unsigned nth = 0; !plan->whole_node && nth < plan->gpus_per_row; nth++)
        if (strcmp(plan_gpu(plan, plan->own_row, nth)->target, gpu->target) == 0)
            return true;
    return plan->whole_node;
}

/* Spares the common case a look at each GPU of each row. */
static bool offload_matters(const struct facts *facts)
{
    return facts->program->target_count > 0 || facts->program->unified_memory ||
           facts->request->xnack != XNACK_AUTO || facts->request->zero_copy;
}

void offload_review(struct plan *plan)
{
    const struct facts *facts = &plan->facts;
    bool reviewed[MAX_GPUS] = {0};

    if (!offload_matters(facts))
        return;
    for (unsigned row = 0; row < plan->row_count; row++) {
        for (unsigned nth = 0; nth < plan->gpus_per_row; nth++) {
            const struct gpu *gpu = plan_gpu(plan, row, nth);
            bool *done = &reviewed[gpu - facts->machine->gpus];

            if (!*done && offload_concerns(plan, gpu)) {
                offload_review_targets(plan, gpu, row);
                xnack_review(plan, gpu, row);
            }
            *done = true;
        }
    }
}

void offload_set_variables(struct placement *placement)
{
    if (offload_matters(&placement->plan->facts))
        xnack_set_variables(placement);
    if (placement->plan->facts.request->strict)
        placement_offer(placement, "OMP_TARGET_OFFLOAD", "mandatory");
}
