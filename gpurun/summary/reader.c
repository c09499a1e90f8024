#include "summary/reader.h"

#include "summary/record.h"

#include <ctype.h>
#include <errno.h>
#include <search.h>
#include <string.h>

/* The release whose header this was built with: the tokener's layout is part of it. */
#if JSON_C_VERSION_NUM >= 0x0e00
#define JSON_C_SONAME "libjson-c.so.5"
#elif JSON_C_VERSION_NUM >= 0x0d01
#define JSON_C_SONAME "libjson-c.so.4"
#else
#define JSON_C_SONAME "libjson-c.so.3"
#endif

enum { FIRST_BUFFER_SIZE = 1 << 16, LONGEST_LABEL = 64, MAX_UNFINISHED = MAX_HOSTS };

/* A record that is being parsed. `srun --label` cuts a long line into several, each with the task's
 * label, and those of other tasks may come between them. Open MPI 4 does so within one line. */
struct unfinished {
    char label[LONGEST_LABEL];
    struct json_tokener *tokener;
    size_t line, size; /* where it began, and its bytes so far */
    struct unfinished *next;
};

struct reader {
    struct json_c json;
    struct json_tokener *tokener; /* for a record that starts on this line */
    const char *name;
    size_t line;
    struct tally *tally;
    struct damages *damages;

    struct unfinished *unfinished; /* one for each label that ever had one; `line` is 0 if idle */
    void *unfinished_by_label;
    size_t label_count;
};

static void add_damage(struct reader *reader, size_t line, const char *cause)
{
    struct damages *damages = reader->damages;

    if (damages->count < NAMED_DAMAGES)
        error_set(&damages->first[damages->count], "%.200s, line %zu: %.200s", reader->name, line,
                  cause);
    damages->count++;
}

static struct text after(struct text text, size_t length)
{
    return (struct text){text.start + length, text.length - length};
}

/* How many bytes of `wanted` the text starts with, if its own blanks are passed over. */
static size_t match_length(struct text text, const char *wanted)
{
    size_t matched = 0;

    for (size_t i = 0; i < text.length && wanted[matched]; i++)
        if (text.start[i] == wanted[matched])
            matched++;
        else if (!isspace((unsigned char)text.start[i]))
            break;
    return matched;
}

static bool starts_with(struct text text, const char *wanted)
{
    return match_length(text, wanted) == strlen(wanted);
}

/* The first object that opens with one of our fields, in whichever order a tool has put them. */
static const char *find_record(struct text text)
{
    static const char *const openings[] = {"{\"format\"", "{\"findings\"", "{\"host\"",
                                           "{\"processes\"", "{\"notes\""};

    for (const char *at; (at = memchr(text.start, '{', text.length)); text = after(text, 1)) {
        text = after(text, (size_t)(at - text.start));
        for (size_t i = 0; i < LENGTH(openings); i++)
            if (starts_with(text, openings[i]))
                return at;
    }
    return NULL;
}

/* Any few bytes may stand for the blank, which an editor can have made a no-break space. */
static bool has_findings(struct text text)
{
    static const char key[] = "\"findings\":";
    const char *at = memmem(text.start, text.length, key, strlen(key));

    if (at)
        text = after(text, (size_t)(at - text.start) + strlen(key));
    return at && memchr(text.start, '[', MIN(text.length, 4));
}

/* For text that is no JSON: whether it is the head or the tail of one of our lines. */
static bool looks_like_ours(struct text text)
{
    static const char head[] = "{\"format\":1,\"host\"";
    const size_t matched = match_length(text, head);

    /* The first line of a plan, which a job's log may hold too. */
    if (text_is(text, "{\"format\": 1,"))
        return false;
    return matched == strlen(head) ||
           (matched >= strlen("{\"format\"") && text.length <= matched + strlen("  ")) ||
           has_findings(text);
}

/* Takes over the record. */
static bool use_record(struct reader *reader, struct json_object *record, size_t line,
                       struct error *err)
{
    struct error cause;
    bool used = true;

    if (record_is_ours(&reader->json, record)) {
        if (record_check(&reader->json, record, &cause))
            used = record_add(&reader->json, record, reader->tally, &cause) ||
                   fail(err, "%.200s, line %zu: %.200s", reader->name, line, cause.text);
        else
            add_damage(reader, line, cause.text);
    }
    reader->json.json_object_put(record);
    return used;
}

static int compare_labels(const void *a, const void *b)
{
    return strcmp(a, b);
}

