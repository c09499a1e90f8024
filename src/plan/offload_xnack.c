#include "plan/offload_xnack.h"

#include "base/env.h"
#include "plan/offload_match.h"

#include <stdio.h>
#include <string.h>

/* What stands between a process and the mode that it needs, in words; empty if nothing does. */
struct obstacle {
    char text[200];
};

#define OBSTACLE(obstacle, ...) snprintf((obstacle).text, sizeof(obstacle).text, __VA_ARGS__)

/* Why the driver refuses XNACK to a process that has this GPU, or NULL if it may grant it. */
static const char *xnack_refusal(const struct machine *machine, const struct gpu *gpu)
{
    struct text target = text_of(gpu->target);

    if (text_matches(target, "gfx10* gfx11* gfx120*"))
        return "cannot do XNACK";
    if (text_matches(target, "gfx900 gfx906 gfx908") && !machine->xnack_by_default &&
        !machine->described)
        return "does XNACK only if amdgpu is loaded with noretry=0";
    return NULL;
}

/* The mode belongs to the process, so the driver asks every GPU that it may open. */
static struct obstacle xnack_hardware_obstacle(const struct machine *machine, const struct gpu *own)
{
    struct obstacle obstacle = {0};
    const char *refusal = xnack_refusal(machine, own);

    if (refusal)
        OBSTACLE(obstacle, "%s %s", own->target, refusal);
    for (unsigned i = 0; !refusal && i < machine->gpu_count; i++) {
        refusal = xnack_refusal(machine, &machine->gpus[i]);
        if (refusal)
            OBSTACLE(obstacle, "the node's %s %s, and all GPUs that a process can open must agree",
                     machine->gpus[i].target, refusal);
    }
    return obstacle;
}

/* The mode that the program's code for this GPU needs; XNACK_AUTO if it runs either way. */
static enum xnack xnack_needed(const struct facts *facts, const struct match *match)
{
    if (match->with_xnack != match->without_xnack)
        return match->with_xnack ? XNACK_ON : XNACK_OFF;
    return facts->program->unified_memory && program_needs_xnack(facts->program) ? XNACK_ON
                                                                                 : XNACK_AUTO;
}

static const char *xnack_value(enum xnack mode)
{
    return mode == XNACK_ON ? "1" : "0";
}

/* What gpurun makes of HSA_XNACK for this GPU; XNACK_AUTO leaves it alone. */
static enum xnack xnack_choose(const struct facts *facts, const struct gpu *gpu, enum xnack needed)
{
    struct text preset = env_text(facts->job->env, "HSA_XNACK");
    enum xnack mode = needed == XNACK_AUTO && facts->request->zero_copy ? XNACK_ON : needed;

    if (facts->request->xnack != XNACK_AUTO)
        return facts->request->xnack;
    if (mode == XNACK_AUTO)
        return mode;
    /* A preset that agrees is written again, since the runtime ignores "1" with a blank after it.
     */
    if (preset.length > 0)
        return text_is(preset, xnack_value(mode)) ? mode : XNACK_AUTO;
    if (mode == XNACK_ON ? xnack_refusal(facts->machine, gpu) != NULL
                         : !facts->machine->xnack_by_default)
        return XNACK_AUTO;
    return mode;
}

static struct obstacle xnack_obstacle(const struct facts *facts, const struct gpu *gpu,
                                      enum xnack wanted, enum xnack chosen)
{
    struct obstacle obstacle = xnack_hardware_obstacle(facts->machine, gpu);
    struct text preset = env_text(facts->job->env, "HSA_XNACK");
    const char *exact = env_get(facts->job->env, "HSA_XNACK");
    bool on = wanted == XNACK_ON;

    if (obstacle.text[0]) /* it is off, whatever is asked */
        return on ? obstacle : (struct obstacle){0};
    if (chosen == wanted)
        return obstacle;
    if (facts->request->xnack != XNACK_AUTO)
        OBSTACLE(obstacle, "--xnack %s was given", on ? "off" : "on");
    else if (chosen == XNACK_AUTO && exact && strcmp(exact, on ? "0" : "1") == 0)
        OBSTACLE(obstacle, "HSA_XNACK=%s is set; unset it", exact);
    else if (preset.length > 0 && facts->machine->xnack_by_default != on)
        OBSTACLE(obstacle, "HSA_XNACK=%.*s is set, and only exactly %s turns it %s; unset it",
                 (int)MIN(preset.length, 32), preset.start, xnack_value(wanted), on ? "on" : "off");
    return obstacle;
}

/* The OpenMP runtime maps without copies by itself on an APU, and elsewhere when it is told to. */
static struct obstacle zero_copy_obstacle(const struct facts *facts, const struct gpu *gpu,
                                          enum xnack needed, enum xnack chosen)
{
    const char *name = gpu->apu ? "OMPX_DGPU_MAPS" : "OMPX_APU_MAPS";
    struct text maps = env_text(facts->job->env, name);
    struct obstacle obstacle = {0};

