/* What a program's file says of the GPUs it needs. */
#pragma once

#include "machine/machine.h"

enum { MAX_TARGETS = 64 };

/* GPU code for one processor. */
struct program_target {
    unsigned vendor;
    char id[48]; /* printable: "gfx90a:xnack+", "gfx9-generic", "sm_90a", "compute_80" */
};

/* What built the GPU code, and so which flag chooses its target. */
enum toolchain { TOOLCHAIN_LLVM, TOOLCHAIN_GCC, TOOLCHAIN_HIP, TOOLCHAIN_CUDA, TOOLCHAIN_COUNT };

/* All but the path is zero for a program of which nothing is known. */
struct program {
    char path[PATH_MAX]; /* where it was found */
    unsigned target_count;
    struct program_target targets[MAX_TARGETS];
    enum toolchain toolchain;  /* of the first target */
    bool partial[MAX_VENDORS]; /* it may have code for that vendor besides the targets */
    bool unified_memory;       /* requires unified_shared_memory */
    bool cooperative;          /* imports HIP's cooperative launch */
    bool runs_libraries;       /* it is Python, or has its HIP kernels in libraries */
};

/* Reads the file that execvp() would run for `name` with that PATH, which may be NULL. It cannot
 * fail: what cannot be read is not known. */
void program_read(struct program *program, const char *name, const char *path_variable);

/* Whether execvp() would find it. */
bool program_exists(const char *name, const char *path_variable);
bool program_has_code_for(const struct program *program, unsigned vendor);
