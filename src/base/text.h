/* Text. It is read as people type it: blanks around a value and letter case do not matter. */
#pragma once

#include "base/common.h"

#include <stdarg.h>

/* A piece of someone else's string, not terminated. Print it with "%.*s" and TEXT_ARGS(). */
struct text {
    const char *start;
    size_t length;
};

#define TEXT_ARGS(text) (int)(text).length, (text).start
/* Likewise, but cut short enough to leave room for the rest of a message. */
#define TEXT_QUOTE(text) (int)MIN((text).length, 100), (text).start

/* The string without the white space around it. NULL gives an empty text that has no items. */
struct text text_of(const char *string);

/* Moves the next item, trimmed, from *rest to *item; false once there is none. As with strsep(),
 * "a," has two items and "" has one. */
bool text_split(struct text *rest, char separator, struct text *item);

bool text_is(struct text text, const char *word);

/* If *text starts with `prefix`, drops it. */
bool text_skip(struct text *text, const char *prefix);

/* Whether `name` is one of the blank-separated `patterns`, in which a last '*' matches any end. */
bool text_matches(struct text name, const char *patterns);

/* Whether it is one of the blank-separated `words`, also in its letter case: for others' options.
 */
bool text_is_listed(struct text text, const char *words);

/* Decimal digits and nothing else. False also if the number does not fit. */
bool text_to_u64(struct text text, uint64_t *number);
bool text_to_unsigned(struct text text, unsigned *number);

/* The decimal number that follows the first `key` in the string, or 0. */
uint64_t text_number_after(const char *string, const char *key);

/* "3" or "3-5"; false if it runs backwards. */
bool text_to_range(struct text text, unsigned *first, unsigned *last);

enum { TEXT_UNSIGNED_SIZE = sizeof "4294967295" };

/* Writes the number, terminated, and returns its end. A plan can hold millions of numbers, too
 * many for printf(). */
char *text_write_unsigned(char *buffer, unsigned number);

static inline const char *plural(unsigned count)
{
    return count == 1 ? "" : "s";
}

/* Copies as much as fits, terminated. */
void text_copy(char *buffer, size_t size, struct text text);

/* The bytes of the printable UTF-8 character that the string starts with, or 0. */
size_t text_printable_length(const char *string);

/* Replaces control characters and bytes that are not UTF-8 with '?', so that someone else's
 * string stays text on a terminal and in JSON or XML. */
void text_make_printable(char *string);

/* Copies as much as fits, with what cannot be seen spelt out as in C: "\r", "\xff", "\u00a0". For
 * messages, which must show what is wrong with a value. Returns `buffer`. */
const char *text_escape(char *buffer, size_t size, const char *string);

/* Builds a string in the caller's buffer. What does not fit is cut off, and marked with "...". */
struct strbuf {
    char *text;
    size_t size, length;
};

#define STRBUF(size) ((struct strbuf){(char[size]){""}, size, 0})
#define STRBUF_IN(array) ((array)[0] = '\0', (struct strbuf){array, sizeof(array), 0})

/* Appends the text, made printable, and before it the separator unless the string is empty. */
void strbuf_add(struct strbuf *strbuf, const char *separator, const char *format, ...) PRINTF(3);
__attribute__((format(printf, 3, 0))) void strbuf_vadd(struct strbuf *strbuf, const char *separator,
                                                       const char *format, va_list args);

/* Appends the word, quoted so that a shell would read it back. */
void strbuf_add_quoted(struct strbuf *strbuf, const char *separator, const char *word);

/* FNV-1a. A hash begins as HASH_START, and each call adds to it. */
#define HASH_START UINT64_C(0xcbf29ce484222325)
uint64_t hash_bytes(uint64_t hash, const void *bytes, size_t size);
uint64_t hash_string(uint64_t hash, const char *string);

/* Splits a line of options, or a command, at blanks; nothing is expanded. A ' or " at the start of
 * a word or after '=' keeps all together up to the next of its kind. With `comments`, a word that
 * starts with '#' ends the text. The words are NULL-terminated, in one block for free(); NULL is a
 * failure. */
char **words_split(struct text text, bool comments, struct error *err);
