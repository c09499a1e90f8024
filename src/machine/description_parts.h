/* The steps of reading and writing a description. */
#pragma once

#include "machine/machine.h"
#include "machine/survey.h"

/* Cuts a file's text down to its <topology> element, in place, in the form that hwloc's own parser
 * takes. Refuses what is plainly no whole hwloc XML. */
bool description_tidy(char *text, size_t length, struct error *err);

/* Makes the machine that the tidied XML or the directory describes, in this process. The caller
 * frees *survey. */
bool description_parse(struct machine *machine, struct survey *survey, struct survey_source source,
                       struct error *err);

/* What gpurun knows beyond hwloc: <info> records on the root. The machine has its topology. */
bool records_present(const struct survey *survey);
bool records_read(struct machine *machine, const struct survey *survey, struct error *err);
bool records_write(const struct survey *survey, const struct machine *machine, struct error *err);

/* Finds the GPUs and network cards of plain lstopo XML. The machine has its topology. */
bool lstopo_read(struct machine *machine, const struct survey *survey, struct error *err);
