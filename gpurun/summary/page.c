#include "summary/overview.h"

#include "summary/hostlist.h"

#include <string.h>

/* How much is shown: counts of groups and topics, and widths in bytes. */
struct detail {
    size_t groups, topics;
    size_t list_width, line_width;
    bool examples; /* a topic has its text and its cure */
};

#define ALL SIZE_MAX

/* The first that fits is taken, and the last always does. */
/* clang-format off */
static const struct detail details[] = {
    {ALL, ALL, ALL, ALL, true},
    {8,   ALL, 60,  ALL, true},
    {5,   ALL, 24,  ALL, true},
    {5,   ALL, 24,  160, true},
    {4,   ALL, 12,  80,  true},
    {5,   ALL, 24,  160, false},
    {6,   10,  12,  80,  false},
};
/* clang-format on */

struct page {
    FILE *out;
    struct detail detail;
};

static void write_hosts(const struct page *page, struct host_names hosts)
{
    hostlist_write(page->out, hosts.at, hosts.count, page->detail.list_width);
    if (hosts.count > 1)
        fprintf(page->out, " (%zu nodes)", hosts.count);
}

/* "0-3,8", written range by range. */
struct range_list {
    size_t written;
    bool cut;
};

static void write_range(const struct page *page, struct range_list *list, int first, int last)
{
    if (list->written > page->detail.list_width) {
        fputs(list->cut ? "" : ",...", page->out);
        list->cut = true;
        return;
    }
    list->written += (size_t)fprintf(page->out, "%s%d", list->written ? "," : "", first);
    if (last > first)
        list->written += (size_t)fprintf(page->out, "-%d", last);
}

static void write_ranks(const struct page *page, struct rank_numbers ranks)
{
    struct range_list list = {0};

    fprintf(page->out, "rank%s ", plural((unsigned)ranks.count));
    for (size_t first = 0, last = 0; first < ranks.count; first = ++last) {
        while (last + 1 < ranks.count && ranks.at[last + 1] - 1 == ranks.at[last])
            last++;
        write_range(page, &list, ranks.at[first], ranks.at[last]);
    }
    if (list.cut)
        fprintf(page->out, " (%zu)", ranks.count);
}

/* A rank that died, or whose line was lost, shows only as a gap. */
static void write_missing_ranks(const struct page *page, struct rank_numbers ranks)
{
    const size_t missing = ranks.count ? (size_t)ranks.at[ranks.count - 1] + 1 - ranks.count : 0;
    struct range_list list = {0};

    if (missing == 0)
        return;
    fprintf(page->out, "No line tells of rank%s ", plural((unsigned)missing));
    for (size_t i = 0; i < ranks.count; i++) {
        const int expected = i > 0 ? ranks.at[i - 1] + 1 : 0;

        if (ranks.at[i] > expected)
            write_range(page, &list, expected, ranks.at[i] - 1);
    }
    fputs(".\n", page->out);
}

static void write_headline(const struct page *page, const struct overview *overview)
{
    fprintf(page->out, "%zu rank%s on %zu node%s: ", overview->processes,
            plural((unsigned)overview->processes), overview->hosts,
            plural((unsigned)overview->hosts));
    if (overview->hosts_with_findings > 0)
        fprintf(page->out, "findings on %zu node%s.\n", overview->hosts_with_findings,
                plural((unsigned)overview->hosts_with_findings));
    else
        fputs("no findings.\n", page->out);
    write_missing_ranks(page, overview->ranks);
}

/* The last group, which the others differ from, is always shown. */
static void write_groups(const struct page *page, const struct overview *overview)
{
    size_t hidden = 0, hidden_with_findings = 0;

    for (size_t i = 0; i < overview->group_count; i++) {
        const struct host_group *group = &overview->groups[i];

        if (i + 1 >= page->detail.groups && i + 1 < overview->group_count) {
            hidden += group->hosts.count;
            hidden_with_findings += group->has_findings ? group->hosts.count : 0;
            continue;
        }
        if (hidden > 0)
            fprintf(page->out, "... %zu more node%s, %zu with findings\n", hidden,
                    plural((unsigned)hidden), hidden_with_findings);
        write_hosts(page, group->hosts);
        fprintf(page->out, ": %s\n", group->description);
    }
}

static void write_topic(const struct page *page, const struct topic_extent *extent)
{
    const struct topic *topic = extent->topic;

    fprintf(page->out, "%s: ", *topic->kind ? topic->kind : "note");
    if (extent->ranks.count > 0) {
        write_ranks(page, extent->ranks);
        fputc(' ', page->out);
    }
    fputs("on ", page->out);
    write_hosts(page, extent->hosts);
    fputc('\n', page->out);
    if (!page->detail.examples)
        return;
    fputs("  ", page->out);
    if (topic->process.rank >= 0)
        fprintf(page->out, "rank %d on ", topic->process.rank);
    else if (topic->process.pid >= 0)
        fprintf(page->out, "PID %d on ", topic->process.pid);
    fprintf(page->out, "%s: %s\n", topic->host->name, topic->text);
    if (*topic->cure)
        fprintf(page->out, "  cure: %s\n", topic->cure);
}

static void write_page(const struct page *page, const struct overview *overview)
{
    const size_t shown = MIN(overview->topic_count, page->detail.topics);

    write_headline(page, overview);
    fputc('\n', page->out);
    write_groups(page, overview);
    for (size_t i = 0; i < shown; i++) {
        fputs(i == 0 ? "\n" : "", page->out);
        write_topic(page, &overview->topics[i]);
    }
    if (shown < overview->topic_count)
        fprintf(page->out, "... %zu more findings and notes\n", overview->topic_count - shown);
}

/* Writes the lines, each cut to `width` bytes, if `out` is not NULL. Returns their rows. */
static size_t copy_lines(FILE *out, const char *text, size_t width)
{
    size_t rows = 0;

    for (const char *end; (end = strchr(text, '\n')); text = end + 1) {
        const size_t length = (size_t)(end - text);
        size_t kept = length;

        if (length > width)
            for (kept = 0; kept + text_printable_length(text + kept) <= width - strlen("...");)
                kept += MAX(text_printable_length(text + kept), 1);
        if (out)
            fprintf(out, "%.*s%s\n", (int)kept, text, kept < length ? "..." : "");
        rows += MAX(howmany(MIN(length, width), PAGE_COLUMNS), 1);
    }
    return rows;
}

bool page_write(FILE *out, const struct overview *overview, bool whole)
{
    for (size_t level = 0;; level++) {
        AUTO_FREE char *text = NULL;
        size_t size;
        const struct page page = {open_memstream(&text, &size), details[level]};

        if (!page.out)
            return false;
        write_page(&page, overview);
        if (level > 0)
            fputs("This is shortened; -v shows all.\n", page.out);
        if (fclose(page.out) != 0)
            return false;
        if (whole || level + 1 == LENGTH(details) ||
            copy_lines(NULL, text, page.detail.line_width) <= PAGE_ROWS) {
            copy_lines(out, text, page.detail.line_width);
            return true;
        }
    }
}
