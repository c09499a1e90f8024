#include "view/canvas.h"

#include "base/array.h"
#include "base/text.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

/* Takes over mark.text, which is NULL if memory ran out. */
static void canvas_append(struct canvas *canvas, struct mark mark)
{
    struct error ignored;
    struct mark *added = mark.text ? ARRAY_APPEND(canvas->marks, canvas->count, &ignored) : NULL;

    if (!added) {
        free(mark.text);
        canvas->incomplete = true;
        return;
    }
    text_make_printable(mark.text);
    if (mark.width == 0)
        mark.width = (unsigned)strlen(mark.text);
    *added = mark;
    canvas->lines = MAX(canvas->lines, mark.line + 1);
}

void canvas_add(struct canvas *canvas, struct mark mark, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    if (vasprintf(&mark.text, format, arguments) < 0)
        mark.text = NULL;
    va_end(arguments);
    canvas_append(canvas, mark);
}

/* How many bytes of the text go on a line. A blank is a better place to break than a comma. */
static size_t line_length(const char *text, size_t width)
{
    size_t length = strnlen(text, width + 1), blank = 0, comma = 0;

    if (length <= width)
        return length;
    length = 0;
    while (text[length]) {
        size_t next = length + MAX(text_printable_length(text + length), 1);

        if (text[length] == ' ')
            blank = length;
        if (next > width && length > 0)
            return blank ? blank : comma ? comma : length;
        if (text[length] == ',')
            comma = next;
        length = next;
    }
    return length;
}

void canvas_wrap(struct canvas *canvas, struct mark mark, const char *text)
{
    size_t width = mark.width;

    for (mark.width = 0; *text; mark.line++) {
        size_t length = line_length(text, width);

        mark.text = strndup(text, length);
        canvas_append(canvas, mark);
        text += length + strspn(text + length, " ");
    }
}

static int mark_compare(const void *first, const void *second)
{
    const struct mark *a = first, *b = second;

    return a->line != b->line ? (int)a->line - (int)b->line : (int)a->column - (int)b->column;
}

void canvas_sort(struct canvas *canvas)
{
    if (canvas->count > 0)
        qsort(canvas->marks, canvas->count, sizeof *canvas->marks, mark_compare);
}

void canvas_free(struct canvas *canvas)
{
    for (size_t i = 0; i < canvas->count; i++)
        free(canvas->marks[i].text);
    free(canvas->marks);
    *canvas = (struct canvas){0};
}

unsigned canvas_rank_colour(int rank)
{
    static const uint8_t colours[] = {117, 216, 150, 183, 222, 116, 218, 186, 147, 210, 115, 180};

    return colours[(unsigned)rank % LENGTH(colours)];
}

#define PLAIN "\033[m"
#define STRONG "\033[1m"
#define FAINT "\033[2m"
#define ALARM "\033[1;31m"
#define BLACK_ON "\033[38;5;16;48;5;%um"

enum { GREY = 250 };

static void repeat(FILE *out, char character, size_t count)
{
    while (count-- > 0)
        fputc_unlocked(character, out);
}

/* Starts the mark's colour; false if it has none. */
static bool start_colour(FILE *out, const struct mark *mark)
{
    bool owned = mark->kind == MARK_TILE || mark->kind == MARK_BAR;

    if (owned && (mark->owner >= 0 || mark->owner == OWNER_SEVERAL))
        fprintf(out, BLACK_ON, mark->owner >= 0 ? canvas_rank_colour(mark->owner) : GREY);
    else if (mark->kind == MARK_STRONG || mark->kind == MARK_PANEL)
        fputs(STRONG, out);
    else if (mark->kind != MARK_TEXT)
        fputs(mark->kind == MARK_ALARM ? ALARM : FAINT, out);
    return mark->kind != MARK_TEXT;
}

/* Returns how many columns it took. */
static size_t write_mark(FILE *out, const struct mark *mark, bool colour)
{
    size_t length = strlen(mark->text), spare = mark->width - MIN(length, mark->width);
    bool coloured = colour && start_colour(out, mark);

    if (mark->kind == MARK_TILE) {
        /* A blank is left on the right; only a colour needs it written. */
        size_t before = spare - (spare > 0), after = colour ? spare - before : 0;

        repeat(out, ' ', before);
        fputs_unlocked(mark->text, out);
        repeat(out, ' ', after);
        length += before + after;
    } else if (mark->kind == MARK_BAR) {
        bool filled = colour && mark->owner != OWNER_NONE && mark->owner != OWNER_OUTSIDE;

        spare -= MIN(spare, 2);
        fputc_unlocked(filled ? ' ' : '[', out);
        repeat(out, ' ', spare / 2);
        fputs_unlocked(mark->text, out);
        repeat(out, ' ', spare - spare / 2);
        fputc_unlocked(filled ? ' ' : ']', out);
        length += spare + 2;
    } else if (mark->kind == MARK_PANEL) {
        fprintf(out, "%s %s", mark->text, colour ? PLAIN FAINT : "");
        repeat(out, '-', spare - 1);
        length += spare;
    } else {
        fputs_unlocked(mark->text, out);
    }
    if (coloured)
        fputs_unlocked(PLAIN, out);
    return length;
}

void canvas_print(FILE *out, const struct canvas *canvas, bool colour)
{
    size_t line = 0, column = 0;

    for (const struct mark *mark = canvas->marks; mark < canvas->marks + canvas->count; mark++) {
        if (mark->line > line)
            column = 0;
        repeat(out, '\n', mark->line - line);
        repeat(out, ' ', mark->column - MIN(column, mark->column));
        line = mark->line;
        column = MAX(column, mark->column) + write_mark(out, mark, colour);
    }
    fputc('\n', out);
}
