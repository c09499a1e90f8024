#include "command.h"

#include "settings/option.h"

#include <string.h>

enum { HELP_COLUMN = 31 };

void help_show(FILE *out)
{
    fputs("Usage: [mpirun -np N | srun] gpurun [OPTION...] [--] PROGRAM [ARGUMENT...]\n"
          "Gives each rank its GPU, the cores near it and its part of a shared GPU.\n",
          out);
    for (const struct option_row *row = option_rows; row->names; row++) {
        if (row->heading)
            fprintf(out, "%s:\n", row->heading);
        if (!row->help)
            continue;
        int width =
            fprintf(out, "  %.*s%s%s", (int)strcspn(row->names, " "), row->names,
                    row->value && *row->value != '[' ? " " : "", row->value ? row->value : "");
        fprintf(out, "%*s%s\n", HELP_COLUMN - width, "", row->help);
    }
    fputs("Examples: gpurun --plan 16;  mpirun -np 16 gpurun ./app;  srun gpurun --check\n"
          "The options of AMD's gpurun scripts work too; see man gpurun.\n",
          out);
}
