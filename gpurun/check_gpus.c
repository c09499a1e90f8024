/* Which GPUs the runtime lists, and which of them a program arrives at. */
#include "check.h"

#include "base/file.h"
#include "base/subprocess.h"
#include "vendor/code.h"
#include "vendor/variables.h"

#include <ctype.h>
#include <errno.h>
#include <glob.h>
#include <string.h>

static bool runtime_ask(const struct vendor_runtime *runtime, const struct idset *wanted,
                        struct shared *devices, struct error *err)
{
    return subprocess_share((struct subprocess){runtime->ask, wanted, .seconds = RUNTIME_TIMEOUT},
                            devices, sizeof(struct devices), err);
}

static void explain_denial(struct check *check, const struct vendor_runtime *runtime)
{
    glob_t files = {0};
    size_t i = 0;

    if (runtime->device_files)
        glob(runtime->device_files, GLOB_BRACE, NULL, &files);
    while (i < files.gl_pathc && file_device_error("%s", files.gl_pathv[i]) != EACCES)
        i++;
    if (i < files.gl_pathc)
        check_fault(check, "no permission on %s: join the group that owns it", files.gl_pathv[i]);
    globfree(&files);
}

/* What the variables of this process leave of a vendor's GPUs. */
static void read_variables(const struct job *job, unsigned vendor, struct gpu_pool *pool)
{
    AUTO(notes) ignored = {0};

    gpu_pool_read(pool, vendor,
                  &(struct list_reading){job->facts->machine, environ, &ignored, .literal = true});
}

static bool device_has_address(const struct device *device)
{
    return pci_compare(device->address, (struct pci_address){0}) != 0;
}

/* MIG instances of one GPU cannot be told apart. */
static bool device_is(const struct device *device, const struct gpu *gpu)
{
    if (*device->uuid && strncmp(device->uuid, gpu->uuid, strlen("GPU-")) == 0)
        return strcmp(device->uuid, gpu->uuid) == 0;
    return !device_has_address(device) || pci_compare(device->address, gpu_address(gpu)) == 0;
}

static bool devices_have_target(const struct devices *devices, const char *target)
{
    for (unsigned i = 0; i < devices->count; i++)
        if (strcmp(devices->at[i].target, target) == 0)
            return true;
    return false;
}

/* Tells only the first difference, since the others follow from it. */
static bool check_list(struct check *check, const struct vendor_runtime *runtime,
                       const struct devices *devices)
{
    const struct gpu_list *list = &check->placement->runtime_gpus;
    char found[PCI_TEXT_SIZE], planned[PCI_TEXT_SIZE];

    for (unsigned place = 0; place < list->count; place++) {
        const struct gpu *gpu = &check->job->facts->machine->gpus[list->at[place]];
        const struct device *device = place < devices->count ? &devices->at[place] : NULL;

        if (device && (check->job->pool.anonymous || device_is(device, gpu)))
            continue;
        check_fault(check, "%s's device %u is %s, not GPU %u at %s", runtime->name, place,
                    device ? pci_format(device->address, found) : "missing", gpu->index,
                    pci_format(gpu_address(gpu), planned));
        if (runtime->unknown_cure && devices->count < list->count &&
            !devices_have_target(devices, gpu->target))
            check_fault(check, "the runtime may not know %s: %s", gpu->target,
                        runtime->unknown_cure);
        return false;
    }
    if (devices->count > list->count)
        check_fault(check, "%s shows %u GPUs, not %u", runtime->name, devices->count, list->count);
    return devices->count == list->count;
}

/* `at` is where the chooser arrives, as a place in the machine, or NOWHERE. */
static void check_choice(struct check *check, const char *chooser, unsigned at, unsigned nth)
{
    const struct gpu *gpus = check->job->facts->machine->gpus;
    const unsigned own = check->placement->gpus.at[nth];
    char found[PCI_TEXT_SIZE], planned[PCI_TEXT_SIZE];

    if (at != own)
        check_fault(check, "%s arrives at %s, not at %s", chooser,
                    at == NOWHERE ? "no GPU" : pci_format(gpu_address(&gpus[at]), found),
                    pci_format(gpu_address(&gpus[own]), planned));
}

