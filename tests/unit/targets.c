#include "test.h"

#include "base/file.h"
#include "job/steps.h"
#include "program/formats.h"

#include <stdio.h>

/* A node with a rank on each GPU. */
struct scene {
    struct gpu gpus[8];
    struct rank_plan ranks[8];
    char *env[3];
    struct machine machine;
    struct settings settings;
    struct facts facts;
    struct job job;
};

/* Both are blank-separated targets. A test runs in a process of its own, and needs one at a time.
 */
static struct scene *scene_of(const char *gpus, const char *code)
{
    static struct scene scene;
    struct text rest = text_of(code), name;

    notes_free(&scene.job.notes);
    scene = (struct scene){
        .machine.gpus = scene.gpus,
        .facts = {&scene.settings, &scene.machine, .env = scene.env, .launch.runs_alike = true},
        .job = {&scene.facts, .plan.ranks = scene.ranks},
    };
    while (*code && text_split(&rest, ' ', &name))
        CHECK(program_add_target(&scene.facts.program, TOOLCHAIN_LLVM, name));
    for (rest = text_of(gpus); text_split(&rest, ' ', &name);) {
        unsigned at = scene.machine.gpu_count++;

        scene.gpus[at].vendor = text_matches(name, "gfx*") ? VENDOR_AMD : VENDOR_NVIDIA;
        scene.gpus[at].hsa_node = 4 + at;
        text_copy(scene.gpus[at].target, sizeof scene.gpus[at].target, name);
        scene.ranks[scene.job.problem.need_count++].gpu_set = at;
        scene.job.problem.sets.at[at] = (struct gpu_set){(uint16_t)at, 1, 0};
        gpu_list_add(&scene.job.problem.sets.members, at);
    }
    return &scene;
}

static void scene_preset(struct scene *scene, const char *entry)
{
    scene->env[scene->env[0] != NULL] = (char *)entry;
}

static enum fit scene_fit(const struct scene *scene, unsigned gpu)
{
    struct match match = targets_match(&scene->facts, &scene->gpus[gpu]);

    return match.images ? FIT_YES : match.certain ? FIT_NO : FIT_UNKNOWN;
}

/* The only warning, or NULL if there is none. */
static const struct note *scene_warning(struct scene *scene)
{
    const struct note *warning = NULL;

    review_targets(&scene->job);
    for (unsigned i = 0; i < scene->job.notes.count; i++) {
        if (scene->job.notes.items[i].kind == NOTE_WARNING) {
            CHECK_TEXT(warning ? warning->text : NULL, NULL);
            warning = &scene->job.notes.items[i];
        }
    }
    return warning;
}

/* The program of rank 0 sees that HSA_XNACK, and the warning holds those words or there is none. */
static void scene_check(struct scene *scene, const char *xnack, const char *words)
{
    const struct vendor_code *code = vendors[scene->gpus->vendor]->code;
    AUTO(placement) placement = {0};
    const struct note *warning = scene_warning(scene);

    if (code->set_variables)
        code->set_variables(&(struct draft){&placement, &scene->job, .facts = &scene->facts},
                            scene->gpus);
    CHECK_TEXT(placement_get(&placement, scene->env, "HSA_XNACK"), xnack);
    if (!warning || !words || !strstr(warning->text, words))
        CHECK_TEXT(warning ? warning->text : NULL, words);
}

TEST(code_for_one_sramecc_mode_does_not_fit_a_gpu_in_the_other)
{
    struct scene *scene = scene_of("gfx906 gfx906 gfx906", "gfx906:sramecc-");

    scene->gpus[0].sramecc_on = scene->gpus[1].sramecc_off = true;
    CHECK_EQ(scene_fit(scene, 0), FIT_NO);
    CHECK_EQ(scene_fit(scene, 1), FIT_YES);
    CHECK_EQ(scene_fit(scene, 2), FIT_YES);
    scene_preset(scene, "HSA_ENABLE_SRAMECC=0");
    CHECK_EQ(scene_fit(scene, 0), FIT_YES);
}

