/* The page of --audit: a table of the running ranks, and the node as --plan draws it. */
#include "view/findings.h"
#include "view/view.h"

#include <inttypes.h>

/* The picture has room for short numbers only, and each must mean one rank. */
static bool have_distinct_numbers(const struct evidence *evidence)
{
    for (unsigned at = 0; at < evidence->rank_count; at++)
        if (evidence->ranks[at].rank <= (at > 0 ? evidence->ranks[at - 1].rank : NO_RANK) ||
            evidence->ranks[at].rank > 999999)
            return false;
    return true;
}

PRINTF(3) static void add_cell(struct table *table, bool is_known, const char *format, ...)
{
    struct strbuf cell = STRBUF(200);
    va_list args;

    va_start(args, format);
    if (is_known)
        strbuf_vadd(&cell, "", format, args);
    va_end(args);
    table_add(table, cell.text);
}

static void add_row(struct table *table, const struct machine *machine,
                    const struct rank_evidence *rank, unsigned label, bool label_is_rank)
{
    const struct idset cpus = evidence_cpus(rank),
                       gpus = evidence_gpu_indexes(machine, &rank->gpus);
    const double waiting = evidence_waiting(rank);
    struct strbuf pages = STRBUF(32);
    char list[100];

    judgement_describe_pages(&pages, &machine->topology, rank->numa_bytes);
    add_cell(table, true, "%u", label);
    add_cell(table, !label_is_rank && rank->rank != NO_RANK, "%d", rank->rank);
    add_cell(table, true, "%d", rank->pid);
    add_cell(table, true, "%s", rank->name);
    add_cell(table, true, "%u", evidence_busy_threads(rank));
    add_cell(table, true, "%s", idset_format(&cpus, list, sizeof list));
    add_cell(table, waiting >= 0, "%.0f%%", 100 * waiting);
    add_cell(table, true, "%s", idset_format(&gpus, list, sizeof list));
    add_cell(table, rank->gpu_bytes > 0, "%" PRIu64, howmany(rank->gpu_bytes, 1 << 20));
    table_add(table, pages.text);
}

static bool draw_ranks(struct canvas *canvas, const struct evidence *evidence, struct error *err)
{
    const struct machine *machine = evidence->machine;
    const bool numbered = have_distinct_numbers(evidence);
    const char *const titles[] = {numbered ? "Rank" : "No.",
                                  "Rank",
                                  "PID",
                                  "Name",
                                  "Busy",
                                  "CPUs",
                                  "Wait",
                                  "GPU",
                                  "GPU MiB",
                                  "Pages",
                                  NULL};
    AUTO(table) table = {titles, .ranks = true, .fit = true};
    AUTO(usage) usage = {0};
    struct gpu_list pool = {0};
    struct idset all_cpus = {0};

    for (unsigned gpu = 0; gpu < machine->gpu_count; gpu++)
        gpu_list_add(&pool, gpu);
    idset_add_range(&all_cpus, 0, IDSET_LIMIT);
    if (!usage_start(&usage, machine, &pool, &all_cpus, err))
        return false;
    usage.hides_shares = true;
    for (unsigned at = 0; at < evidence->rank_count; at++) {
        const struct rank_evidence *rank = &evidence->ranks[at];
        struct placement placement = {.rank = numbered ? (unsigned)rank->rank : at,
                                      .cpus = evidence_cpus(rank)};

        IDSET_FOREACH (gpu, &rank->gpus)
            gpu_list_add(&placement.gpus, gpu);
        add_row(&table, machine, rank, placement.rank, numbered);
        if (!usage_add(&usage, &placement, err))
            return false;
    }
    if (!table_draw(canvas, &table, err))
        return false;
    picture_draw(canvas, &usage);
    return true;
}

bool view_audit(FILE *out, struct judgement judgement, bool colour, struct error *err)
{
    const struct evidence *evidence = &judgement.observation->evidence;
    const unsigned ranks = evidence->rank_count, findings = judgement.findings->count;
    const char *host = judgement_name_ranks(&STRBUF(100), evidence, &(struct idset){0});
    const struct mark headline = {MARK_STRONG, .column = 0};
    AUTO(canvas) canvas = {0};

    if (ranks == 0)
        canvas_add(&canvas, headline, "%s: this user has no running rank or GPU process", host);
    else
        canvas_add(&canvas, headline, "%s: %u rank%s, %u finding%s", host, ranks, plural(ranks),
                   findings, plural(findings));
    if (ranks > 0 && !draw_ranks(&canvas, evidence, err))
        return false;
    if (canvas.incomplete)
        return fail_memory(err);
    canvas_sort(&canvas);
    canvas_print(out, &canvas, colour);
    if (ranks > 0)
        fputc('\n', out);
    return true;
}