static void check_choices(struct check *check, const struct vendor_runtime *runtime,
                          bool has_daemon)
{
    const struct placement *placement = check->placement;
    const struct gpu_list *own = &placement->gpus, *listed = &placement->runtime_gpus;
    const struct facts *facts = check->job->facts;
    const bool picks = check->job->visible == VISIBLE_ALL && own->count == 1;
    struct gpu_pool now = {0};

    read_variables(check->job, check->job->pool.vendor, &now);
    /* The runtime has confirmed its list, also where the variables alone do not lead to it: under
     * a daemon they count its GPUs, and an older driver may read them in another way. */
    if (has_daemon || now.runtime_gpus.count == 0)
        now.gpus = *listed;
    if (facts->settings->as_is && !facts->launch.outer.placed) {
        if (now.gpus.count < check->job->pool.gpus.count)
            check_fault(check, "the lists of GPUs apply one after the other, and leave %s %u of %u",
                        runtime->api, now.gpus.count, check->job->pool.gpus.count);
        if (now.gpus.count > 1)
            check_note(check, "it sees %u GPUs, and is taken to use device rank mod count",
                       now.gpus.count);
        return;
    }
    /* The outer gpurun's --visible is not known, so the rank's GPUs may be anywhere in sight. */
    for (unsigned nth = 0; facts->launch.outer.placed && nth < own->count; nth++)
        if (!now.anonymous &&
            !gpu_list_has(gpu_list_has(listed, own->at[nth]) ? &now.gpus
                                                             : &check->job->pool.listed_gpus,
                          own->at[nth]))
            check_fault(check, "GPU %u was hidden after an outer gpurun chose it",
                        facts->machine->gpus[own->at[nth]].index);
    if (facts->launch.outer.placed)
        return;
    if (now.gpus.count != placement->visible_count) {
        check_fault(check, "%s will see %u GPUs, not %u", runtime->api, now.gpus.count,
                    placement->visible_count);
        return;
    }
    for (unsigned nth = 0, place = 0; nth < own->count && !now.anonymous; nth++)
        if (gpu_list_has(listed, own->at[nth]))
            check_choice(check, picks ? "a program that takes device rank mod count" : runtime->api,
                         now.gpus.at[picks ? placement->rank % now.gpus.count : place++], nth);

    const unsigned device = env_number(environ, "OMP_DEFAULT_DEVICE");
    if (device != placement->default_device)
        check_choice(check, "OpenMP", device < listed->count ? listed->at[device] : NOWHERE, 0);
}

static void check_own_gpu(struct check *check, const struct vendor_runtime *runtime, unsigned nth,
                          const struct device *device)
{
    const struct gpu *gpu = &check->job->facts->machine->gpus[check->placement->gpus.at[nth]];
    char pci[PCI_TEXT_SIZE];

    pci_format(device->address, pci);
    if (!device_has_address(device))
        check_fact(check, "a GPU whose address %s does not tell", runtime->name);
    else if (pci_compare(device->address, gpu_address(gpu)) == 0)
        check_fact(check, "GPU %u %s", gpu->index, pci);
    else
        check_fact(check, "GPU %s", pci);
    if (*device->target)
        strbuf_add(&check->facts, " ", "%s", device->target);
    if (!device->has_queue)
        check_fault(check, "%s takes no work: %s", pci, device->fault.text);
    else if (runtime->check_share)
        runtime->check_share(check, nth, device);
}

/* Whether the runtime is a daemon's client. */
static bool check_planned_gpus(struct check *check, const struct vendor_runtime *runtime)
{
    const struct gpu_list *own = &check->placement->gpus, *listed = &check->placement->runtime_gpus;
    AUTO(shared) answer = {0};
    struct idset wanted = {0};
    struct error err;

    for (unsigned nth = 0; nth < own->count; nth++)
        idset_add(&wanted, gpu_list_find(listed, own->at[nth]));
    if (!runtime_ask(runtime, &wanted, &answer, &err)) {
        check_fault(check, "%s failed: %s", runtime->name, err.text);
        explain_denial(check, runtime);
        return false;
    }
    const struct devices *devices = answer.memory;

    if (check_list(check, runtime, devices))
        check_choices(check, runtime, devices->at->mps);
    for (unsigned nth = 0; nth < own->count; nth++)
        if (gpu_list_find(listed, own->at[nth]) < devices->count)
            check_own_gpu(check, runtime, nth, &devices->at[gpu_list_find(listed, own->at[nth])]);
    return devices->at->mps;
}

/* A runtime that is missing or does not start agrees with a plan that has no GPU, and so does one
 * whose GPUs a layer above it hides. */
static void check_no_gpus(struct check *check, unsigned vendor)
{
    const struct vendor_runtime *runtime = vendors[vendor]->runtime;
    AUTO(shared) answer = {0};
    struct gpu_pool now = {0};
    struct error err;

    if (!runtime || !runtime_ask(runtime, &(struct idset){0}, &answer, &err))
        return;
    const struct devices *devices = answer.memory;

    read_variables(check->job, vendor, &now);
    if (devices->count > 0 && (now.gpus.count > 0 || now.runtime_gpus.count != devices->count))
        check_fault(check, "the plan has no GPU, but %s shows %u", runtime->name, devices->count);
}

