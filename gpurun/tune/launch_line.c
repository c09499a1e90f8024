#include "tune/launch_line.h"

#include "base/text.h"
#include "launch/launch.h"

#include <string.h>
#include <sys/stat.h>

static const char placeholder[] = "{ranks}";

/* Takes over the word, which is NULL if memory ran out. */
static bool word_list_add(struct word_list *words, char *word)
{
    char **grown = word ? reallocarray(words->at, words->count + 2, sizeof *grown) : NULL;

    if (!grown) {
        free(word);
        return false;
    }
    words->at = grown;
    words->at[words->count++] = word;
    words->at[words->count] = NULL;
    return true;
}

static bool word_list_add_options(struct word_list *words, const char *options)
{
    AUTO_FREE char **split = words_split(text_of(options), false, &(struct error){0});
    bool added = split;

    for (size_t i = 0; added && split[i]; i++)
        added = word_list_add(words, strdup(split[i]));
    return added;
}

void word_list_free(struct word_list *words)
{
    for (size_t i = 0; i < words->count; i++)
        free(words->at[i]);
    free((void *)words->at);
}

/* In "${ranks}" it is a shell's variable. */
static const char *find_placeholder(const char *word)
{
    const char *at = strstr(word, placeholder);

    while (at && at > word && at[-1] == '$')
        at = strstr(at + 1, placeholder);
    return at;
}

bool launch_line_varies_ranks(char *const *line)
{
    while (*line && !find_placeholder(*line))
        line++;
    return *line;
}

/* Not the directory in "mpirun -wdir ~/gpurun". */
static bool is_gpurun(const char *word)
{
    struct stat file;

    return command_is_gpurun(word) &&
           (!strchr(word, '/') || (stat(word, &file) == 0 && S_ISREG(file.st_mode)));
}

/* Not the first in "gpurun --lease mpirun -np 2 gpurun ./app". */
static bool is_gpurun_of_ranks(char *const *word)
{
    bool launches = false;

    if (!is_gpurun(*word))
        return false;
    while (*++word && strcmp(*word, ":") != 0) {
        if (launches && is_gpurun(*word))
            return false;
        launches |= command_find(word, NULL).is_launcher;
    }
    return true;
}

char *const *launch_line_after_gpurun(char *const *line)
{
    while (*line && !is_gpurun_of_ranks(line))
        line++;
    return *line ? line + 1 : NULL;
}

/* The value in "-np 8", "-n8" or "--ntasks=8", or NULL if the word is no such option. */
static const char *find_count(char *const *word)
{
    static const char *const options[] = {"-np",      "--np", "-ppn", "--ntasks-per-node",
                                          "--ntasks", "-n"};

    for (size_t i = 0; i < LENGTH(options); i++) {
        const size_t length = strlen(options[i]);

        if (strncmp(*word, options[i], length) != 0)
            continue;
        const char *rest = *word + length;

        return *rest ? rest + (*rest == '=') : word[1];
    }
    return NULL;
}

unsigned launch_line_most_ranks(char *const *line)
{
    char *const *end = launch_line_after_gpurun(line);
    unsigned most = 0, ranks;

    if (end == line + 1)
        return 1;
    /* What stands before gpurun may be "nice -n 5", or the first of several parts. */
    if (!end || !text_matches(text_of(basename(*line)), "mpirun* mpiexec* srun"))
        return 0;
    for (char *const *word = line; *word; word++) {
        if (strcmp(*word, ":") == 0)
            return 0;
        if (word < end && find_count(word) && text_to_unsigned(text_of(find_count(word)), &ranks))
            most = MAX(most, ranks);
    }
    return most;
}

bool launch_line_check(char *const *line, struct error *err)
{
    char *const *end = launch_line_after_gpurun(line);

    if (!line[1] && strchr(*line, ' ') && access(*line, F_OK) != 0)
        return fail(err, "the launch line is one word, '%.100s': write it without quotes", *line);
    /* Hydra starts one rank for a count that is no number. */
    for (char *const *word = line; end && word < end; word++)
        if (find_count(word) && *find_count(word) == '{' && !find_placeholder(find_count(word)))
            return fail(err, "the launch line has '%.40s' for a count: write %s", find_count(word),
                        placeholder);
    return true;
}

static char *fill_ranks(const char *word, unsigned ranks)
{
    /* No count of ranks is longer than the placeholder. */
    char *filled = malloc(strlen(word) + 1), *end = filled;

    if (!filled)
        return NULL;
    for (const char *at; (at = find_placeholder(word)); word = at + strlen(placeholder))
        end = text_write_unsigned(mempcpy(end, word, (size_t)(at - word)), ranks);
    stpcpy(end, word);
    return filled;
}

bool launch_line_fill(struct word_list *words, char *const *line, unsigned ranks,
                      const char *options)
{
    for (bool given = false; *line; line++) {
        bool gives = !given && is_gpurun_of_ranks(line);

        if (!word_list_add(words, fill_ranks(*line, ranks)) ||
            (gives && !word_list_add_options(words, options)))
            return false;
        given = (given || gives) && strcmp(*line, ":") != 0;
    }
    return true;
}

char *launch_line_variable(const char *preset, const char *options)
{
    char *value;

    preset = preset ? preset : "";
    return asprintf(&value, "%s%s%s", preset, *preset && *options ? " " : "", options) < 0 ? NULL
                                                                                           : value;
}

/* A strbuf holds only printable text, so other bytes become escapes. */
static void add_word(struct strbuf *line, const char *separator, char *word)
{
    do {
        char *end = word;

        while (text_printable_length(end) > 0)
            end += text_printable_length(end);
        const unsigned char unprintable = (unsigned char)*end;

        *end = '\0';
        strbuf_add_quoted(line, separator, word);
        if (unprintable)
            strbuf_add(line, "", "$'\\%03o'", unprintable);
        word = end + (unprintable != 0);
        separator = "";
    } while (*word);
}

static size_t quoted_size(const char *word)
{
    return (strlen(word) + 1) * sizeof "''$'\\000'";
}

char *launch_line_quote(char *const *line, unsigned ranks, const char *preset, const char *options)
{
    AUTO_FREE char *variable = launch_line_variable(preset, options);
    AUTO(word_list) words = {0};

    if (!variable || !launch_line_fill(&words, line, ranks, options))
        return NULL;
    size_t size = sizeof "GPURUN_OPTIONS=" + quoted_size(variable);

    for (size_t i = 0; i < words.count; i++)
        size += quoted_size(words.at[i]);
    struct strbuf quoted = {calloc(size, 1), size, 0};

    if (quoted.text && *options && !launch_line_after_gpurun(line)) {
        strbuf_add(&quoted, "", "GPURUN_OPTIONS=");
        add_word(&quoted, "", variable);
    }
    for (size_t i = 0; quoted.text && i < words.count; i++)
        add_word(&quoted, " ", words.at[i]);
    return quoted.text;
}
