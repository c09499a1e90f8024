#include "base/text.h"

#include <ctype.h>
#include <limits.h>
#include <string.h>
#include <strings.h>

static struct text text_trim(const char *start, size_t length)
{
    for (; length > 0 && isspace((unsigned char)*start); length--)
        start++;
    while (length > 0 && isspace((unsigned char)start[length - 1]))
        length--;
    return (struct text){start, length};
}

struct text text_of(const char *string)
{
    return string ? text_trim(string, strlen(string)) : (struct text){0};
}

bool text_split(struct text *rest, char separator, struct text *item)
{
    if (!rest->start) {
        *item = (struct text){"", 0};
        return false;
    }
    const char *end = memchr(rest->start, separator, rest->length);
    size_t length = end ? (size_t)(end - rest->start) : rest->length;

    *item = text_trim(rest->start, length);
    *rest = end ? text_trim(end + 1, rest->length - length - 1) : (struct text){0};
    return true;
}

bool text_is(struct text text, const char *word)
{
    return text_skip(&text, word) && text.length == 0;
}

bool text_skip(struct text *text, const char *prefix)
{
    size_t length = strlen(prefix);

    if (!text->start || text->length < length || strncasecmp(text->start, prefix, length) != 0)
        return false;
    *text = (struct text){text->start + length, text->length - length};
    return true;
}

bool text_matches(struct text name, const char *patterns)
{
    struct text rest = text_of(patterns);

    for (struct text pattern; name.length > 0 && text_split(&rest, ' ', &pattern);) {
        bool open = pattern.length > 0 && pattern.start[pattern.length - 1] == '*';
        size_t length = pattern.length - open;

        if ((open ? name.length >= length : name.length == length) &&
            strncasecmp(name.start, pattern.start, length) == 0)
            return true;
    }
    return false;
}

bool text_is_listed(struct text text, const char *words)
{
    struct text rest = text_of(words);

    for (struct text word; text.length > 0 && text_split(&rest, ' ', &word);)
        if (word.length == text.length && memcmp(word.start, text.start, word.length) == 0)
            return true;
    return false;
}

bool text_to_u64(struct text text, uint64_t *number)
{
    uint64_t value = 0;

    for (size_t i = 0; i < text.length; i++)
        if (!isdigit((unsigned char)text.start[i]) || __builtin_mul_overflow(value, 10, &value) ||
            __builtin_add_overflow(value, text.start[i] - '0', &value))
            return false;
    if (text.length > 0)
        *number = value;
    return text.length > 0;
}

bool text_to_unsigned(struct text text, unsigned *number)
{
    uint64_t value;

    if (!text_to_u64(text, &value) || value > UINT_MAX)
        return false;
    *number = (unsigned)value;
    return true;
}

uint64_t text_number_after(const char *string, const char *key)
{
    const char *found = strstr(string, key);

    return found ? strtoull(found + strlen(key), NULL, 10) : 0;
}

bool text_to_range(struct text text, unsigned *first, unsigned *last)
{
    struct text low;

    return text_split(&text, '-', &low) && text_to_unsigned(low, first) &&
           text_to_unsigned(text.start ? text : low, last) && *first <= *last;
}

char *text_write_unsigned(char *buffer, unsigned number)
{
    char *end = buffer + 1;

    for (unsigned rest = number; rest >= 10; rest /= 10)
        end++;
    *end = '\0';
    for (char *digit = end; digit > buffer; number /= 10)
        *--digit = (char)('0' + number % 10);
    return end;
}

void text_copy(char *buffer, size_t size, struct text text)
{
    size_t length = MIN(text.length, size - 1);

    if (length > 0)
        memcpy(buffer, text.start, length);
    buffer[length] = '\0';
}

/* The bytes and the code of the UTF-8 character that the string starts with; 0 unless printable. */
static size_t decode(const char *string, uint32_t *decoded)
{
    const unsigned char *c = (const unsigned char *)string;
    static const uint32_t lowest[] = {0, 0x20, 0xa0, 0x800, 0x10000};
    size_t length = *c < 0x80 ? 1 : *c < 0xc0 ? 0 : *c < 0xe0 ? 2 : *c < 0xf0 ? 3 : 4;
    uint32_t code = length == 1 ? *c : *c & 0xffU >> length;

    for (size_t i = 1; i < length; i++) {
        if ((c[i] & 0xc0) != 0x80)
            return 0;
        code = code << 6 | (c[i] & 0x3fU);
    }
    bool forbidden = code == 0x7f || (code >= 0xd800 && code <= 0xdfff) || code == 0xfffe ||
                     code == 0xffff || code > 0x10ffff;
    *decoded = code;
    return code < lowest[length] || forbidden ? 0 : length;
}