TEST(code_fits_the_gpus_that_its_vendor_says)
{
    static const struct {
        const char *gpu, *code;
        enum fit fit;
    } cases[] = {
        {"gfx90a", "gfx908 gfx90a:sramecc+:xnack-", FIT_YES},
        {"gfx90a", "gfx90 gfx90c gfx9-generic gfx9-4-generic", FIT_NO},
        {"gfx906", "gfx9-generic:xnack-", FIT_YES},
        {"gfx950", "gfx9-4-generic", FIT_YES},
        {"gfx1036", "gfx10-3-generic", FIT_YES},
        {"gfx1030", "gfx10-1-generic gfx11-generic", FIT_NO},
        {"gfx1151", "gfx11-generic", FIT_YES},
        {"gfx1201", "amdgcnspirv", FIT_YES},
        {"gfx1400", "gfx942 gfx14-generic", FIT_UNKNOWN},
        {"gfx90a", "", FIT_UNKNOWN},
        {"gfx90a", "sm_90", FIT_NO},
        {"sm_90", "amdgcnspirv", FIT_NO},
        {"sm_86", "sm_80", FIT_YES},
        {"sm_80", "sm_75 sm_86 compute_86", FIT_NO},
        {"sm_120", "compute_75", FIT_YES},
        {"sm_90", "sm_90a", FIT_YES},
        {"sm_103", "sm_100a compute_100a compute_90a", FIT_NO},
        {"sm_103", "sm_100f", FIT_YES},
        {"sm_120", "sm_100f compute_100f", FIT_NO},
        {"sm_90", "sm_80 sm_80z", FIT_UNKNOWN},
        {"", "sm_80", FIT_UNKNOWN},
        {"", "gfx90a", FIT_NO},
    };

    for (unsigned i = 0; i < LENGTH(cases); i++) {
        struct scene *scene = scene_of(cases[i].gpu, cases[i].code);

        test_seed(i);
        CHECK_EQ(scene_fit(scene, 0), cases[i].fit);
        CHECK_EQ(scene_warning(scene) != NULL, cases[i].fit == FIT_NO && *cases[i].gpu);
    }
}

TEST(the_override_of_one_node_wins_over_that_of_all)
{
    struct scene *scene = scene_of("gfx90c gfx90c", "gfx90a");

    scene_preset(scene, "HSA_OVERRIDE_GFX_VERSION=9.0.10");
    scene_preset(scene, "HSA_OVERRIDE_GFX_VERSION_5=9.0.0");
    CHECK_EQ(scene_fit(scene, 0), FIT_YES);
    CHECK_EQ(scene_fit(scene, 1), FIT_NO);
    scene_check(scene, NULL, "gfx900 (by HSA_OVERRIDE_GFX_VERSION_5=9.0.0)");
}

TEST(an_override_that_the_runtime_refuses_is_named)
{
    struct scene *scene = scene_of("gfx1031", "gfx1030");

    scene_preset(scene, "HSA_OVERRIDE_GFX_VERSION=gfx1030");
    CHECK_EQ(scene_fit(scene, 0), FIT_UNKNOWN);
    scene_check(scene, NULL, "will not start with 'HSA_OVERRIDE_GFX_VERSION=gfx1030'");
}

TEST(the_first_rank_on_a_wrong_gpu_speaks_for_all)
{
    CHECK_EQ(scene_warning(scene_of("gfx1100 gfx1030 gfx1030", "gfx1100"))->speaker, 1);
}

TEST(a_need_that_may_be_no_rank_raises_no_alarm)
{
    struct scene *scene = scene_of("gfx1100 gfx1030", "gfx1100");

    scene->job.problem.others.exist = true;
    CHECK(!scene_warning(scene));
    scene->job.problem.own_need = 1;
    CHECK_EQ(scene_warning(scene)->speaker, SPEAKER_SELF);
}

TEST(a_long_list_of_targets_leaves_room_for_the_flag)
{
    struct scene *scene = scene_of("gfx90a", "");
    char id[48];

    for (unsigned i = 0; i < MAX_TARGETS; i++) {
        snprintf(id, sizeof id, "gfx%u:sramecc+:xnack-", 1000 + i);
        CHECK(program_add_target(&scene->facts.program, TOOLCHAIN_GCC, text_of(id)));
    }
    scene_check(scene, NULL, "... but the GPU is gfx90a");
    scene_check(scene, NULL, "=-march=gfx90a");
}

