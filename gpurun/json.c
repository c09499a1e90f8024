#include "json.h"

/* How many bytes at the start of the string stand for themselves. */
static size_t literal_length(const char *string)
{
    const char *end = string;

    for (size_t length; *end != '"' && *end != '\\' && (length = text_printable_length(end)) > 0;)
        end += length;
    return (size_t)(end - string);
}

void json_string(FILE *out, const char *string)
{
    if (!string) {
        fputs("null", out);
        return;
    }
    fputc_unlocked('"', out);
    for (;; string++) {
        string += fwrite_unlocked(string, 1, literal_length(string), out);
        if (*string == '\0')
            break;
        if (*string == '"' || *string == '\\')
            fprintf(out, "\\%c", *string);
        else if ((unsigned char)*string < 0x80)
            fprintf(out, "\\u%04x", (unsigned)*string);
        else
            fputc_unlocked('?', out);
    }
    fputc_unlocked('"', out);
}

void json_idset(FILE *out, const struct idset *set)
{
    _Static_assert(IDSET_LIMIT <= 10000, "a member has four digits at most");
    char items[IDSET_LIMIT * sizeof "9999, "], *end = items;

    IDSET_FOREACH (id, set) {
        if (end > items) {
            *end++ = ',';
            *end++ = ' ';
        }
        end = text_write_unsigned(end, id);
    }
    fputc_unlocked('[', out);
    fwrite_unlocked(items, 1, (size_t)(end - items), out);
    fputc_unlocked(']', out);
}
