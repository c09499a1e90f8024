/* The pool of GPUs. */
#pragma once

#include "plan/plan.h"

/* Fills plan->pool, and warns if it is empty. */
void pool_choose(struct plan *plan);

/* The cores that the GPU at this place in the machine is wired to, as far as the pool knows. */
struct core_span pool_near(const struct plan *plan, unsigned at);

/* The GPUs that a row's program sees, in its order, unless only HIP hides the others. */
struct gpu_list pool_shown(const struct plan *plan, unsigned row);

struct gpu_list gpu_list_of_vendor(const struct machine *machine, enum vendor vendor);

/* Where the GPU is in the list, or list->count. */
unsigned gpu_list_find(const struct gpu_list *list, unsigned at);

static inline void gpu_list_add(struct gpu_list *list, unsigned at)
{
    list->at[list->count++] = (uint16_t)at;
}

/* Says that a runtime stops reading a list at `item`, having found `kept` GPUs. */
void pool_warn_of_item(struct notes *notes, char *const *env, const char *name, struct text item,
                       const char *fault, unsigned kept);
