#include "tune/metric.h"

#include "base/text.h"

#include <ctype.h>
#include <errno.h>
#include <string.h>

bool metric_compile(struct metric *metric, const char *pattern, struct error *err)
{
    char cause[100];

    if (!*pattern)
        return fail(err, "--metric is empty: give the text before the number, or leave it out");
    /* glibc would take it for the letter d. */
    for (const char *escape = pattern; (escape = strchr(escape, '\\')) && escape[1]; escape += 2)
        if (escape[1] == 'd')
            return fail(err, "--metric takes a POSIX expression: write [0-9] for \\d");
    int status = regcomp(&metric->regex, pattern, REG_EXTENDED);

    if (status != 0) {
        regerror(status, &metric->regex, cause, sizeof cause);
        return fail(err, "--metric is '%.100s', which is no regular expression: %s", pattern,
                    cause);
    }
    metric->pattern = pattern;
    return true;
}

void metric_free(struct metric *metric)
{
    if (metric->pattern)
        regfree(&metric->regex);
}

static bool is_digit(char character)
{
    return isdigit((unsigned char)character);
}

/* Whether this character and the next belong to one number. */
static bool is_inside_number(const char *at)
{
    return is_digit(*at) ? is_digit(at[1]) || at[1] == '.' : *at == '.' && is_digit(at[1]);
}

/* Digits in a name, as in "L2" or "fp16", are no number, unless a group points at them. */
static const char *find_number(const char *line, const char *from, bool in_group)
{
    /* A ".*" before the group leaves it only the last digit. */
    while (in_group && from > line && is_inside_number(from - 1))
        from--;
    for (const char *at = from; *at; at++) {
        bool starts = is_digit(*at) || (is_inside_number(at) && (at == line || at[-1] != '.'));
        bool in_word = at > line && (isalnum((unsigned char)at[-1]) || at[-1] == '_');

        if (starts && (!in_word || (in_group && at == from)))
            return at > line && at[-1] == '-' ? at - 1 : at;
    }
    return NULL;
}

static bool read_number(const char *line, const regmatch_t match[static 2], double *value,
                        struct error *err)
{
    bool in_group = match[1].rm_so >= 0;
    const char *start = find_number(line, line + match[in_group].rm_so, in_group);
    char number[64], *end;

    if (!start || (in_group && start >= line + match[1].rm_eo))
        return fail(err, "no number in '%.*s'", TEXT_QUOTE(text_of(line)));
    text_copy(number, sizeof number, text_of(start));
    /* Fortran writes 1.5D+03. */
    if ((end = strpbrk(number, "Dd")))
        *end = 'e';
    *value = strtod(number, &end);
    /* In "1,234" or "1:30", only a group that ends at the mark says what is meant. */
    if ((*end == ',' || *end == ':') && is_digit(end[1]) &&
        !(in_group && start + (end - number) == line + match[1].rm_eo))
        return fail(err, "'%.30s' is not a plain number", start);
    return (*value > 1e-100 && *value < 1e100) ||
           fail(err, "the metric is %g, but must be above 0 and finite", *value);
}

bool metric_read(const struct metric *metric, const char *path, double *value, unsigned *matches,
                 struct error *err)
{
    FILE *output = fopen(path, "re");
    AUTO_FREE char *text = NULL;
    size_t capacity = 0;
    bool found = false;

    *matches = 0;
    if (!output)
        return fail(err, "cannot read %s: %s", path, strerror(errno));
    error_set(err, "no line matches --metric");
    while (getline(&text, &capacity, output) >= 0) {
        regmatch_t match[2];

        /* A progress meter ends its lines with a carriage return. */
        for (char *rest = text, *line; (line = strsep(&rest, "\r\n"));)
            if (*line && regexec(&metric->regex, line, LENGTH(match), match, 0) == 0) {
                ++*matches;
                found = read_number(line, match, value, err);
            }
    }
    fclose(output);
    return found;
}
