/* The page as an SVG image, without the table. Every mark is placed by its own coordinates, so the
 * viewer's font cannot push anything out of line. */
#include "view/view.h"

/* In pixels. */
enum {
    COLUMN = 10,
    LINE = 26,
    BORDER = 20,
    FONT_SIZE = 15,
    BASELINE = 18,
    INSET = 2,     /* between a box and the edge of its line */
    PANEL_PAD = 8, /* a panel's last line is followed by this much, and by as much again outside */
};

static const char style_sheet[] =
    "text{fill:#1f2328;white-space:pre}.strong{font-weight:bold}.faint{fill:#656d76}"
    ".alarm{fill:#cf222e;font-weight:bold}.label{text-anchor:middle;font-size:13px}"
    ".page{fill:#fff;stroke:#d0d7de}.panel{fill:#f3f5f8;stroke:#d0d7de}"
    ".idle{fill:#fff;stroke:#b6bec7}.outside{fill:none;stroke:#b6bec7;stroke-dasharray:2 3}"
    ".several{fill:#c5ccd3}.wire{stroke:#8c959f;stroke-width:2;stroke-linecap:round}";

static void write_text(FILE *out, unsigned x, unsigned y, const char *class, const char *text)
{
    fprintf(out, "<text x=\"%u\" y=\"%u\" class=\"%s\">", x, y, class);
    for (; *text; text++) {
        if (*text == '<' || *text == '>' || *text == '&')
            fprintf(out, "&#%d;", *text);
        else
            fputc_unlocked(*text, out);
    }
    fputs("</text>\n", out);
}

/* Terminals' colours from 16 up are a cube with six levels a side. */
static unsigned colour_rgb(unsigned colour)
{
    static const unsigned levels[] = {0x00, 0x5f, 0x87, 0xaf, 0xd7, 0xff};
    unsigned cube = colour - 16;

    return levels[cube / 36] << 16 | levels[cube / 6 % 6] << 8 | levels[cube % 6];
}

static void write_box(FILE *out, const struct mark *mark, unsigned x, unsigned y)
{
    bool empty = mark->owner == OWNER_NONE || mark->owner == OWNER_OUTSIDE;

    fprintf(out, "<rect x=\"%u\" y=\"%u\" width=\"%u\" height=\"%u\" rx=\"4\" ", x + INSET / 2,
            y + INSET, mark->width * COLUMN - INSET, LINE - 2 * INSET);
    if (mark->owner >= 0)
        fprintf(out, "fill=\"#%06x\"/>", colour_rgb(canvas_rank_colour(mark->owner)));
    else
        fprintf(out, "class=\"%s\"/>",
                mark->owner == OWNER_NONE ? "idle"
                : empty                   ? "outside"
                                          : "several");
    /* The outline of an empty tile says what its sign says on a terminal. */
    if (!empty || mark->kind == MARK_BAR)
        write_text(out, x + mark->width * COLUMN / 2, y + BASELINE, empty ? "label faint" : "label",
                   mark->text);
}

static void write_mark(FILE *out, const struct mark *mark, unsigned y)
{
    static const char *const classes[] = {[MARK_TEXT] = "plain",
                                          [MARK_STRONG] = "strong",
                                          [MARK_FAINT] = "faint",
                                          [MARK_ALARM] = "alarm"};
    unsigned x = BORDER + mark->column * COLUMN;

    if (mark->kind == MARK_PANEL) {
        fprintf(out,
                "<rect x=\"%u\" y=\"%u\" width=\"%u\" height=\"%u\" rx=\"8\" class=\"panel\"/>", x,
                y - INSET, mark->width * COLUMN, mark->height * LINE + PANEL_PAD + INSET);
        write_text(out, x + COLUMN, y + BASELINE, "strong", mark->text);
    } else if (mark->kind == MARK_WIRE) {
        fprintf(out, "<path d=\"M%u %uh%u\" class=\"wire\"/>\n", x + COLUMN / 2, y + LINE / 2,
                (mark->width - 1) * COLUMN);
    } else if (mark->kind == MARK_TILE || mark->kind == MARK_BAR) {
        write_box(out, mark, x, y);
    } else {
        write_text(out, x, y + BASELINE, classes[mark->kind], mark->text);
    }
}

/* Draws the marks, unless `out` is NULL, and returns where they end. Unlike a terminal, an image
 * can have empty lines half as high and room after each panel. */
static unsigned write_marks(FILE *out, const struct canvas *canvas)
{
    unsigned y = BORDER - INSET * 2, line = 0, panel_end = 0;

    for (const struct mark *mark = canvas->marks; mark < canvas->marks + canvas->count; mark++) {
        if (mark->line > line) {
            y += (mark->line - line + 1) * LINE / 2;
            if (line < panel_end && mark->line >= panel_end)
                y += 2 * PANEL_PAD;
            else if (mark->kind == MARK_PANEL)
                y += PANEL_PAD / 2;
            line = mark->line;
        }
        if (mark->kind == MARK_PANEL)
            panel_end = line + mark->height;
        if (out)
            write_mark(out, mark, y);
    }
    return y + LINE;
}

bool view_svg(FILE *out, const struct job *job, struct error *err)
{
    AUTO(canvas) canvas = {0};

    if (!page_draw(&canvas, job, false, err))
        return false;
    unsigned width = CANVAS_COLUMNS * COLUMN + 2 * BORDER;
    unsigned height = write_marks(NULL, &canvas) + BORDER - INSET * 2;

    fprintf(out,
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%u\" height=\"%u\" "
            "viewBox=\"0 0 %u %u\" font-size=\"%d\" "
            "font-family=\"Menlo,Consolas,'DejaVu Sans Mono',monospace\">\n"
            "<title>Where gpurun places each rank</title>\n<style>%s</style>\n"
            "<rect x=\"0.5\" y=\"0.5\" width=\"%u\" height=\"%u\" rx=\"10\" class=\"page\"/>\n",
            width, height, width, height, FONT_SIZE, style_sheet, width - 1, height - 1);
    write_marks(out, &canvas);
    fputs("</svg>\n", out);
    return true;
}