TEST(xnack_follows_the_code_the_preset_the_options_and_the_driver)
{
    enum { UNIFIED = 1, PARTIAL = 2, NORETRY_0 = 4, ON = 8, OFF = 16, ZERO_COPY = 32, APU = 64 };
    static const struct {
        const char *gpus, *code;
        unsigned given;
        const char *preset, *xnack, *warning;
    } cases[] = {
        {"gfx90a", "gfx90a", UNIFIED, NULL, "1", NULL},
        {"gfx90a", "gfx90a", UNIFIED, "HSA_XNACK=", "1", NULL},
        {"gfx90a", "gfx90a", UNIFIED, "HSA_XNACK= 1\r", "1", NULL},
        {"gfx90a", "gfx90a", UNIFIED, "HSA_XNACK=0", "0", "HSA_XNACK=0 is set"},
        {"gfx90a", "gfx90a", UNIFIED, "HSA_XNACK=true", "true", "only exactly 1"},
        {"gfx90a", "gfx90a", UNIFIED | NORETRY_0, "HSA_XNACK=true", "true", NULL},
        {"gfx90a", "gfx90a", UNIFIED | OFF, NULL, "0", "--xnack off"},
        {"gfx90a", "gfx90a", UNIFIED | PARTIAL, "HSA_XNACK=0", "0", NULL},
        {"gfx90a", "gfx90a:xnack-", UNIFIED, NULL, NULL, "only for xnack-; build it"},
        {"gfx90a", "gfx90a:xnack- gfx90a:xnack+", UNIFIED, NULL, "1", NULL},
        {"gfx90a", "gfx90a:xnack+", PARTIAL, NULL, "1", NULL},
        {"gfx90a", "gfx90a:xnack+ amdgcnspirv", 0, NULL, NULL, NULL},
        {"gfx90a", "gfx942:xnack+ gfx90a", 0, NULL, NULL, NULL},
        {"gfx90a", "gfx90a:xnack-", NORETRY_0, NULL, "0", NULL},
        {"gfx90a", "gfx90a:xnack-", ON, NULL, "1", "--xnack on was given"},
        {"gfx90a", "gfx90a", NORETRY_0, NULL, NULL, NULL},
        {"gfx908", "gfx908:xnack+", 0, NULL, NULL, "noretry=0"},
        {"gfx908", "gfx908:xnack+", NORETRY_0, NULL, "1", NULL},
        {"gfx908", "gfx908:xnack-", 0, "HSA_XNACK=1", "1", NULL},
        {"gfx1100", "", ON, NULL, "1", "--xnack on has no effect: gfx1100 cannot"},
        {"gfx1100", "gfx1100", UNIFIED | ON, NULL, "1", "needs XNACK, but gfx1100 cannot"},
        {"sm_90", "sm_90", UNIFIED | ON, NULL, NULL, NULL},
        {"sm_90", "", ZERO_COPY, NULL, NULL, "NVIDIA"},
        {"gfx942", "gfx942:xnack-", ZERO_COPY, NULL, NULL, "built only for xnack-"},
        {"gfx942", "", ZERO_COPY, "HSA_XNACK=0", "0", "HSA_XNACK=0 is set"},
        {"gfx942", "", ZERO_COPY, "OMPX_APU_MAPS=0", "1", "OMPX_APU_MAPS=0"},
        {"gfx942", "", ZERO_COPY | APU, "OMPX_APU_MAPS=0", "1", NULL},
        {"gfx942", "", ZERO_COPY | APU, "OMPX_DGPU_MAPS=1", "1", "OMPX_DGPU_MAPS=1"},
        {"gfx90a gfx1030", "gfx90a", UNIFIED, NULL, "1", "the node's gfx1030 cannot"},
    };

    for (unsigned i = 0; i < LENGTH(cases); i++) {
        struct scene *scene = scene_of(cases[i].gpus, cases[i].code);
        unsigned given = cases[i].given;

        test_seed(i);
        scene->job.problem.need_count = 1;
        scene->facts.program.unified_memory = given & UNIFIED;
        scene->facts.program.partial[VENDOR_AMD] = given & PARTIAL;
        scene->machine.xnack_by_default = given & NORETRY_0;
        scene->settings.xnack = given & ON ? XNACK_ON : given & OFF ? XNACK_OFF : XNACK_AUTO;
        scene->settings.zero_copy = given & ZERO_COPY;
        scene->gpus[0].apu = given & APU;
        scene_preset(scene, cases[i].preset);
        scene_check(scene, cases[i].xnack, cases[i].warning);
    }
}

/* A GPU vendor's own tools may be there, and rightly have targets. */
static bool mentions_gpu_code(const char *name)
{
    AUTO_FREE char *path = NULL;
    AUTO_FREE char *piece = NULL;
    size_t size = 0;
    bool found = false;

    CHECK(asprintf(&path, "/usr/bin/%s", name) > 0);
    FILE *file = fopen(path, "r");
    CHECK(file);
    while (!found && getdelim(&piece, &size, '\0', file) > 0)
        found =
            text_matches(text_of(piece), ".nv_fatbin .hip_fatbin .llvm.offloading GOMP_offload*");
    fclose(file);
    return found;
}

TEST(no_program_in_usr_bin_raises_an_alarm)
{
    AUTO(listing) listing = file_list("/usr/bin");

    CHECK(listing.count > 50);
    for (size_t i = 0; i < listing.count; i++) {
        const char *name = listing.entries[i]->d_name;
        struct scene *scene = scene_of("gfx1100", "");

        program_read(&scene->facts.program, name, "/usr/bin");
        if (scene_warning(scene) && !mentions_gpu_code(name))
            CHECK_TEXT(name, NULL);
    }
}
