/* An error carries its cause in words; only the command prints it. */
#pragma once

#include "base/common.h"

struct error {
    char text[512];
};

void error_set(struct error *err, const char *format, ...) PRINTF(2);

/* Stores the cause and is false, for `return fail(err, ...)`. */
#define fail(err, ...) (error_set(err, __VA_ARGS__), false)
#define fail_memory(err) fail(err, "out of memory")
