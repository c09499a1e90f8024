/* Whose the rank's list of GPUs is. */
#include "launch/launcher.h"

#include "base/proc.h"
#include "vendor/variables.h"

#include <string.h>

/* What some words say of one variable, as in `-x NAME=value`, `-genv NAME value` or an
 * environment. */
struct mentions {
    bool any, same, other;
};

static struct mentions mentions_find(struct reader *reader,
                                     char *const *(*words_of)(struct reader *, unsigned),
                                     const char *name, const char *value)
{
    const size_t length = strlen(name);
    struct mentions found = {0};

    for (unsigned nth = 0; nth < LAUNCHER_PROCESSES; nth++)
        for (char *const *word = words_of(reader, nth); *word; word++) {
            if (strncmp(*word, name, length) != 0 || !strchr("=", (*word)[length]))
                continue;
            const char *given = (*word)[length] ? *word + length + 1 : word[1];
            bool same = given && value && strcmp(given, value) == 0;

            found.any = true;
            found.same |= same;
            found.other |= !same && (*word)[length];
        }
    return found;
}

/* The oldest process in sight already had its rank, as in a container. Otherwise a launcher that is
 * not among the ancestors is a script that sets the variables itself. */
static bool launcher_is_hidden(const struct reader *reader)
{
    AUTO_FREE char **oldest = proc_read_words(reader->task, "environ");

    return oldest && env_get(oldest, reader->launcher->rank_var);
}

/* Unless the launcher is seen to have a variable, a wrapper may have computed it by rank. In
 * `mpirun A : B`, one on the command line may be for one part only. */
static bool variable_is_common(struct reader *reader, const char *name)
{
    const char *value = env_get(reader->env, name);
    struct mentions given = mentions_find(reader, reader_command, name, value);

    if (given.any && mentions_find(reader, reader_command, ":", NULL).any)
        return false;
    if (!value || (given.same && !given.other))
        return true;
    if (!reader->pids[0])
        return !launcher_is_hidden(reader);
    given = mentions_find(reader, reader_environment, name, value);
    return given.same && !given.other;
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
            if (!variable_is_common(reader, name))
                return LISTS_UNKNOWN;
        }
    }
    return LISTS_COMMON;
}

/* Each group's variable is a list such as "id:1,slots:1;id:0,slots:2". */
static bool read_ctest_grants(char *const *env, struct launch *launch, struct error *err)
{
    unsigned groups = MIN(env_number(env, "CTEST_RESOURCE_GROUP_COUNT"), MAX_RANKS);

    for (unsigned group = 0; group < groups; group++) {
        char name[64];

        snprintf(name, sizeof name, "CTEST_RESOURCE_GROUP_%u_GPUS", group);
        struct text grants = env_text(env, name);
        for (struct text grant, id; text_split(&grants, ';', &grant) && grant.length > 0;) {
            unsigned place;

            text_split(&grant, ',', &id);
            if (!text_skip(&id, "id:") || !text_to_unsigned(id, &place) || place >= IDSET_LIMIT)
                return fail(err, "%s grants the GPU '%.*s', but its id must be a GPU's number",
                            name, TEXT_QUOTE(id));
            idset_add(&launch->granted_gpus, place);
        }
    }
    return true;
}

bool gpus_read(struct reader *reader, struct launch *launch, struct error *err)
{
    launch->lists = find_lists(reader, launch);
    return read_ctest_grants(reader->env, launch, err);
}
