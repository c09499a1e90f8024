/* Whose the rank's list of GPUs is. */
#include "launch/launcher.h"

#include "base/file.h"
#include "base/kernel.h"
#include "base/proc.h"
#include "vendor/variables.h"

#include <ctype.h>
#include <string.h>

enum { MAX_GPU_FILE = 1 << 20 };

/* The oldest process in sight already had its rank, as in a container. Otherwise a launcher that is
 * not among the ancestors is a script that sets the variables itself. */
static bool launcher_is_hidden(const struct reader *reader)
{
    AUTO_FREE char **oldest = proc_read_words(reader->task, "environ");

    return oldest && env_get(oldest, reader->launcher->rank_var);
}

static bool mentions_give(struct mentions given, const char *value)
{
    return given.value && !given.conflict && strcmp(given.value, value) == 0;
}

/* Unless the launcher is seen to have a variable, a wrapper may have computed it by rank. In
 * `mpirun A : B`, one on the command line may be for one part only. */
static bool variable_is_common(struct reader *reader, const struct launch *launch, const char *name)
{
    const char *value = env_get(reader->env, name);
    struct mentions given = mentions_find(reader, reader_command, name);

    if (given.any && launch->parts != PARTS_ONE)
        return false;
    if (!value || mentions_give(given, value))
        return true;
    if (!reader->pids[0])
        return !launcher_is_hidden(reader);
    return mentions_give(mentions_find(reader, reader_environment, name), value);
}

static enum gpu_lists find_lists(struct reader *reader, const struct launch *launch)
{
    const struct launch_override override = reader->override;

    if (!reader->launcher || launch->ranks == 1 || override.imagined ||
        (reader->launched != launch->ranks && reader->launched != RANKS_UNKNOWN))
        return LISTS_COMMON;
    /* With --ranks the user has said who shares, but a scheduler knows better. */
    if (launch->job_gpus > 0)
        return launch->lists;
    if (override.ranks && !override.only_counts)
        return LISTS_COMMON;
    if (reader->launcher->lists != LISTS_COMMON)
        return reader->launcher->lists;
    for (unsigned vendor = 0; vendor < vendor_count; vendor++) {
        struct text names = text_of(vendors[vendor]->variables->lists);
        char name[64];

        for (struct text item; text_split(&names, ' ', &item);) {
            text_copy(name, sizeof name, item);
            if (!variable_is_common(reader, launch, name))
                return LISTS_UNKNOWN;
        }
    }
    return LISTS_COMMON;
}

/* Names the variable of one of CTest's resource groups, which holds a list such as
 * "id:1,slots:1;id:0,slots:2". False after the last. A project names its resources itself, and
 * tells Kokkos which are the GPUs. */
static bool name_grant(char *const *env, unsigned group, char name[static GRANT_NAME_SIZE])
{
    if (group >= MIN(env_number(env, "CTEST_RESOURCE_GROUP_COUNT"), MAX_RANKS))
        return false;
    const char *type = env_get(env, "CTEST_KOKKOS_DEVICE_TYPE");
    const bool fits = text_format(name, GRANT_NAME_SIZE, "CTEST_RESOURCE_GROUP_%u_%s", group,
                                  type && *type ? type : "gpus");

    for (char *letter = name; *letter; letter++)
        *letter = (char)toupper((unsigned char)*letter);
    return fits;
}

/* Splits the next grant into its id and the rest. */
static bool next_grant(struct text *grants, struct text *id, struct text *rest)
{
    return text_split(grants, ';', rest) && rest->length > 0 && text_split(rest, ',', id) &&
           (text_skip(id, "id:") || id->length > 0);
}

static bool read_ctest_grants(char *const *env, struct launch *launch, struct error *err)
{
    char name[GRANT_NAME_SIZE];
    unsigned place;

    for (unsigned group = 0; name_grant(env, group, name); group++)
        for (struct text grants = env_text(env, name), id, rest; next_grant(&grants, &id, &rest);) {
            if (!text_to_unsigned(id, &place) || place >= IDSET_LIMIT)
                return fail(err, "%s grants the GPU '%.*s', but its id must be a GPU's number",
                            name, TEXT_QUOTE(id));
            idset_add(&launch->granted_gpus, place);
        }
    return true;
}

bool launch_renumber_grant(char *const *env, unsigned group, const uint16_t *places, unsigned count,
                           char name[static GRANT_NAME_SIZE], struct strbuf *value)
{
    unsigned place;

    if (!name_grant(env, group, name))
        return false;
    for (struct text grants = env_text(env, name), id, rest; next_grant(&grants, &id, &rest);)
        strbuf_add(value, ";", "id:%u%s%.*s",
                   text_to_unsigned(id, &place) && place < count ? places[place] : 0,
                   rest.start ? "," : "", (int)rest.length, rest.start ? rest.start : "");
    return true;
}

/* Each item ends in a GPU's number: "2 3", "gpu2 gpu3", "CUDA2, CUDA3", "node7-gpu2". A UUID
 * or an amount such as "2.000000" does not. */
static void read_numbered_names(const char *names, struct idset *gpus)
{
    static const char separators[] = " ,\t\r\n";

    for (const char *end; *(names += strspn(names, separators)); names = end) {
        const char *digits = end = names + strcspn(names, separators);
        unsigned number;

        while (digits > names && isdigit((unsigned char)digits[-1]))
            digits--;
        if (!text_to_unsigned((struct text){digits, (size_t)(end - digits)}, &number) ||
            number >= MAX_GPUS || text_matches(text_of(names), "MIG-*") ||
            strncmp(names, "GPU-", 4) == 0 || (digits > names && digits[-1] == '.')) {
            *gpus = (struct idset){0};
            return;
        }
        idset_add(gpus, number);
    }
}

/* Grid Engine, HTCondor and Torque can grant GPUs and leave it to the job to set a list. */
static void read_schedulers_grant(char *const *env, struct launch *launch)
{
    const char *entry = env_find(env, "SGE_HGR_gpu SGE_HGR_GPU SGE_HGR_gpus SGE_HGR_GPUS "
                                      "SGE_HGR_gpu_card SGE_HGR_cuda SGE_GPU _CONDOR_AssignedGPUs");
    const char *file = env_get(env, "PBS_GPUFILE");

    if (entry) {
        launch->schedulers_grant = entry;
        read_numbered_names(strchr(entry, '=') + 1, &launch->schedulers_gpus);
        return;
    }
    AUTO_FREE char *lines = file ? malloc(MAX_GPU_FILE) : NULL;

    if (!lines || file_read(lines, MAX_GPU_FILE, "%s", file) <= 0)
        return;
    char *host = HOST_NAME();

    host[strcspn(host, ".")] = '\0';
    for (char *rest = lines, *line; (line = strsep(&rest, "\n"));)
        if (strncasecmp(line, host, strlen(host)) == 0 &&
            text_matches(text_of(line + strlen(host)), "-gpu* .*")) {
            launch->schedulers_grant = env_find(env, "PBS_GPUFILE");
            read_numbered_names(line, &launch->schedulers_gpus);
        }
}

bool gpus_read(struct reader *reader, struct launch *launch, struct error *err)
{
    launch->lists = find_lists(reader, launch);
    if (launch->parts != PARTS_ONE && launch->lists != LISTS_COMMON)
        launch->parts = PARTS_FIXED;
    read_schedulers_grant(reader->env, launch);
    return read_ctest_grants(reader->env, launch, err);
}
