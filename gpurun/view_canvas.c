#include "view_canvas.h"

#include "base/text.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

/* Takes over mark.text, which is NULL if memory ran out. */
static void canvas_append(struct canvas *canvas, struct mark mark)
{
    if (canvas->count == canvas->capacity) {
        size_t capacity = MAX(2 * canvas->capacity, 256);
        struct mark *marks = reallocarray(canvas->marks, capacity, sizeof *marks);

        if (marks)
            canvas->marks = marks, canvas->capacity = capacity;
    }
    if (!mark.text || canvas->count == canvas->capacity) {
        free(mark.text);
        canvas->incomplete = true;
        return;
    }
    text_make_printable(mark.text);
    if (mark.width == 0)
        mark.width = (unsigned)strlen(mark.text);
    canvas->marks[canvas->count++] = mark;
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
