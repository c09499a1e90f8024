#include "view/findings.h"

#include "base/file.h"
#include "base/kernel.h"
#include "view/json.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>

enum { NAME_SIZE = 300 };

/* Job-wide ranks and PIDs are too large for an idset. */
static unsigned add_runs(struct strbuf *list, const struct evidence *evidence,
                         const struct idset *ranks, bool numbered)
{
    unsigned count = 0;
    long first = -1, last = -1;

    for (unsigned at = idset_next(ranks, 0);; at = idset_next(ranks, at + 1)) {
        const struct rank_evidence *rank = at < IDSET_LIMIT ? &evidence->ranks[at] : NULL;

        if (rank && (rank->rank != NO_RANK) != numbered)
            continue;
        const long number = !rank ? -1 : numbered ? rank->rank : rank->pid;

        if (first >= 0 && number != last + 1) {
            strbuf_add(list, ",", "%ld", first);
            if (last > first)
                strbuf_add(list, "", "-%ld", last);
            first = -1;
        }
        if (!rank)
            return count;
        first = first < 0 ? number : first;
        last = number;
        count++;
    }
}

const char *judgement_name_ranks(struct strbuf *name, const struct evidence *evidence,
                                 const struct idset *ranks)
{
    struct strbuf numbers = STRBUF(100), pids = STRBUF(100);
    const unsigned numbered = add_runs(&numbers, evidence, ranks, true);
    const unsigned others = add_runs(&pids, evidence, ranks, false);

    if (numbered > 0)
        strbuf_add(name, "", "rank%s %s", plural(numbered), numbers.text);
    if (others > 0)
        strbuf_add(name, " and ", "process%s %s", others > 1 ? "es" : "", pids.text);
    strbuf_add(name, " on ", "%s", HOST_NAME());
    return name->text;
}

void judgement_describe_pages(struct strbuf *line, const struct topology *topology,
                              const uint64_t *numa_bytes)
{
    uint64_t all = 0;
    unsigned fullest = 0;

    for (unsigned numa = 0; numa_bytes && numa < topology->count.numas; numa++) {
        all += numa_bytes[numa];
        fullest = numa_bytes[numa] > numa_bytes[fullest] ? numa : fullest;
    }
    if (all > 0)
        strbuf_add(line, ", ", "%" PRIu64 "%% in NUMA %u", 100 * numa_bytes[fullest] / all,
                   topology->numas[fullest].os_node);
}

void judgement_describe_rank(struct strbuf *line, const struct machine *machine,
                             const struct rank_evidence *rank)
{
    const struct idset gpus = evidence_gpu_indexes(machine, &rank->gpus),
                       cpus = evidence_cpus(rank);
    const unsigned busy = evidence_busy_threads(rank);
    char list[100];

    if (idset_count(&gpus) == 0)
        strbuf_add(line, "", "no GPU seen");
    else
        strbuf_add(line, "", "GPU%s %s", plural(idset_count(&gpus)),
                   idset_format(&gpus, list, sizeof list));
    if (idset_count(&gpus) > 0 && rank->gpu_bytes > 0)
        strbuf_add(line, " ", "with %" PRIu64 " MiB", howmany(rank->gpu_bytes, 1 << 20));
    strbuf_add(line, "; ", "%u busy thread%s, CPU%s %s", busy, plural(busy),
               plural(idset_count(&cpus)), idset_format(&cpus, list, sizeof list));
    if (evidence_waiting(rank) >= 0)
        strbuf_add(line, ", ", "waiting %.0f%%", 100 * evidence_waiting(rank));
    if (rank->peak_bytes > 0)
        strbuf_add(line, "; ", "peak memory %" PRIu64 " MiB", howmany(rank->peak_bytes, 1 << 20));
    judgement_describe_pages(line, &machine->topology, rank->numa_bytes);
}

void judgement_write_text(FILE *out, struct judgement judgement, const char *prefix)
{
    const struct observation *observation = judgement.observation;
    const struct finding *const end = judgement.findings->items + judgement.findings->count;

    for (const struct finding *finding = judgement.findings->items; finding < end; finding++) {
        fprintf(out, "%s%s: %s: %s\n", prefix,
                judgement_name_ranks(&STRBUF(NAME_SIZE), &observation->evidence, &finding->ranks),
                finding_kind_name(finding->kind), finding->text);
        if (finding + 1 == end || strcmp(finding->cure, finding[1].cure) != 0)
            fprintf(out, "%s  cure: %s\n", prefix, finding->cure);
    }
    for (enum gap gap = 0; gap < GAP_KINDS; gap++) {
        struct strbuf note = STRBUF(1000);

        if (idset_count(&observation->gaps[gap]) == 0)
            continue;
        judgement_name_ranks(&note, &observation->evidence, &observation->gaps[gap]);
        strbuf_add(&note, ": ", "note: %s", observation_explain(observation, gap));
        fprintf(out, "%s%s\n", prefix, note.text);
    }
}

