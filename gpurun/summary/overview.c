#include "summary/overview.h"

#include "summary/hostlist.h"

#include <string.h>

struct described_host {
    struct host *host;
    char *description;
    bool has_findings;
};

/* NULL, for the mention of a process itself, comes before "", that of a note. */
static int compare_kinds(const struct mention *a, const struct mention *b)
{
    return a->topic && b->topic ? strcmp(a->topic->kind, b->topic->kind)
                                : COMPARE(a->topic != NULL, b->topic != NULL);
}

static int compare_by_host(const void *first, const void *second)
{
    const struct mention *a = first, *b = second;
    int order = COMPARE(a->host->place, b->host->place);

    order = order ? order : compare_kinds(a, b);
    return order ? order : process_id_compare(a->process, b->process);
}

static int compare_by_topic(const void *first, const void *second)
{
    const struct mention *a = first, *b = second;

    return a->topic != b->topic ? COMPARE((uintptr_t)a->topic, (uintptr_t)b->topic)
                                : COMPARE(a->host->place, b->host->place);
}

static int compare_names(const void *a, const void *b)
{
    return hostlist_compare(((const struct described_host *)a)->host->name,
                            ((const struct described_host *)b)->host->name);
}

static int compare_descriptions(const void *first, const void *second)
{
    const struct described_host *a = first, *b = second;
    int order = strcmp(a->description, b->description);

    return order ? order : COMPARE(a->host->place, b->host->place);
}

static int compare_numbers(const void *a, const void *b)
{
    return COMPARE(*(const int *)a, *(const int *)b);
}

static int compare_rarity(struct host_names a, struct host_names b)
{
    return a.count != b.count ? COMPARE(a.count, b.count) : hostlist_compare(*a.at, *b.at);
}

static int compare_groups(const void *first, const void *second)
{
    const struct host_group *a = first, *b = second;
    int order = COMPARE(b->has_findings, a->has_findings);

    return order ? order : compare_rarity(a->hosts, b->hosts);
}

static int compare_topics(const void *first, const void *second)
{
    const struct topic_extent *a = first, *b = second;
    int order = COMPARE(!*a->topic->kind, !*b->topic->kind);

    order = order ? order : compare_rarity(a->hosts, b->hosts);
    return order ? order : strcmp(a->topic->key, b->topic->key);
}

static bool names_a_process(const struct mention *mention)
{
    return process_id_compare(mention->process, NO_PROCESS) != 0;
}

/* A rank has one PID under --check and another when it runs. */
static bool is_same_rank(struct process_id a, struct process_id b)
{
    return a.rank == b.rank && (a.rank >= 0 || a.pid == b.pid);
}

/* Moves *at past the mentions of one kind on one host, and counts their different processes. */
static unsigned count_processes(const struct mention **at, const struct mention *end)
{
    const struct mention *first = *at;
    unsigned count = 0;

    for (; *at < end && (*at)->host == first->host && compare_kinds(*at, first) == 0; ++*at)
        count += names_a_process(*at) &&
                 (*at == first || !is_same_rank((*at)->process, (*at)[-1].process));
    return count;
}

static void describe_set(FILE *out, const char *noun, const struct idset *set)
{
    const unsigned count = idset_count(set);
    AUTO_FREE char *list = malloc(IDSET_TEXT_SIZE);

    if (count == 0)
        fprintf(out, ", no %s", noun);
    else
        fprintf(out, ", %s%s %s", noun, plural(count),
                list ? idset_format(set, list, IDSET_TEXT_SIZE) : "...");
}

/* Moves *at past the host's mentions. */
static bool describe_host(struct overview *overview, struct described_host *described,
                          const struct mention **at, const struct mention *end)
{
    const struct host *host = described->host;
    const unsigned different = count_processes(at, end);
    /* One audit can see two jobs, which both have a rank 0. */
    const unsigned processes = MAX(different, host->most_in_a_line);
    bool has_notes = false;
    size_t size;
    FILE *out = open_memstream(&described->description, &size);

    if (!out)
        return false;
    while (*at < end && (*at)->host == host) {
        const char *kind = (*at)->topic->kind;
        const unsigned count = count_processes(at, end);

        has_notes |= !*kind;
        if (*kind)
            fprintf(out, "%s%s", described->has_findings ? ", " : "", kind);
        if (count > 0)
            fprintf(out, " (%u rank%s)", count, plural(count));
        described->has_findings |= *kind != '\0';
    }
    if (!described->has_findings)
        fputs(has_notes || processes == 0 ? "no finding" : "ok", out);
    fprintf(out, "%s; %u rank%s", has_notes ? ", see the notes" : "", processes, plural(processes));
    if (processes > 0) {
        describe_set(out, "GPU", &host->gpus);
        describe_set(out, "CPU", &host->cpus);
    }
    if (processes > 1 && host->least_cpus == host->most_cpus)
        fprintf(out, " (%u each)", host->most_cpus);
    else if (processes > 1)
        fprintf(out, " (%u to %u each)", host->least_cpus, host->most_cpus);
    overview->processes += processes;
    overview->hosts_with_findings += described->has_findings;
    return fclose(out) == 0;
}

