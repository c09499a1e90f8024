/* Whose the rank's list of GPUs is. */
#include "job/resources.h"

#include "base/env.h"

#include <stdio.h>
#include <string.h>

/* The next value in `-x NAME=value`, `-genv NAME value` or an environment, or NULL. */
static const char *next_value(const struct words *words, const char **word, const char *name)
{
    size_t length = strlen(name);

    while ((*word = words_next(words, *word)))
        if (strncmp(*word, name, length) == 0 && (!(*word)[length] || (*word)[length] == '='))
            return (*word)[length] ? *word + length + 1 : words_next(words, *word);
    return NULL;
}

static bool launcher_has(const struct words *words, const char *name, const char *value)
{
    bool found = false;

    for (const char *word = NULL, *given; (given = next_value(words, &word, name));)
        if (strcmp(given, value) == 0)
            found = true;
        else if (strchr(word, '='))
            return false;
    return found;
}

/* In `mpirun A : B`, a variable on the command line may be for one part only. */
static bool is_given_to_parts(const struct words *command, const char *name)
{
    const char *word = NULL;
    bool has_parts = false;

    while ((word = words_next(command, word)))
        has_parts |= strcmp(word, ":") == 0;
    return has_parts && next_value(command, &word, name);
}

/* The oldest process in sight already had its rank, as in a container. Otherwise a launcher that is
 * not among the ancestors is a script that sets the variables itself. */
static bool launcher_is_hidden(const struct launcher *launcher, const struct ancestry *ancestry)
{
    AUTO(words) oldest = {0};
    const char *word = NULL;

    words_add_environments(&oldest, &(struct ancestry){.pid = ancestry->task});
    return next_value(&oldest, &word, launcher->rank_var);
}

enum gpu_lists resources_read_lists(const struct job *job, const struct launcher *launcher,
                                    const struct ancestry *ancestry, const struct words *command)
{
    static const char *const lists[] = {"ROCR_VISIBLE_DEVICES", "HIP_VISIBLE_DEVICES",
                                        "CUDA_VISIBLE_DEVICES"};
    AUTO(words) inherited = {0};

    if (!launcher || job->ranks == 1)
        return LISTS_COMMON;
    if (job->step.gpus > 0)
        return LISTS_SLURM;
    if (launcher->deals_gpus)
        return LISTS_UNPROVEN;
    /* Unless the launcher is seen to have a list, a wrapper may have computed it by rank. */
    for (size_t i = 0; i < LENGTH(lists); i++) {
        const char *value = env_get(job->env, lists[i]);

        if (is_given_to_parts(command, lists[i]))
            return LISTS_WRAPPED;
        if (!value || launcher_has(command, lists[i], value))
            continue;
        if (!ancestry->pid)
            return launcher_is_hidden(launcher, ancestry) ? LISTS_WRAPPED : LISTS_COMMON;
        if (!inherited.text)
            words_add_environments(&inherited, ancestry);
        if (!launcher_has(&inherited, lists[i], value))
            return LISTS_WRAPPED;
    }
    return LISTS_COMMON;
}

/* Each group's variable is a list such as "id:1,slots:1;id:0,slots:2". */
bool resources_read_ctest(struct job *job, struct error *err)
{
    unsigned groups = MIN(env_number(job->env, "CTEST_RESOURCE_GROUP_COUNT"), MAX_RANKS);

    for (unsigned group = 0; group < groups; group++) {
        char name[64];

        snprintf(name, sizeof name, "CTEST_RESOURCE_GROUP_%u_GPUS", group);
        struct text grants = env_text(job->env, name);
        for (struct text grant, id; text_split(&grants, ';', &grant) && grant.length > 0;) {
            unsigned place;

            text_split(&grant, ',', &id);
            if (!text_skip(&id, "id:") || !text_to_unsigned(id, &place) || place >= IDSET_LIMIT)
                return fail(err, "%s grants the GPU '%.*s', but its id must be a GPU's number",
                            name, TEXT_QUOTE(id));
            idset_add(&job->granted_gpus, place);
        }
    }
    return true;
}
