/* Reads a job's output as --summary does. Whatever it holds, the page is text and fits a screen. */
#include "fuzz.h"

#include "summary/overview.h"
#include "summary/reader.h"

static void page_verify(const struct overview *overview, bool whole)
{
    AUTO_FREE char *page = NULL;
    size_t size = 0, rows = 0, column = 0;
    FILE *out = open_memstream(&page, &size);
    bool written = out && page_write(out, overview, whole) && fclose(out) == 0;

    assert(written && size == strlen(page));
    for (const char *at = page; *at; at += MAX(text_printable_length(at), 1)) {
        assert(*at == '\n' || text_printable_length(at) > 0);
        rows += *at == '\n' ? column == 0 : column % PAGE_COLUMNS == 0;
        column = *at == '\n' ? 0 : column + 1;
    }
    assert(whole || rows <= PAGE_ROWS);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    AUTO(tally) tally = {0};
    AUTO(overview) overview = {0};
    struct damages damages = {0};
    struct error err = {0};
    size_t grouped = 0;

    if (size == 0)
        return 0;
    FILE *input = fmemopen((void *)data, size, "r");
    bool read = input && reader_read(input, "input", &tally, &damages, &err);

    /* No input of a fuzzer's size is past a limit. */
    assert(read);
    fclose(input);
    assert(damages.count == 0 || strstr(damages.first->text, "input, line "));
    if (tally.host_count == 0)
        return 0;
    bool made = overview_make(&overview, &tally);

    assert(made);
    for (size_t i = 0; i < overview.group_count; i++)
        grouped += overview.groups[i].hosts.count;
    assert(grouped == tally.host_count && overview.topic_count == tally.topic_count);
    page_verify(&overview, false);
    page_verify(&overview, true);
    return 0;
}
