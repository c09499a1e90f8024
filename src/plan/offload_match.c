#include "plan/offload_match.h"

#include "base/env.h"
#include "plan/offload.h"

#include <stdio.h>
#include <string.h>

static const struct family {
    const char *name, *members;
} families[] = {
    {"gfx9-generic", "gfx900 gfx902 gfx904 gfx906 gfx909 gfx90c"},
    {"gfx9-4-generic", "gfx94* gfx95*"},
    {"gfx10-1-generic", "gfx101*"},
    {"gfx10-3-generic", "gfx103*"},
    {"gfx11-generic", "gfx11*"},
    {"gfx12-generic", "gfx12*"},
    {"amdgcnspirv", "*"},
};

static enum fit amd_fit(const char *id, const char *processor)
{
    struct text name = {id, strcspn(id, ":")};

    for (size_t i = 0; i < LENGTH(families); i++)
        if (text_is(name, families[i].name))
            return text_matches(text_of(processor), families[i].members) ? FIT_YES : FIT_NO;
    if (text_is(name, processor))
        return FIT_YES;
    return memchr(name.start, '-', name.length) ? FIT_UNKNOWN : FIT_NO; /* a later family */
}

struct sm {
    bool ptx;
    unsigned version; /* major times ten, plus minor */
    bool specific, family;
};

static bool sm_parse(const char *id, struct sm *sm)
{
    struct text rest = text_of(id);

    sm->ptx = text_skip(&rest, "compute_");
    if (!sm->ptx && !text_skip(&rest, "sm_"))
        return false;
    struct text digits = {rest.start, strspn(rest.start, "0123456789")};
    struct text suffix = text_of(rest.start + digits.length);

    sm->specific = text_is(suffix, "a");
    sm->family = text_is(suffix, "f");
    return text_to_unsigned(digits, &sm->version) &&
           (sm->specific || sm->family || suffix.length == 0);
}

static enum fit nvidia_fit(const char *id, const char *processor)
{
    struct sm code, gpu;

    if (!sm_parse(id, &code) || !sm_parse(processor, &gpu))
        return FIT_UNKNOWN;
    if (code.specific ? code.version != gpu.version : code.version > gpu.version)
        return FIT_NO;
    return (code.ptx && !code.family) || code.version / 10 == gpu.version / 10 ? FIT_YES : FIT_NO;
}

static enum fit (*const vendor_fit[VENDOR_COUNT])(const char *id, const char *processor) = {
    [VENDOR_AMD] = amd_fit,
    [VENDOR_NVIDIA] = nvidia_fit,
};

static void match_override(struct match *match, char *const *env, const struct gpu *gpu)
{
    char name[40] = "HSA_OVERRIDE_GFX_VERSION", more;
    size_t stem = strlen(name);
    unsigned major, minor, step;

    snprintf(name + stem, sizeof name - stem, "_%u", gpu->hsa_node);
    if (!env_get(env, name))
        name[stem] = '\0';
    const char *version = env_get(env, name);
    if (!version)
        return;
    snprintf(match->override, sizeof match->override, "%s=%.20s", name, version);
    /* NOLINTNEXTLINE(cert-err34-c): the runtime's own test, so that the two agree on any text */
    int fields = sscanf(version, "%u.%u.%u%c", &major, &minor, &step, &more);

    match->bad_override = fields != 3 || major > 63 || minor > 255 || step > 255;
    match->processor[0] = '\0';
    if (!match->bad_override)
        snprintf(match->processor, sizeof match->processor, "gfx%u%x%x", major, minor, step);
}

struct match match_images(const struct facts *facts, const struct gpu *gpu)
{
    const struct program *program = facts->program;
    struct match match = {.certain = program->target_count > 0 && !program->partial[gpu->vendor]};
    const char *wrong_sramecc = env_get(facts->job->env, "HSA_ENABLE_SRAMECC") ? NULL
                                : gpu->sramecc_on                              ? ":sramecc-"
                                : gpu->sramecc_off                             ? ":sramecc+"
                                                                               : NULL;

    text_copy(match.processor, sizeof match.processor, text_of(gpu->target));
    if (gpu->vendor == VENDOR_AMD && program_has_code_for(program, VENDOR_AMD))
        match_override(&match, facts->job->env, gpu);
    for (unsigned i = 0; i < program->target_count; i++) {
        const char *id = program->targets[i].id;

        if (program->targets[i].vendor != gpu->vendor)
            continue;
        enum fit fit =
            match.processor[0] ? vendor_fit[gpu->vendor](id, match.processor) : FIT_UNKNOWN;

        if (wrong_sramecc && strstr(id, wrong_sramecc))
            fit = FIT_NO;
        if (fit == FIT_YES && !match.with_xnack && !match.without_xnack)
            match.first_image = i;
        match.certain &= fit != FIT_UNKNOWN;
        match.with_xnack |= fit == FIT_YES && !strstr(id, ":xnack-");
        match.without_xnack |= fit == FIT_YES && !strstr(id, ":xnack+");
    }
    return match;
}

enum fit offload_fit(const struct facts *facts, const struct gpu *gpu)
{
    struct match match = match_images(facts, gpu);

    if (match.with_xnack || match.without_xnack)
        return FIT_YES;
    return match.certain ? FIT_NO : FIT_UNKNOWN;
}

unsigned offload_device_number(const struct facts *facts, const struct gpu_list *shown,
                               unsigned place)
{
    const struct gpu *gpus = facts->machine->gpus;
    unsigned number = 0;

    if (facts->program->toolchain != TOOLCHAIN_LLVM ||
        offload_fit(facts, &gpus[shown->at[place]]) != FIT_YES)
        return place;
    unsigned own_image = match_images(facts, &gpus[shown->at[place]]).first_image;

    for (unsigned other = 0; other < shown->count; other++) {
        struct match match = match_images(facts, &gpus[shown->at[other]]);

        number += (match.with_xnack || match.without_xnack) &&
                  (match.first_image == own_image ? other < place : match.first_image < own_image);
    }
    return number;
}
