/* What every part uses: small macros, and errors. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/param.h> /* MIN, MAX, howmany */
#include <unistd.h>

#define LENGTH(array) (sizeof(array) / sizeof *(array))
#define COMPARE(a, b) (((a) > (b)) - ((a) < (b))) /* -1, 0 or 1, for qsort() */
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

/* An error carries its cause in words; only the command prints it. */
struct error {
    char text[512];
};

#define error_set(err, ...) (void)text_format((err)->text, sizeof(err)->text, __VA_ARGS__)
/* Stores the cause and is false, for `return fail(err, ...)`. */
#define fail(err, ...) (error_set(err, __VA_ARGS__), false)
#define fail_memory(err) fail(err, "out of memory")

/* snprintf() for a text that may well be cut short. Returns `buffer`. */
const char *text_format(char *buffer, size_t size, const char *format, ...) PRINTF(3);