    if (needed == XNACK_OFF)
        OBSTACLE(obstacle, "it needs XNACK, but the program is built only for xnack-");
    else if (text_matches(maps, gpu->apu ? "1 true on yes" : "0 false off no"))
        OBSTACLE(obstacle, "%s=%.*s asks for copies; unset it", name, TEXT_ARGS(maps));
    else {
        struct obstacle cause = xnack_obstacle(facts, gpu, XNACK_ON, chosen);

        if (cause.text[0])
            OBSTACLE(obstacle, "it needs XNACK, but %.170s", cause.text);
    }
    return obstacle;
}

/* False if the program will not get the mode that it needs. */
static bool xnack_review_program(struct plan *plan, const struct gpu *gpu, unsigned row,
                                 const struct match *match, enum xnack chosen)
{
    bool unified = plan->facts.program->unified_memory;
    enum xnack needed = xnack_needed(&plan->facts, match);
    const char *need = needed == XNACK_OFF ? "is built only for xnack- and so needs XNACK off"
                       : unified           ? "requires unified_shared_memory and so needs XNACK"
                                           : "is built only for xnack+ and so needs XNACK";

    if (needed == XNACK_AUTO)
        return true;
    struct obstacle obstacle = xnack_obstacle(&plan->facts, gpu, needed, chosen);
    enum note_kind kind = match->certain ? NOTE_WARNING : NOTE_REASON;

    if (unified && needed == XNACK_OFF)
        notes_add(&plan->notes, kind, row,
                  "the program requires unified_shared_memory, but is built only for xnack-; "
                  "build it with --offload-arch=%s",
                  match->processor);
    else if (obstacle.text[0])
        notes_add(&plan->notes, kind, row, "the program %s, but %s", need, obstacle.text);
    else if (chosen == needed)
        note_reason(&plan->notes, "HSA_XNACK=%s: the program %s", xnack_value(chosen), need);
    return !obstacle.text[0];
}

static void xnack_review_amd(struct plan *plan, const struct gpu *gpu, unsigned row)
{
    const struct facts *facts = &plan->facts;
    struct match match = match_images(facts, gpu);
    enum xnack needed = xnack_needed(facts, &match), chosen = xnack_choose(facts, gpu, needed);
    struct obstacle obstacle;

    if (!xnack_review_program(plan, gpu, row, &match, chosen) && match.certain)
        return; /* the options would only repeat that warning */
    if (facts->request->zero_copy) {
        obstacle = zero_copy_obstacle(facts, gpu, needed, chosen);
        if (obstacle.text[0])
            notes_add(&plan->notes, NOTE_WARNING, row, "--zero-copy has no effect: %s",
                      obstacle.text);
        else
            note_reason(&plan->notes, "--zero-copy: %s",
                        gpu->apu ? "an APU needs only HSA_XNACK=1"
                                 : "a discrete GPU needs HSA_XNACK=1 and OMPX_APU_MAPS=1");
    } else if (facts->request->xnack == XNACK_ON) {
        obstacle = xnack_hardware_obstacle(facts->machine, gpu);
        if (obstacle.text[0])
            notes_add(&plan->notes, NOTE_WARNING, row, "--xnack on has no effect: %s",
                      obstacle.text);
    }
}

void xnack_review(struct plan *plan, const struct gpu *gpu, unsigned row)
{
    if (gpu->vendor == VENDOR_AMD)
        xnack_review_amd(plan, gpu, row);
    else if (plan->facts.request->zero_copy)
        notes_add(&plan->notes, NOTE_WARNING, row,
                  "--zero-copy has no effect: %s GPUs have no such setting",
                  vendor_name(gpu->vendor));
    else if (plan->facts.request->xnack != XNACK_AUTO)
        note_reason(&plan->notes, "--xnack means nothing to %s GPUs", vendor_name(gpu->vendor));
}

void xnack_set_variables(struct placement *placement)
{
    const struct plan *plan = placement->plan;
    const struct facts *facts = &plan->facts;

    for (unsigned nth = 0; nth < plan->gpus_per_row; nth++) {
        const struct gpu *gpu = plan_gpu(plan, placement->row, nth);

        if (gpu->vendor != VENDOR_AMD)
            continue;
        struct match match = match_images(facts, gpu);
        enum xnack needed = xnack_needed(facts, &match), chosen = xnack_choose(facts, gpu, needed);

        if (chosen != XNACK_AUTO)
            placement_set(placement, "HSA_XNACK", "%s", xnack_value(chosen));
        if (facts->request->zero_copy && !gpu->apu &&
            !zero_copy_obstacle(facts, gpu, needed, chosen).text[0])
            placement_offer(placement, "OMPX_APU_MAPS", "1");
    }
}
