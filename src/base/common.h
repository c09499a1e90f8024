/* Small macros that every part uses. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/param.h> /* MIN, MAX, howmany */
#include <unistd.h>

#define LENGTH(array) (sizeof(array) / sizeof *(array))
#define PRINTF(format_at) __attribute__((format(printf, format_at, (format_at) + 1)))

/* Declares a struct x that x_free() releases at the end of its scope. */
#define AUTO(x) __attribute__((cleanup(x##_free))) struct x
/* Likewise for a pointer from malloc() and for a file descriptor. */
#define AUTO_FREE __attribute__((cleanup(pointer_free)))
#define AUTO_CLOSE __attribute__((cleanup(descriptor_close)))

static inline void pointer_free(void *pointer)
{
    free(*(void **)pointer);
}

static inline void descriptor_close(const int *fd)
{
    if (*fd >= 0)
        close(*fd);
}
