#include "check_verdict.h"

#include "base/text.h"

#include <assert.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void verdict_add(char *part, size_t size, const char *format, ...)
{
    size_t used = strlen(part);
    char item[PIPE_BUF];
    va_list args;

    va_start(args, format);
    vsnprintf(item, sizeof item, format, args);
    va_end(args);
    if ((size_t)snprintf(part + used, size - used, "%s%s", used ? "; " : "", item) >= size - used)
        memcpy(part + size - sizeof "...", "...", sizeof "...");
}

bool verdict_print(const struct verdict *verdict, unsigned rank)
{
    char host[HOST_NAME_MAX + 1] = "", line[PIPE_BUF];
    bool agrees = !verdict->faults[0];

    static_assert(sizeof *verdict + sizeof host + 100 < sizeof line, "the line is one write");
    gethostname(host, sizeof host - 1);
    size_t length = (size_t)snprintf(line, sizeof line, "rank %u on %s: %s%s%s%s%s%s", rank, host,
                                     agrees ? "ok: " : "MISMATCH: ", verdict->faults,
                                     agrees ? "" : ". Found: ", verdict->facts,
                                     verdict->notes[0] ? ". Note: " : "", verdict->notes);
    text_make_printable(line);
    line[length++] = '\n';
    return write(STDOUT_FILENO, line, length) == (ssize_t)length && agrees;
}