/* A figure of 0 is unknown, and left out. */
static void json_bytes(FILE *out, const char *name, uint64_t bytes)
{
    if (bytes > 0)
        fprintf(out, ", \"%s\": %" PRIu64, name, bytes);
}

static void json_process(FILE *out, const struct machine *machine, const struct rank_evidence *rank)
{
    const struct idset gpus = evidence_gpu_indexes(machine, &rank->gpus),
                       cpus = evidence_cpus(rank);
    const char *separator = "";

    fprintf(out, "{\"pid\": %d, \"rank\": ", rank->pid);
    if (rank->rank == NO_RANK)
        fputs("null", out);
    else
        fprintf(out, "%d", rank->rank);
    fputs(", \"cpus\": ", out);
    json_idset(out, &cpus);
    fputs(", \"gpus\": ", out);
    json_idset(out, &gpus);
    if (*rank->name) {
        fputs(", \"name\": ", out);
        json_string(out, rank->name);
        fprintf(out, ", \"busy_threads\": %u", evidence_busy_threads(rank));
    }
    if (evidence_waiting(rank) >= 0)
        fprintf(out, ", \"waiting\": %.2f", evidence_waiting(rank));
    json_bytes(out, "peak_memory", rank->peak_bytes);
    json_bytes(out, "gpu_memory", rank->gpu_bytes);
    if (rank->numa_bytes) {
        fputs(", \"numa_memory\": {", out);
        for (unsigned numa = 0; numa < machine->topology.count.numas; numa++)
            if (rank->numa_bytes[numa] > 0) {
                fprintf(out, "%s\"%u\": %" PRIu64, separator, machine->topology.numas[numa].os_node,
                        rank->numa_bytes[numa]);
                separator = ", ";
            }
        fputc('}', out);
    }
    fputc('}', out);
}

/* Those of the ranks' PIDs, or of their numbers, that are known. */
static void json_numbers(FILE *out, const struct evidence *evidence, const struct idset *ranks,
                         bool pids)
{
    const char *separator = "";

    fputc('[', out);
    IDSET_FOREACH (at, ranks) {
        const struct rank_evidence *rank = &evidence->ranks[at];

        if (pids ? rank->pid == 0 : rank->rank == NO_RANK)
            continue;
        fprintf(out, "%s%d", separator, pids ? rank->pid : rank->rank);
        separator = ", ";
    }
    fputc(']', out);
}

static void json_finding(FILE *out, const struct evidence *evidence, const struct finding *finding)
{
    fprintf(out, "{\"kind\": \"%s\", \"pids\": ", finding_kind_name(finding->kind));
    json_numbers(out, evidence, &finding->ranks, true);
    fputs(", \"ranks\": ", out);
    json_numbers(out, evidence, &finding->ranks, false);
    fputs(", \"text\": ", out);
    json_string(out, finding->text);
    fputs(", \"cure\": ", out);
    json_string(out, finding->cure);
    fputc('}', out);
}

static void json_notes(FILE *out, struct judgement judgement)
{
    const char *separator = "";

    for (enum gap gap = 0; gap < GAP_KINDS; gap++)
        if (idset_count(&judgement.observation->gaps[gap]) > 0) {
            fputs(separator, out);
            json_string(out, observation_explain(judgement.observation, gap));
            separator = ", ";
        }
    if (judgement.note && *judgement.note) {
        fputs(separator, out);
        json_string(out, judgement.note);
    }
}

void judgement_write_json(FILE *out, struct judgement judgement)
{
    const struct evidence *evidence = &judgement.observation->evidence;
    const char *separator = "";
    char *host = HOST_NAME();

    fputs("{\"format\": 1, \"host\": ", out);
    text_make_printable(host);
    json_string(out, host);
    fprintf(out, ", \"command\": \"%s\", \"processes\": [", judgement.command);
    for (unsigned at = 0; at < evidence->rank_count; at++)
        if (evidence->ranks[at].pid != 0) {
            fputs(separator, out);
            json_process(out, evidence->machine, &evidence->ranks[at]);
            separator = ", ";
        }
    fputs("], \"findings\": [", out);
    for (unsigned i = 0; i < judgement.findings->count; i++) {
        fputs(i > 0 ? ", " : "", out);
        json_finding(out, evidence, &judgement.findings->items[i]);
    }
    fputs("], \"notes\": [", out);
    json_notes(out, judgement);
    fputs("]}\n", out);
}

bool judgement_send(int fd, void (*write_text)(FILE *out, struct judgement judgement),
                    struct judgement judgement, struct error *err)
{
    AUTO_FREE char *text = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&text, &size);

    if (!out)
        return fail_memory(err);
    write_text(out, judgement);
    if (fclose(out) != 0)
        return fail_memory(err);
    return file_write_all(fd, text) || fail(err, "cannot write the output: %s", strerror(errno));
}