static bool describe_hosts(struct overview *overview, struct tally *tally)
{
    const struct mention *at = tally->mentions, *end = at + tally->mention_count;

    for (const struct mention *mention = at; mention < end; mention++)
        if (!mention->topic && !names_a_process(mention))
            overview->described[overview->hosts++].host = mention->host;
    qsort(overview->described, overview->hosts, sizeof *overview->described, compare_names);
    for (unsigned place = 0; place < overview->hosts; place++)
        overview->described[place].host->place = place;
    qsort(tally->mentions, tally->mention_count, sizeof *at, compare_by_host);
    for (size_t i = 0; i < overview->hosts; i++)
        if (!describe_host(overview, &overview->described[i], &at, end))
            return false;
    return true;
}

static void group_hosts(struct overview *overview)
{
    struct host_group *group = NULL;

    qsort(overview->described, overview->hosts, sizeof *overview->described, compare_descriptions);
    for (size_t i = 0; i < overview->hosts; i++) {
        const struct described_host *host = &overview->described[i];

        if (!group || strcmp(group->description, host->description) != 0) {
            group = &overview->groups[overview->group_count++];
            *group = (struct host_group){
                {&overview->names[i], 0}, host->description, host->has_findings};
        }
        group->hosts.at[group->hosts.count++] = host->host->name;
    }
    qsort(overview->groups, overview->group_count, sizeof *overview->groups, compare_groups);
}

static void sort_ranks(struct rank_numbers *ranks)
{
    size_t kept = 0;

    qsort(ranks->at, ranks->count, sizeof *ranks->at, compare_numbers);
    for (size_t i = 0; i < ranks->count; i++)
        if (kept == 0 || ranks->at[i] != ranks->at[kept - 1])
            ranks->at[kept++] = ranks->at[i];
    ranks->count = kept;
}

static void find_extents(struct overview *overview, struct tally *tally)
{
    const struct mention *mentions = tally->mentions;

    qsort(tally->mentions, tally->mention_count, sizeof *mentions, compare_by_topic);
    for (size_t i = 0, first = 0; first < tally->mention_count; first = i) {
        struct topic_extent extent = {mentions[first].topic,
                                      {&overview->names[overview->hosts + first], 0},
                                      {&overview->numbers[first], 0}};

        for (; i < tally->mention_count && mentions[i].topic == extent.topic; i++) {
            if (i == first || mentions[i].host != mentions[i - 1].host)
                extent.hosts.at[extent.hosts.count++] = mentions[i].host->name;
            if (mentions[i].process.rank >= 0)
                extent.ranks.at[extent.ranks.count++] = mentions[i].process.rank;
        }
        sort_ranks(&extent.ranks);
        if (extent.topic)
            overview->topics[overview->topic_count++] = extent;
        else
            overview->ranks = extent.ranks;
    }
    qsort(overview->topics, overview->topic_count, sizeof *overview->topics, compare_topics);
}

bool overview_make(struct overview *overview, struct tally *tally)
{
    *overview = (struct overview){
        .groups = calloc(tally->host_count, sizeof *overview->groups),
        .topics = calloc(tally->topic_count + 1, sizeof *overview->topics),
        .described = calloc(tally->host_count, sizeof *overview->described),
        .names = (const char **)calloc(tally->host_count + tally->mention_count, sizeof(char *)),
        .numbers = calloc(tally->mention_count, sizeof *overview->numbers),
    };
    if (!overview->groups || !overview->topics || !overview->described || !overview->names ||
        !overview->numbers || !describe_hosts(overview, tally))
        return false;
    group_hosts(overview);
    find_extents(overview, tally);
    return true;
}

void overview_free(struct overview *overview)
{
    for (size_t i = 0; i < overview->hosts; i++)
        free(overview->described[i].description);
    free(overview->described);
    free(overview->groups);
    free(overview->topics);
    free((void *)overview->names);
    free(overview->numbers);
}
