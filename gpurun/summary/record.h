/* One JSON line of --check, --audit or --watch, as json-c has parsed it. */
#pragma once

#include "base/library.h"
#include "summary/tally.h"

#include <json-c/json.h>

/* clang-format off */
#define JSON_C_FUNCTIONS(F)                                                                        \
    F(json_tokener_new) F(json_tokener_free) F(json_tokener_reset)                                 \
    F(json_tokener_parse_ex) F(json_tokener_get_error) F(json_tokener_error_desc)                  \
    F(json_object_put) F(json_object_get_type) F(json_object_object_get_ex)                        \
    F(json_object_array_length) F(json_object_array_get_idx) F(json_object_get_int64)              \
    F(json_object_get_string)
/* clang-format on */
BUILD_LIBRARY(json_c, JSON_C_FUNCTIONS)

/* Whether it is meant to be such a line, and not some program's own JSON. */
bool record_is_ours(const struct json_c *json, struct json_object *record);

/* False, with the cause, if a field is missing or holds what it must not. */
bool record_check(const struct json_c *json, struct json_object *record, struct error *err);

/* Adds a record that has passed the check. */
bool record_add(const struct json_c *json, struct json_object *record, struct tally *tally,
                struct error *err);