/* The first of Open MPI's tags, such as "[1,0]<stdout>:". If there is none, the empty end. */
static struct text find_tag(struct text text)
{
    const size_t suffix = strlen("]<stdout>:");

    for (const char *close; (close = memmem(text.start, text.length, "]<std", strlen("]<std")));) {
        const size_t before = (size_t)(close - text.start);
        const size_t reach = MIN(before, LONGEST_LABEL - suffix - 1);
        const char *open = memrchr(close - reach, '[', reach);

        if (open && text.length >= before + suffix && close[suffix - 1] == ':')
            return (struct text){open, (size_t)(close - open) + suffix};
        text = after(text, before + 1);
    }
    return after(text, text.length);
}

/* Such a tag, or "12: " as srun writes it. Empty if the line has nothing of the kind. */
static struct text find_label(struct text line)
{
    const struct text head = {line.start, MIN(line.length, LONGEST_LABEL - 1)};
    const struct text tag = find_tag(head);
    const char *colon = memmem(head.start, head.length, ": ", 2);

    if (tag.length > 0 && tag.start == line.start)
        return tag;
    return (struct text){line.start, colon ? (size_t)(colon + 2 - line.start) : 0};
}

static struct unfinished *unfinished_find(const struct reader *reader, struct text label)
{
    char key[LONGEST_LABEL];

    text_copy(key, sizeof key, label);
    struct unfinished *const *found = tfind(key, &reader->unfinished_by_label, compare_labels);

    return found ? *found : NULL;
}

static void unfinished_abandon(struct reader *reader, struct unfinished *record, const char *cause)
{
    if (record->line > 0)
        add_damage(reader, record->line, cause);
    record->line = 0;
}

/* Hands the reader's tokener, with the `size` bytes that it has had, to the label. */
static bool unfinished_keep(struct reader *reader, struct text label, size_t size,
                            struct error *err)
{
    struct unfinished *record = unfinished_find(reader, label);

    if (!record) {
        if (++reader->label_count > MAX_UNFINISHED)
            return fail(err, "%.200s has cut lines of more than %d tasks", reader->name,
                        MAX_UNFINISHED);
        if (!(record = calloc(1, sizeof *record)))
            return fail_memory(err);
        record->next = reader->unfinished;
        reader->unfinished = record;
        text_copy(record->label, sizeof record->label, label);
        if (!(record->tokener = reader->json.json_tokener_new()) ||
            !tsearch(record, &reader->unfinished_by_label, compare_labels))
            return fail_memory(err);
    }
    struct json_tokener *idle = record->tokener;

    record->tokener = reader->tokener;
    reader->tokener = idle;
    record->line = reader->line;
    record->size = size;
    return true;
}

static bool unfinished_continue(struct reader *reader, struct unfinished *record, struct text piece,
                                struct error *err)
{
    const struct json_c *json = &reader->json;
    const size_t line = record->line;

    if ((record->size += piece.length) >= MAX_LINE_SIZE)
        return fail(err, "%.200s, line %zu: it is 16 MiB or longer", reader->name, line);
    struct json_object *parsed =
        json->json_tokener_parse_ex(record->tokener, piece.start, (int)piece.length);

    if (parsed) {
        record->line = 0;
        return use_record(reader, parsed, line, err);
    }
    if (json->json_tokener_get_error(record->tokener) != json_tokener_continue)
        unfinished_abandon(reader, record, "it is cut short");
    return true;
}

/* Hydra repeats a rank's label wherever it has cut a long line, and leaves the line whole. */
static struct json_object *parse_between_labels(struct reader *reader, struct text *rest,
                                                struct text label)
{
    const struct json_c *json = &reader->json;

    json->json_tokener_reset(reader->tokener);
    for (struct text piece = *rest;; piece = after(piece, label.length)) {
        const char *next =
            label.length > 0 ? memmem(piece.start, piece.length, label.start, label.length) : NULL;
        const size_t length = next ? (size_t)(next - piece.start) : piece.length;
        struct json_object *record =
            json->json_tokener_parse_ex(reader->tokener, piece.start, (int)length);

        if (record)
            *rest = after(piece, (size_t)reader->tokener->char_offset);
        if (!next || json->json_tokener_get_error(reader->tokener) != json_tokener_continue)
            return record;
        piece = after(piece, length);
    }
}

