/* libgpurun: gives an MPI rank its GPU, the cores near it and its part of a shared GPU.
 *
 * The library never prints or exits. A call that fails returns NULL or -1 and, if `error` is not
 * NULL, says why in it. Any number of threads may load and plan at once, while none changes the
 * environment. Binding and applying change it, so no other thread may use it then. */
#ifndef GPURUN_H
#define GPURUN_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

typedef struct gpurun_error {
    char text[512];
} gpurun_error;

/* Or'ed together; each stands for the option of the command beside it. 0 is the default plan. */
enum {
    GPURUN_BIND_ALL = 1 << 0,      /* --bind all */
    GPURUN_BIND_KEEP = 1 << 1,     /* --bind keep */
    GPURUN_NO_SMT = 1 << 2,        /* --no-smt */
    GPURUN_MEMORY_BIND = 1 << 3,   /* -m */
    GPURUN_MEMORY_LOCAL = 1 << 4,  /* -l */
    GPURUN_ORDER_CYCLIC = 1 << 5,  /* --order cyclic */
    GPURUN_NO_CU_MASK = 1 << 6,    /* --no-cu-mask */
    GPURUN_VISIBLE_ALL = 1 << 7,   /* --visible all */
    GPURUN_VISIBLE_FIRST = 1 << 8, /* --visible first */
    GPURUN_VISIBLE_HIP = 1 << 9,   /* --visible hip */
    GPURUN_STRICT = 1 << 10        /* --strict */
};

/* Places the calling process as rank `rank` of the node's `ranks`: sets the calling thread's CPUs,
 * which the threads it starts later inherit, and the variables that the GPU runtime will read. Call
 * it before anything starts that runtime. Returns 0; or 1 if the process was placed as well as the
 * node allows, with the first warning in *error; or -1, having changed nothing. */
int gpurun_bind(int rank, int ranks, unsigned flags, gpurun_error *error);

/* Likewise, with the command's options, separated by blanks: "--no-smt --cu-shares 2,1". Those that
 * place no rank, such as --plan, are refused, and so is --lease. */
int gpurun_bind_with(int rank, int ranks, const char *options, gpurun_error *error);

/* The same in steps. */
typedef struct gpurun_machine gpurun_machine;
typedef struct gpurun_plan gpurun_plan;
typedef struct gpurun_placement gpurun_placement;

/* This node if `file` is NULL, or else one that `gpurun --save` or lstopo described. */
gpurun_machine *gpurun_machine_load(const char *file, gpurun_error *error);
void gpurun_machine_free(gpurun_machine *machine);

/* The plan for `ranks` ranks, of which the caller is number `rank`. The machine must outlive it. */
gpurun_plan *gpurun_plan_make(const gpurun_machine *machine, int rank, int ranks, unsigned flags,
                              gpurun_error *error);
gpurun_plan *gpurun_plan_make_with(const gpurun_machine *machine, int rank, int ranks,
                                   const char *options, gpurun_error *error);
void gpurun_plan_free(gpurun_plan *plan);

/* Warning number `index`, from 0, or NULL after the last. It lasts as long as the plan. */
const char *gpurun_plan_warning(const gpurun_plan *plan, size_t index);

/* What a rank gets. Where a scheduler gave each rank its own GPUs, only the caller's placement is
 * known. The plan must outlive it. */
gpurun_placement *gpurun_placement_get(const gpurun_plan *plan, int rank, gpurun_error *error);
void gpurun_placement_free(gpurun_placement *placement);

/* Each stores up to `size` numbers in `out`, and returns how many there are in all. */
size_t gpurun_placement_cpus(const gpurun_placement *placement, int *out, size_t size);
size_t gpurun_placement_numa_nodes(const gpurun_placement *placement, int *out, size_t size);
/* GPUs have the runtime's numbers before any visibility variable. */
size_t gpurun_placement_gpus(const gpurun_placement *placement, int *out, size_t size);
/* The CUs in the mask of its first GPU; none if it has the whole GPU. */
size_t gpurun_placement_cu_mask(const gpurun_placement *placement, int *out, size_t size);

/* The name of variable number `index`, from 0, or NULL after the last. *value is NULL for one that
 * is unset. Both last as long as the placement. */
const char *gpurun_placement_variable(const gpurun_placement *placement, size_t index,
                                      const char **value);

/* Returns as gpurun_bind() does, but 1 only if the kernel refused a call. */
int gpurun_placement_apply(const gpurun_placement *placement, gpurun_error *error);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif
#endif
