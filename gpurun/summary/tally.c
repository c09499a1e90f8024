#include "summary/tally.h"

#include "base/array.h"
#include "summary/hostlist.h"

#include <search.h>
#include <string.h>

/* A host and a topic both start with the string by which they are found. */
static int compare_keys(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

static char *copy_printable(const char *string)
{
    char *copy = strdup(string);

    if (copy)
        text_make_printable(copy);
    return copy;
}

/* Finds the entry, or adds a zeroed one of that size. Takes over the key, which may be NULL. */
static void *find_or_add(void **tree, unsigned *count, char *key, size_t size)
{
    void **found = key ? tfind((void *)&key, tree, compare_keys) : NULL;
    char **added = key && !found ? calloc(1, size) : NULL;

    if (added) {
        *added = key;
        if (tsearch((void *)added, tree, compare_keys)) {
            ++*count;
            return (void *)added;
        }
    }
    free((void *)added);
    free(key);
    return found ? *found : NULL;
}

/* For an entry that was looked for: whether it can be used. */
static bool check_entry(const void *entry, unsigned count, unsigned most, const char *what,
                        struct error *err)
{
    if (!entry)
        return fail_memory(err);
    return count <= most || fail(err, "there are more than %u %s", most, what);
}

struct host *tally_host(struct tally *tally, const char *name, struct error *err)
{
    struct host *host =
        find_or_add(&tally->hosts_by_name, &tally->host_count, copy_printable(name), sizeof *host);

    if (!check_entry(host, tally->host_count, MAX_HOSTS, "hosts", err))
        return NULL;
    if (host->is_mentioned)
        return host;
    host->is_mentioned = true;
    host->least_cpus = UINT_MAX;
    return tally_mention(tally, (struct mention){host, NULL, NO_PROCESS}, err) ? host : NULL;
}

bool tally_mention(struct tally *tally, struct mention mention, struct error *err)
{
    if (tally->mention_count == MAX_MENTIONS)
        return fail(err, "there are more than %d mentions of processes", MAX_MENTIONS);
    struct mention *added = ARRAY_APPEND(tally->mentions, tally->mention_count, err);

    if (added)
        *added = mention;
    return added;
}

bool tally_add_process(struct tally *tally, struct host *host, struct process_id process,
                       const struct idset *cpus, const struct idset *gpus, struct error *err)
{
    const unsigned count = idset_count(cpus);

    idset_unite(&host->cpus, cpus);
    idset_unite(&host->gpus, gpus);
    host->least_cpus = MIN(host->least_cpus, count);
    host->most_cpus = MAX(host->most_cpus, count);
    return tally_mention(tally, (struct mention){host, NULL, process}, err);
}

int process_id_compare(struct process_id a, struct process_id b)
{
    return a.rank != b.rank ? COMPARE(a.rank, b.rank) : COMPARE(a.pid, b.pid);
}

static char *topic_key(struct remark remark)
{
    const char *from = *remark.kind ? remark.cure : remark.text;
    char *key = malloc(strlen(remark.kind) + strlen(from) + sizeof "\n");

    if (!key)
        return NULL;
    char *end = stpcpy(stpcpy(key, remark.kind), "\n");

    for (; *from; from++)
        if (!strchr("0123456789,.-", *from))
            *end++ = *from;
    *end = '\0';
    return key;
}

/* The lines come in any order, and the summary must not depend on it. */
static bool is_better_example(const struct topic *topic, const struct topic *example)
{
    int order = hostlist_compare(example->host->name, topic->host->name);

    order = order ? order : process_id_compare(example->process, topic->process);
    order = order ? order : strcmp(example->text, topic->text);
    return (order ? order : strcmp(example->cure, topic->cure)) < 0;
}

const struct topic *tally_topic(struct tally *tally, const struct host *host,
                                struct process_id first, struct remark remark, struct error *err)
{
    struct topic *topic =
        find_or_add(&tally->topics_by_key, &tally->topic_count, topic_key(remark), sizeof *topic);

    if (!check_entry(topic, tally->topic_count, MAX_TOPICS, "different findings and notes", err))
        return NULL;
    struct topic example = {topic->key,
                            topic->kind ? topic->kind : copy_printable(remark.kind),
                            host,
                            first,
                            copy_printable(remark.text),
                            copy_printable(remark.cure)};
    const bool copied = example.kind && example.text && example.cure;

    topic->kind = example.kind;
    if (copied && (!topic->host || is_better_example(topic, &example))) {
        const struct topic replaced = *topic;

        *topic = example;
        example = replaced;
    }
    free(example.text);
    free(example.cure);
    return copied || fail_memory(err) ? topic : NULL;
}

static void host_destroy(void *host)
{
    free(((struct host *)host)->name);
    free(host);
}

static void topic_destroy(void *entry)
{
    struct topic *topic = entry;

    free(topic->key);
    free(topic->kind);
    free(topic->text);
    free(topic->cure);
    free(topic);
}

void tally_free(struct tally *tally)
{
    tdestroy(tally->hosts_by_name, host_destroy);
    tdestroy(tally->topics_by_key, topic_destroy);
    free(tally->mentions);
}
