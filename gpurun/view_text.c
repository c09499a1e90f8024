/* The page on a terminal or in a log. Colour adds to it, but says nothing that the characters do
 * not. */
#include "view_parts.h"

#include <string.h>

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

/* Starts the mark's look; false if it has none. */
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

bool view_text(FILE *out, const struct plan *plan, struct view_style style, struct error *err)
{
    AUTO(canvas) canvas = {0};
    size_t line = 0, column = 0;

    if (!page_draw(&canvas, plan, style, true, err))
        return false;
    for (const struct mark *mark = canvas.marks; mark < canvas.marks + canvas.count; mark++) {
        if (mark->line > line)
            column = 0;
        repeat(out, '\n', mark->line - line);
        repeat(out, ' ', mark->column - MIN(column, mark->column));
        line = mark->line;
        column = MAX(column, mark->column) + write_mark(out, mark, style.colour);
    }
    fputc('\n', out);
    return true;
}
