#include "settings/words.h"

#include <ctype.h>
#include <string.h>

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