/* An empty list, -1 or a word hides the GPUs on purpose; a number or a UUID was to name one. */
static bool lists_name_a_gpu(const struct job *job)
{
    const struct vendor_variables *variables = vendors[job->pool.vendor]->variables;
    struct text names = text_of(variables->lists);
    bool named = false;
    char name[64];

    for (struct text item; text_split(&names, ' ', &item);) {
        text_copy(name, sizeof name, item);
        const struct text list = env_text(job->facts->env, name);

        if (env_get(job->facts->env, name) &&
            (list.length == 0 || (variables->no_gpus && text_is(list, variables->no_gpus))))
            return false;
        named |= list.length > 0 &&
                 (isdigit((unsigned char)*list.start) || text_matches(list, "GPU-* MIG-*"));
    }
    return named;
}

static void renumber(struct gpu_list *list, const struct gpu_list *from, const struct gpu_list *to)
{
    for (unsigned i = 0; i < list->count; i++)
        if (gpu_list_has(from, list->at[i]))
            list->at[i] = to->at[gpu_list_find(from, list->at[i])];
}

struct gpu_list check_runtime_list(const struct job *job, const struct gpu_list *expected)
{
    const struct vendor_runtime *runtime = vendors[job->pool.vendor]->runtime;
    const struct machine *machine = job->facts->machine;
    struct gpu_list found = {0};
    AUTO(shared) answer = {0};
    struct error ignored; /* check_gpus() meets it again */

    if (!runtime || expected->count == 0 ||
        !runtime_ask(runtime, &(struct idset){0}, &answer, &ignored))
        return *expected;
    const struct devices *devices = answer.memory;

    for (unsigned place = 0; place < MIN(devices->count, expected->count); place++) {
        unsigned at = expected->at[place];

        for (unsigned other = 0; other < machine->gpu_count; other++)
            if (!device_is(&devices->at[place], &machine->gpus[at]))
                at = other;
        if (device_is(&devices->at[place], &machine->gpus[at]))
            gpu_list_add(&found, at);
    }
    return found.count == expected->count ? found : *expected;
}

void check_follow_runtime(struct job *job)
{
    struct gpu_pool now = {0};

    /* One of the runtime's devices can be several GPUs of the pool. */
    read_variables(job, job->pool.vendor, &now);
    if (now.runtime_gpus.count > 0)
        job->pool.runtime_gpus = now.runtime_gpus;
    if (job->facts->launch.outer.placed)
        return;
    const struct gpu_list found = check_runtime_list(job, &job->pool.runtime_gpus);

    renumber(&job->problem.sets.members, &job->pool.runtime_gpus, &found);
    renumber(&job->pool.gpus, &job->pool.runtime_gpus, &found);
    job->pool.runtime_gpus = found;
}

bool check_gpus(struct check *check)
{
    const struct machine *machine = check->job->facts->machine;
    const struct vendor *own = vendors[check->job->pool.vendor];
    const bool has_gpus = check->placement->gpus.count > 0;
    bool has_daemon = false;

    if (!has_gpus)
        check_fact(check, "no GPU");
    else if (own->runtime)
        has_daemon = check_planned_gpus(check, own->runtime);
    else
        check_note(check, "gpurun cannot ask %s's runtime", own->name);
    if (check->job->facts->settings->as_is && check->job->facts->launch.ranks != 1)
        check_note(check, "a rank cannot see all that the others were given: gpurun --audit can");
    if (!check->job->facts->launch.outer.placed && check->job->pool.listed == 0 &&
        machine->gpu_count > 0 && lists_name_a_gpu(check->job))
        check_fault(check, "its list of GPUs leaves it none; gpurun --topo shows their numbers");
    if (!has_gpus && *machine->gpu_fault)
        check_fault(check, "%s", machine->gpu_fault);
    for (unsigned vendor = 0; vendor < vendor_count; vendor++) {
        const unsigned hidden = machine->hidden_gpus[vendor];

        if (!has_gpus && !*machine->gpu_fault)
            check_no_gpus(check, vendor);
        if (hidden > 0)
            check_note(check,
                       "a device cgroup or a container shuts out %u %s GPU%s, so GPU-aware MPI "
                       "cannot copy directly to a rank that runs there",
                       hidden, vendors[vendor]->name, plural(hidden));
    }
    return has_daemon;
}
