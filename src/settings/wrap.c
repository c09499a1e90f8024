/* --wrap RANKS:COMMAND, which may be given several times. */
#include "settings/settings.h"

#include "base/kernel.h"
#include "base/text.h"
#include "settings/option.h"

#include <ctype.h>
#include <string.h>

enum { MAX_WRAP_SIZE = 4096 };

/* Returns the command's words, as words_split() does. */
static char **wrap_parse(const char *value, struct rank_set *ranks, struct error *err)
{
    struct text command = text_of(value), list;

    text_split(&command, ':', &list);
    if (command.length > 0 && command.length <= MAX_WRAP_SIZE && rank_set_parse(ranks, list))
        return words_split(command, false, err);
    error_set(err,
              "--wrap is '%.*s', but must be ranks or all, a colon, and a command of up to 4096 "
              "bytes, such as '0,8-9:gdb --args'",
              TEXT_QUOTE(text_of(value)));
    return NULL;
}

bool wrap_check(const char *value, struct error *err)
{
    AUTO_FREE char **words = wrap_parse(value, &(struct rank_set){0}, err);

    return words;
}

static bool refuse_unknown_rank(struct error *err)
{
    return fail(err, "--wrap needs this rank's number in the job, which the launcher does not "
                     "tell; all:COMMAND works without it, and without %%r");
}

/* Returns the end of what it wrote, or NULL if the rank is needed and unknown. Longer names, such
 * as rocprofv3's %rank% and %hostname%, are the tool's own. */
static char *expand(char *out, const char *word, unsigned job_rank, const char *host)
{
    for (; *word; word++) {
        bool ours = *word == '%' && word[1] && !islower((unsigned char)word[2]);

        if (ours && word[1] == 'r' && job_rank == UINT_MAX)
            return NULL;
        if (ours && word[1] == 'r')
            out = text_write_unsigned(out, job_rank);
        else if (ours && word[1] == 'h')
            out = stpcpy(out, host);
        else
            *out++ = *word;
        word += (ours && strchr("rh", word[1])) || strncmp(word, "%%", 2) == 0;
    }
    *out = '\0';
    return out + 1;
}

static bool join(char *const *tool, char *const *program, unsigned job_rank, char ***argv,
                 struct error *err)
{
    char *host = HOST_NAME();
    size_t count = 1, size = 0, at = 0;

    for (char *const *word = tool; *word; word++, count++)
        size += (strlen(*word) + 1) * (HOST_NAME_MAX + 1);
    for (char *const *word = program; *word; word++)
        count++;
    if (!(*argv = calloc(1, count * sizeof **argv + size)))
        return fail_memory(err);
    for (char *text = (char *)(*argv + count); *tool; tool++) {
        (*argv)[at++] = text;
        if (!(text = expand(text, *tool, job_rank, host)))
            return refuse_unknown_rank(err);
    }
    while (*program)
        (*argv)[at++] = *program++;
    return true;
}

bool wrap_program(const struct settings *settings, unsigned job_rank, char ***argv,
                  struct error *err)
{
    *argv = NULL;
    for (size_t i = settings->wrap && *settings->argv ? settings->choice_count : 0; i-- > 0;) {
        const struct choice *choice = &settings->choices[i];
        struct rank_set ranks;

        if (!choice_counts(choice) || strcmp(choice->row->names, "--wrap") != 0)
            continue;
        if (choice->opposite)
            break;
        AUTO_FREE char **tool = wrap_parse(choice->value, &ranks, err);

        if (!tool)
            return false;
        if (job_rank == UINT_MAX && (ranks.ranges[0].first > 0 || ranks.ranges[0].last < UINT_MAX))
            return refuse_unknown_rank(err);
        if (rank_set_has(&ranks, job_rank))
            return join(tool, settings->argv, job_rank, argv, err);
    }
    return true;
}
