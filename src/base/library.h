/* Libraries loaded on demand. Each one that is linked costs every launch 0.1 to 0.3 ms and a search
 * of LD_LIBRARY_PATH, so gpurun links none.
 *
 *     #define NUMA_FUNCTIONS(F) F(set_mempolicy) F(get_mempolicy)
 *     LIBRARY(numa, NUMA_FUNCTIONS)
 *     ...
 *     struct numa numa;
 *     if (numa_load(&numa, (const char *[]){"libnuma.so.1", NULL}, err))
 *         numa.set_mempolicy(...);
 *
 * The functions need prototypes, from the library's header or from ours. */
#pragma once

#include "base/common.h"

/* Opens the first of the NULL-terminated `files` that loads and stores the address of each of the
 * blank-separated `names` in the struct of pointers at `table`. The library stays loaded. */
bool library_load(const char *const *files, const char *names, void *table, struct error *err);

/* Adds the cure to the cause that library_load() gave. Returns false. */
bool library_fail(struct error *err, const struct error *cause, const char *cure);

#define LIBRARY_MEMBER(function) __typeof__(function) *(function);
#define LIBRARY_NAME(function) #function " "
#define LIBRARY_ADDRESS(function) function,

#define LIBRARY(name, FUNCTIONS)                                                                   \
    struct name {                                                                                  \
        FUNCTIONS(LIBRARY_MEMBER)                                                                  \
    };                                                                                             \
    static inline bool name##_load(struct name *table, const char *const *files,                   \
                                   struct error *err)                                              \
    {                                                                                              \
        return library_load(files, FUNCTIONS(LIBRARY_NAME), table, err);                           \
    }

/* A library whose headers the build needs. The self-contained executable has it linked in. */
#ifdef GPURUN_STATIC
#define BUILD_LIBRARY(name, FUNCTIONS)                                                             \
    struct name {                                                                                  \
        FUNCTIONS(LIBRARY_MEMBER)                                                                  \
    };                                                                                             \
    static inline bool name##_load(struct name *table, const char *const *files,                   \
                                   struct error *err)                                              \
    {                                                                                              \
        (void)files, (void)err;                                                                    \
        *table = (struct name){FUNCTIONS(LIBRARY_ADDRESS)};                                        \
        return true;                                                                               \
    }
#else
#define BUILD_LIBRARY LIBRARY
#endif
