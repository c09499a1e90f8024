#include "json.h"

void json_string(FILE *out, const char *string)
{
    if (!string) {
        fputs("null", out);
        return;
    }
    fputc('"', out);
    while (*string) {
        size_t length = text_printable_length(string);

        if (*string == '"' || *string == '\\')
            fputc_unlocked('\\', out);
        if (length > 0)
            fwrite_unlocked(string, 1, length, out);
        else if ((unsigned char)*string < 0x80)
            fprintf(out, "\\u%04x", (unsigned)*string);
        else
            fputc_unlocked('?', out);
        string += MAX(length, 1);
    }
    fputc('"', out);
}

void json_idset(FILE *out, const struct idset *set)
{
    const char *separator = "";

    fputc('[', out);
    IDSET_FOREACH (id, set) {
        fprintf(out, "%s%u", separator, id);
        separator = ", ";
    }
    fputc(']', out);
}
