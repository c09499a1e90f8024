/* hwloc's own XML parser takes little but what hwloc writes, and gives no reason when it refuses.
 */
#include "machine/description_parts.h"

#include <ctype.h>
#include <string.h>

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

static bool starts(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

/* Past the comment, declaration or doctype that the text starts with, if it starts with one. */
static const char *skip_aside(const char *text)
{
    if (text[0] != '<' || (text[1] != '?' && text[1] != '!'))
        return text;
    const char *closer = starts(text, "<!--") ? "-->" : ">";
    const char *end = strstr(text, closer);

    return end ? end + strlen(closer) : strchr(text, '\0');
}

/* Drops the asides, the blanks before the first element and Windows' carriage returns. */
static void drop_extras(char *text)
{
    const char *from = text + (starts(text, BYTE_ORDER_MARK) ? strlen(BYTE_ORDER_MARK) : 0);
    char *to = text;

    while (*from) {
        const char *next = skip_aside(from);

        if (next == from && to == text && isspace((unsigned char)*from)) {
            next++;
        } else if (next == from) {
            next = strchrnul(from + 1, '<');
            to = (char *)memmove(to, from, (size_t)(next - from)) + (next - from);
        }
        from = next;
    }
    *to = '\0';
    for (to = text; (to = strchr(to, '\r'));)
        *to = ' ';
}

bool description_tidy(char *text, size_t length, struct error *err)
{
    if (strlen(text) < length)
        return fail(err, "it is not hwloc XML: it is binary, compressed or UTF-16");
    if (text_of(text).length == 0)
        return fail(err, "it is empty");
    drop_extras(text);
    bool begun = starts(text, "<topology");

    if (!begun && !starts("<topology", text))
        return fail(err, "it is not hwloc XML; gpurun --save FILE or lstopo FILE.xml writes that");
    return (begun && strstr(text, "</topology>")) ||
           fail(err, "it is cut short: </topology> is missing");
}
