#include "command.h"

#include "settings/option.h"

#include <string.h>

enum { HELP_COLUMN = 31, HELP_WIDTH = 79 };

static const char usage[] =
    "Usage: [mpirun -np N | srun] gpurun [OPTION...] [--] PROGRAM [ARGUMENT...]\n"
    "Gives each rank its GPU, the cores near it and its part of a shared GPU.\n";

/* The completions read these lines: two blanks, the names and the value, two blanks or more. */
static void show_row(FILE *out, const struct option_row *row, bool aliases)
{
    struct strbuf head = STRBUF(HELP_WIDTH);
    struct text names = text_of(row->names);

    for (struct text name; text_split(&names, ' ', &name) && (aliases || head.length == 0);)
        strbuf_add(&head, ", ", "%.*s", TEXT_ARGS(name));
    if (row->value)
        strbuf_add(&head, strncmp(row->value, "[=", 2) == 0 ? "" : " ", "%s", row->value);
    fprintf(out, "  %-*s  %s\n", HELP_COLUMN - 4, head.text, row->help);
}

void help_show(FILE *out)
{
    fputs(usage, out);
    for (const struct option_row *row = option_rows; row->names; row++)
        if (row->common)
            show_row(out, row, false);
    fputs("Examples: gpurun --plan 16;  mpirun -np 16 gpurun ./app;  srun gpurun --check\n"
          "gpurun --help-all lists every option, and man gpurun explains them.\n",
          out);
}

void help_show_all(FILE *out)
{
    char name[OPTION_NAME_SIZE];
    size_t column = HELP_WIDTH;

    fputs(usage, out);
    for (const struct option_row *row = option_rows; row->names; row++) {
        if (row->heading)
            fprintf(out, "\n%s:\n", row->heading);
        show_row(out, row, true);
    }
    fputs("\nOpposites, which undo an earlier option or a site's default:", out);
    for (const struct option_row *row = option_rows; row->names; row++) {
        size_t length = option_opposite(row, name).length;
        bool fits = column + length + 2 <= HELP_WIDTH;

        if (length == 0)
            continue;
        fprintf(out, "%s%s", fits ? ", " : "\n  ", name);
        column = (fits ? column : 0) + length + 2;
    }
    fputc('\n', out);
}