/* A line can hold several records, if one of them lost its end of line. */
static bool read_records(struct reader *reader, struct text line, struct error *err)
{
    const struct json_c *json = &reader->json;
    const struct text task_label = find_label(line);
    struct text rest = line;

    for (const char *start; (start = find_record(rest));) {
        const struct text label = {rest.start, (size_t)(start - rest.start)};
        const bool may_go_on = task_label.length > 0 && start == line.start + task_label.length;
        const bool may_repeat = label.length <= LONGEST_LABEL && *label.start == '[';

        rest = after(rest, label.length);
        struct json_object *record =
            parse_between_labels(reader, &rest, may_repeat ? label : (struct text){"", 0});

        if (record) {
            if (!use_record(reader, record, reader->line, err))
                return false;
            continue;
        }
        const enum json_tokener_error fault = json->json_tokener_get_error(reader->tokener);

        if (!looks_like_ours(rest))
            return true;
        if (fault == json_tokener_continue && may_go_on)
            return unfinished_keep(reader, task_label, rest.length, err);
        add_damage(reader, reader->line,
                   fault == json_tokener_continue ? "it is cut short"
                                                  : json->json_tokener_error_desc(fault));
        return true;
    }
    if (looks_like_ours(rest))
        add_damage(reader, reader->line, "its start is missing");
    return true;
}

/* A line, or as much of one as is from one task. */
static bool read_part(struct reader *reader, struct text line, struct error *err)
{
    const struct text label = find_label(line), piece = after(line, label.length);
    struct unfinished *record = label.length > 0 ? unfinished_find(reader, label) : NULL;

    if (record && starts_with(piece, "{\"format\""))
        unfinished_abandon(reader, record, "it is cut short");
    if (record && record->line > 0)
        return unfinished_continue(reader, record, piece, err);
    return read_records(reader, line, err);
}

static bool read_line(struct reader *reader, struct text line, struct error *err)
{
    reader->line++;
    line.length -= line.length > 0 && line.start[line.length - 1] == '\r';
    while (line.length > 0) {
        const size_t length = (size_t)(find_tag(after(line, 1)).start - line.start);

        if (!read_part(reader, (struct text){line.start, length}, err))
            return false;
        line = after(line, length);
    }
    return true;
}

/* Not getline(), which knows no limit. */
static bool read_lines(struct reader *reader, FILE *input, struct error *err)
{
    AUTO_FREE char *buffer = NULL;
    struct text rest = {"", 0};

    for (size_t size = 0;;) {
        if (rest.length == MAX_LINE_SIZE)
            return fail(err, "%.200s, line %zu: it is 16 MiB or longer", reader->name,
                        reader->line + 1);
        if (rest.length == size) {
            char *grown = realloc(buffer, size = MAX(FIRST_BUFFER_SIZE, 2 * size));

            if (!grown)
                return fail_memory(err);
            buffer = grown;
        } else {
            memmove(buffer, rest.start, rest.length);
        }
        const size_t got = fread(buffer + rest.length, 1, size - rest.length, input);

        if (ferror(input))
            return fail(err, "cannot read %.200s: %s", reader->name, strerror(errno));
        rest = (struct text){buffer, rest.length + got};
        if (got == 0)
            return read_line(reader, rest, err);
        for (const char *end; (end = memchr(rest.start, '\n', rest.length));) {
            const size_t length = (size_t)(end - rest.start);

            if (!read_line(reader, (struct text){rest.start, length}, err))
                return false;
            rest = after(rest, length + 1);
        }
    }
}

static void keep_entry(void *entry)
{
    (void)entry;
}

bool reader_read(FILE *input, const char *name, struct tally *tally, struct damages *damages,
                 struct error *err)
{
    static const char *const files[] = {JSON_C_SONAME, NULL};
    struct reader reader = {.name = name, .tally = tally, .damages = damages};
    struct error cause;

    if (!json_c_load(&reader.json, files, &cause))
        return library_fail(err, &cause, "--summary needs json-c");
    if (!(reader.tokener = reader.json.json_tokener_new()))
        return fail_memory(err);
    bool done = read_lines(&reader, input, err);

    tdestroy(reader.unfinished_by_label, keep_entry);
    for (struct unfinished *record; (record = reader.unfinished); free(record)) {
        unfinished_abandon(&reader, record, "it is cut short");
        reader.unfinished = record->next;
        if (record->tokener)
            reader.json.json_tokener_free(record->tokener);
    }
    reader.json.json_tokener_free(reader.tokener);
    return done;
}
