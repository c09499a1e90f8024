/* --plan: the plan of a whole node, for people and for scripts. */
#pragma once

#include "plan/plan.h"

#include <stdio.h>

struct view_style {
    bool colour;
    bool reasons;             /* -vv */
    const char *program_name; /* as the user typed it, or NULL if none was given */
};

/* They fail only if memory runs out; the caller checks the stream. */
bool view_text(FILE *out, const struct plan *plan, struct view_style style, struct error *err);
bool view_json(FILE *out, const struct plan *plan, struct view_style style, struct error *err);
bool view_svg(FILE *out, const struct plan *plan, struct view_style style, struct error *err);
