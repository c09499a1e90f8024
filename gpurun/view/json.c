#include "view/json.h"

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
    const char *separator = "";
    char number[TEXT_UNSIGNED_SIZE];

    fputc_unlocked('[', out);
    IDSET_FOREACH (id, set) {
        for (; *separator; separator++)
            putc_unlocked(*separator, out);
        text_write_unsigned(number, id);
        for (const char *digit = number; *digit; digit++)
            putc_unlocked(*digit, out);
        separator = ", ";
    }
    fputc_unlocked(']', out);
}
