/* Arrays that grow by one item at a time. */
#pragma once

#include "base/common.h"

#include <string.h>

/* Adds a zeroed item to an array that is NULL or was grown only here, and gives its address; or
 * NULL, with *err set, if memory runs out. The caller frees the array. */
#define ARRAY_APPEND(items, count, err)                                                            \
    ((__typeof__(items))array_append(&(items), &(count), sizeof *(items), err))

static inline void *array_append(void *address, unsigned *count, size_t size, struct error *err)
{
    char *items;

    memcpy(&items, address, sizeof items);
    if (powerof2(*count)) {
        items = reallocarray(items, MAX(2 * (size_t)*count, 1), size);
        if (!items) {
            (void)fail_memory(err);
            return NULL;
        }
        memcpy(address, &items, sizeof items);
    }
    return memset(items + (*count)++ * size, 0, size);
}
