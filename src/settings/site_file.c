/* The site's file: lines of options, of which a [host GLOB] or [gpu TARGET] line limits those that
 * follow, up to the next such line. */
#include "settings/option.h"

#include "base/env.h"
#include "base/kernel.h"
#include "base/text.h"
#include "machine/machine.h"

#include <ctype.h>
#include <errno.h>
#include <fnmatch.h>
#include <string.h>

#ifndef GPURUN_SYSCONFDIR
#define GPURUN_SYSCONFDIR "/etc"
#endif

enum { MAX_FILE_SIZE = 65536, MAX_OPTIONS = 1024, MAX_PATTERNS_SIZE = 1024 };

static bool matches(const char *patterns, struct text name)
{
    char pattern[MAX_PATTERNS_SIZE], string[HOST_NAME_MAX + 1];
    struct text rest = text_of(patterns);

    text_copy(string, sizeof string, name);
    for (struct text item; text_split(&rest, ' ', &item);) {
        text_copy(pattern, sizeof pattern, item);
        if (fnmatch(pattern, string, FNM_CASEFOLD) == 0)
            return true;
    }
    return false;
}

/* Slurm's nid[001-128] and a,b are globs too, but match other names. */
static bool is_host_list(const char *pattern)
{
    for (const char *at = pattern; (at = strchr(at, '[')); at += strcspn(at, "]"))
        for (const char *inner = at; *inner && *inner != ']'; inner++)
            if (*inner == '-' && isdigit((unsigned char)inner[1]) &&
                isdigit((unsigned char)inner[2]) && inner[3] != '-')
                return true;
    return strchr(pattern, ',');
}

/* A product's name would silently match no node. */
static bool check_targets(const char *patterns, struct error *err)
{
    struct text rest = text_of(patterns);

    for (struct text item; text_split(&rest, ' ', &item);)
        if (strcspn(item.start, "*?[") >= item.length && vendor_of_target(item) == vendor_count)
            return fail(err,
                        "'%.*s' is not a GPU's target, such as gfx90a, sm_80 or pvc; gpurun "
                        "--topo shows a node's",
                        TEXT_QUOTE(item));
    return true;
}

/* Makes *blank the start of the section's choices. Its targets are left in `patterns`. */
static bool read_section(char *const *words, const char *host, struct choice *blank,
                         char patterns[MAX_PATTERNS_SIZE], struct error *err)
{
    struct strbuf joined = STRBUF(MAX_PATTERNS_SIZE);
    struct text kind, rest = text_of(host), short_host;

    while (*words)
        strbuf_add(&joined, " ", "%s", *words++);
    if (joined.length == joined.size - 1)
        return fail(err, "the line is too long; a section names up to 1000 characters");
    text_split(&rest, '.', &short_host);
    joined.text[0] = ' ';
    bool closed = joined.text[joined.length - 1] == ']';

    joined.text[joined.length - closed] = '\0';
    rest = text_of(joined.text);
    text_split(&rest, ' ', &kind);
    if (!closed || !text_matches(kind, "host gpu") || rest.length == 0)
        return fail(err, "a section must be [host GLOB] or [gpu TARGET], on a line of its own");
    text_copy(patterns, MAX_PATTERNS_SIZE, rest);
    if (is_host_list(patterns))
        return fail(err,
                    "'%.100s' must be globs with blanks between them, such as %s; "
                    "[ ] stands for one character",
                    patterns, text_is(kind, "gpu") ? "gfx90a gfx94*" : "nid00[1-3]* login?");
    blank->targets = text_is(kind, "gpu") ? patterns : NULL;
    blank->ignored =
        blank->targets || !(matches(patterns, text_of(host)) || matches(patterns, short_host));
    return !blank->targets || check_targets(patterns, err);
}

static bool read_lines(struct settings *settings, const char *text, const char *host,
                       struct error *err)
{
    struct choice blank = {.origin = ORIGIN_SITE_FILE, .line = 1};
    struct settings section = {0};
    char patterns[MAX_PATTERNS_SIZE];
    struct error cause;

    for (; *text; blank.line++) {
        struct text line = {text, strcspn(text, "\r\n")};

        text_skip(&line, "\xef\xbb\xbf");
        AUTO_FREE char **words = words_split(line, true, &cause);
        bool starts = words && *words && **words == '[';

        if (starts)
            section = (struct settings){0};
        if (!words || !(starts ? read_section(words, host, &blank, patterns, &cause)
                               : choices_read_defaults(settings, words, blank, &section, &cause)))
            return fail(err, "in %.150s, line %u: %.320s", settings->site_file, blank.line,
                        cause.text);
        if (settings->choice_count > MAX_OPTIONS)
            return fail(err, "the site's file %.300s has more than %d options", settings->site_file,
                        MAX_OPTIONS);
        text = line.start + line.length;
        text += strncmp(text, "\r\n", 2) == 0 ? 2 : *text != '\0';
    }
    return true;
}

bool site_file_read(struct settings *settings, char *const *env, const char *host,
                    struct error *err)
{
    const char *named = env_get(env, "GPURUN_CONFIG");
    const char *path = settings->site_file = named ? named : GPURUN_SYSCONFDIR "/gpurun.conf";
    FILE *file = *path ? fopen(path, "re") : NULL;

    if (!file && (!*path || (!named && (errno == ENOENT || errno == ENOTDIR))))
        return true;
    AUTO_FREE char *text = file ? malloc(MAX_FILE_SIZE + 1) : NULL;
    size_t length = text ? fread(text, 1, MAX_FILE_SIZE + 1, file) : 0;
    int error = !text || ferror(file) ? errno : 0;

    if (file)
        fclose(file);
    if (!text || error)
        return fail(err, "cannot read the site's file %.300s: %s", path, strerror(error));
    if (length > MAX_FILE_SIZE || memchr(text, '\0', length))
        return fail(err, "the site's file %.300s must be UTF-8 text of at most 64 kB", path);
    text[length] = '\0';
    settings->has_site_file = true;
    return read_lines(settings, text, host ? host : HOST_NAME(), err);
}

bool settings_match_gpus(struct settings *settings, const struct machine *machine,
                         struct error *err)
{
    bool changed = false;

    for (size_t i = 0; i < settings->choice_count; i++) {
        struct choice *choice = &settings->choices[i];

        for (unsigned at = 0; choice->targets && choice->ignored && at < machine->gpu_count; at++) {
            choice->ignored = !matches(choice->targets, text_of(machine->gpus[at].target));
            changed |= !choice->ignored;
        }
    }
    return !changed || choices_combine(settings, err);
}