size_t text_printable_length(const char *string)
{
    return decode(string, &(uint32_t){0});
}

/* Blanks other than the space, joiners, marks of direction and the byte order mark. */
static bool is_invisible(uint32_t code)
{
    return code == 0xa0 || code == 0xad || (code >= 0x2000 && code <= 0x200f) ||
           (code >= 0x2028 && code <= 0x202f) || (code >= 0x205f && code <= 0x206f) ||
           code == 0x3000 || code == 0xfeff;
}

const char *text_escape(char *buffer, size_t size, const char *string)
{
    static const char controls[] = "\t\n\r", letters[] = "tnr";
    size_t used = 0;

    for (size_t length; *string; string += MAX(length, 1)) {
        const char *control = strchr(controls, *string);
        char shown[sizeof "\\u0000"];
        uint32_t code = 0;

        length = decode(string, &code);
        if (control)
            text_format(shown, sizeof shown, "\\%c", letters[control - controls]);
        else if (length == 0)
            text_format(shown, sizeof shown, "\\x%02x", (unsigned char)*string);
        else if (is_invisible(code))
            text_format(shown, sizeof shown, "\\u%04x", code);
        else
            text_copy(shown, sizeof shown, (struct text){string, length});
        if (used + strlen(shown) >= size)
            break;
        used = (size_t)(stpcpy(buffer + used, shown) - buffer);
    }
    buffer[used] = '\0';
    return buffer;
}

void text_make_printable(char *string)
{
    while (*string) {
        size_t length = text_printable_length(string);

        if (length == 0)
            *string++ = '?';
        string += length;
    }
}

const char *text_format(char *buffer, size_t size, const char *format, ...)
{
    va_list args;

    va_start(args, format);
    vsnprintf(buffer, size, format, args);
    va_end(args);
    return buffer;
}

void strbuf_vadd(struct strbuf *strbuf, const char *separator, const char *format, va_list args)
{
    size_t at = strbuf->length;

    if (at > 0)
        at += (size_t)snprintf(strbuf->text + at, strbuf->size - at, "%s", separator);
    if (at < strbuf->size) {
        char *added = strbuf->text + at;

        at += (size_t)vsnprintf(added, strbuf->size - at, format, args);
        text_make_printable(added);
    }
    if (at >= strbuf->size)
        memcpy(strbuf->text + strbuf->size - sizeof "...", "...", sizeof "...");
    strbuf->length = MIN(at, strbuf->size - 1);
}

void strbuf_add(struct strbuf *strbuf, const char *separator, const char *format, ...)
{
    va_list args;

    va_start(args, format);
    strbuf_vadd(strbuf, separator, format, args);
    va_end(args);
}

void strbuf_add_quoted(struct strbuf *strbuf, const char *separator, const char *word)
{
    static const char plain[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789%+,-./:=@_";
    const char *quote = *word && word[strspn(word, plain)] == '\0' ? "" : "'";

    strbuf_add(strbuf, separator, "%s", quote);
    for (const char *inner; (inner = strchr(word, '\'')); word = inner + 1)
        strbuf_add(strbuf, "", "%.*s'\\''", (int)(inner - word), word);
    strbuf_add(strbuf, "", "%s%s", word, quote);
}

uint64_t hash_bytes(uint64_t hash, const void *bytes, size_t size)
{
    for (const unsigned char *byte = bytes; size--; byte++)
        hash = (hash ^ *byte) * 0x100000001b3;
    return hash;
}

uint64_t hash_string(uint64_t hash, const char *string)
{
    return hash_bytes(hash, string, strlen(string) + 1);
}

char **words_split(struct text text, bool comments, struct error *err)
{
    const char *at = text.start, *end = at + text.length;
    size_t most = text.length / 2 + 2, count = 0;
    char **words = calloc(1, most * sizeof *words + text.length + 1);

    if (!words) {
        (void)fail_memory(err);
        return NULL;
    }
    for (char *out = (char *)(words + most);; out++) {
        while (at < end && isspace((unsigned char)*at))
            at++;
        if (at == end || (comments && *at == '#'))
            return words;
        words[count++] = out;
        for (const char *first = at; at < end && !isspace((unsigned char)*at); at++) {
            if ((*at != '\'' && *at != '"') || (at > first && at[-1] != '=')) {
                *out++ = *at;
                continue;
            }
            const char *close = memchr(at + 1, *at, (size_t)(end - at - 1));

            if (!close) {
                error_set(err, "the quote in %.*s is not closed", (int)MIN(end - first, 100),
                          first);
                free(words);
                return NULL;
            }
            out = mempcpy(out, at + 1, (size_t)(close - at - 1));
            at = close;
        }
    }
}
