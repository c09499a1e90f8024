/* The page about a plan, and its words: the headline above and the remarks below. */
#include "view/view.h"

#include "base/env.h"
#include "vendor/code.h"

enum { LABEL_WIDTH = sizeof "Left out: " - 1, LIST_SIZE = 200, SENTENCE_SIZE = 4096 };

static void remark(struct canvas *canvas, enum mark_kind kind, const char *label, const char *text)
{
    unsigned line = canvas->lines;

    if (!text || !*text)
        return;
    canvas_add(canvas, (struct mark){kind, line, .column = 0}, "%s:", label);
    canvas_wrap(canvas,
                (struct mark){MARK_TEXT, line, LABEL_WIDTH, .width = CANVAS_COLUMNS - LABEL_WIDTH},
                text);
}

/* The model of the pool's GPUs, if they are all alike. */
static void say_model(struct strbuf *sentence, const struct job *job)
{
    const struct gpu *gpus = job->facts->machine->gpus, *first = &gpus[job->pool.gpus.at[0]];
    struct strbuf model = STRBUF(SENTENCE_SIZE);

    for (unsigned i = 1; i < job->pool.gpus.count; i++) {
        const struct gpu *gpu = &gpus[job->pool.gpus.at[i]];

        if (gpu->device_id != first->device_id || gpu->cus != first->cus)
            return;
    }
    strbuf_add(&model, "", "%s", *first->name ? first->name : vendors[first->vendor]->name);
    if (*first->target)
        strbuf_add(&model, " ", "%s", first->target);
    if (first->partitions > 1)
        strbuf_add(&model, " ", "partition%s", plural(job->pool.gpus.count));
    strbuf_add(sentence, " ", "(%s)", model.text);
}

static void draw_headline(struct canvas *canvas, const struct job *job)
{
    unsigned cores = job->problem.cores.count, gpus = job->pool.gpus.count;
    struct strbuf headline = STRBUF(SENTENCE_SIZE);

    strbuf_add(&headline, "", "%u rank%s, %u core%s", job->problem.need_count,
               plural(job->problem.need_count), cores, plural(cores));
    if (gpus > 0) {
        strbuf_add(&headline, ", ", "%u GPU%s", gpus, plural(gpus));
        say_model(&headline, job);
    } else {
        strbuf_add(&headline, ", ", "no GPU");
    }
    canvas_wrap(canvas, (struct mark){MARK_STRONG, .width = CANVAS_COLUMNS}, headline.text);
}

/* The GPUs without a rank that are in the pool, or that are not. */
static void say_unused_gpus(struct strbuf *sentence, const struct usage *usage, bool in_pool)
{
    const struct machine *machine = usage->machine;
    bool mixed = machine->gpu_count > 0 &&
                 machine->gpus[0].vendor != machine->gpus[machine->gpu_count - 1].vendor;

    for (unsigned vendor = 0; vendor < vendor_count; vendor++) {
        struct idset indices = {0};
        char list[LIST_SIZE];

        for (unsigned place = 0; place < machine->gpu_count; place++)
            if (machine->gpus[place].vendor == vendor && usage->gpus[place].ranks == 0 &&
                usage->gpus[place].in_pool == in_pool)
                idset_add(&indices, machine->gpus[place].index);
        if (idset_count(&indices) > 0)
            strbuf_add(sentence, "; ", "%s%sGPU%s %s", mixed ? vendors[vendor]->name : "",
                       mixed ? " " : "", plural(idset_count(&indices)),
                       idset_format(&indices, list, sizeof list));
    }
}

static void say_cores(struct strbuf *sentence, const struct usage *usage, int owner)
{
    const struct topology *topology = &usage->machine->topology;
    struct idset cpus = {0};
    unsigned cores = 0;
    char list[LIST_SIZE];

    for (unsigned core = 0; core < topology->count.cores; core++) {
        if (usage->core_owners[core] == owner) {
            topology_add_cpus(topology, (struct core_span){(uint16_t)core, 1}, &cpus);
            cores++;
        }
    }
    if (owner == OWNER_NONE)
        idset_intersect(&cpus, usage->cpus);
    if (cores > 0)
        strbuf_add(sentence, "; ", "%u core%s (CPU%s %s)", cores, plural(cores),
                   plural(idset_count(&cpus)), idset_format(&cpus, list, sizeof list));
}

static void draw_unused(struct canvas *canvas, const struct usage *usage)
{
    const struct machine *machine = usage->machine;
    struct strbuf outside = STRBUF(SENTENCE_SIZE), idle = STRBUF(SENTENCE_SIZE);
    unsigned hidden = machine_count_hidden(machine), idle_cus = 0;

    say_unused_gpus(&outside, usage, false);
    if (hidden > 0)
        strbuf_add(&outside, "; ", "%u GPU%s that this process may not open", hidden,
                   plural(hidden));
    say_cores(&outside, usage, OWNER_OUTSIDE);
    remark(canvas, MARK_STRONG, "Left out", outside.text);

    say_unused_gpus(&idle, usage, true);
    for (unsigned place = 0; place < machine->gpu_count; place++)
        idle_cus += usage_idle_cus(usage, place);
    if (idle_cus > 0)
        strbuf_add(&idle, "; ", "%u CU%s outside every mask", idle_cus, plural(idle_cus));
    say_cores(&idle, usage, OWNER_NONE);
    remark(canvas, MARK_STRONG, "Idle", *idle.text ? idle.text : "nothing");
}

static void draw_program(struct canvas *canvas, const char *name, const struct program *program)
{
    struct strbuf targets = STRBUF(SENTENCE_SIZE), found = STRBUF(SENTENCE_SIZE);

    for (unsigned i = 0; i < program->target_count; i++)
        strbuf_add(&targets, ", ", "%s", program->targets[i].id);
    if (program->target_count > 0)
        strbuf_add(&found, "", "%.*s has code for %s", LIST_SIZE, name, targets.text);
    else
        strbuf_add(&found, "", "%.*s shows no GPU code that gpurun can read", LIST_SIZE, name);
    if (targets_need_xnack(program))
        strbuf_add(&found, "; ", "it needs XNACK");
    if (program->cooperative)
        strbuf_add(&found, "; ", "it uses cooperative launches");
    remark(canvas, MARK_STRONG, "Program", found.text);
}

static void draw_notes(struct canvas *canvas, const struct notes *notes, enum note_kind kind,
                       enum mark_kind style, const char *label)
{
    for (unsigned i = 0; i < notes->count; i++)
        if (notes->items[i].kind == kind)
            remark(canvas, style, label, notes->items[i].text);
}

/* `cell` is for lists, which can be long. */
static void table_add_rank(struct table *table, const struct machine *machine,
                           const struct placement *placement, char *cell)
{
    const struct gpu_list *gpus = &placement->gpus;
    const struct idset *only_mask = gpus->count == 1 ? placement_cu_mask(placement, 0) : NULL;
    struct idset indices = {0};
    unsigned usable = 0, all = 0;

    for (unsigned nth = 0; nth < gpus->count; nth++) {
        const struct gpu *gpu = &machine->gpus[gpus->at[nth]];
        const struct idset *mask = placement_cu_mask(placement, nth);

        idset_add(&indices, gpu->index);
        usable += mask ? idset_count(mask) : gpu->cus;
        all += gpu->cus;
    }
    table_add(table, text_format(cell, IDSET_TEXT_SIZE, "%u", placement->rank));
    table_add(table, idset_format(&indices, cell, IDSET_TEXT_SIZE));
    table_add(table,
              gpus->count == 1 ? pci_format(gpu_address(&machine->gpus[*gpus->at]), cell) : "");
    table_add(table, usable < all ? text_format(cell, IDSET_TEXT_SIZE, "%u/%u", usable, all)
                     : all > 0    ? text_format(cell, IDSET_TEXT_SIZE, "%u", all)
                                  : "");
    table_add(table, only_mask ? idset_format(only_mask, cell, IDSET_TEXT_SIZE) : "");
    table_add(table, placement->mps_percent
                         ? text_format(cell, IDSET_TEXT_SIZE, "%u%%", placement->mps_percent)
                         : "");
    table_add(table, placement->nic == NO_NIC ? "" : machine->nics[placement->nic].name);
    table_add(table, idset_format(&placement->nodes, cell, IDSET_TEXT_SIZE));
    table_add(table, text_format(cell, IDSET_TEXT_SIZE, "%u", placement->cores));
    table_add(table, idset_format(&placement->cpus, cell, IDSET_TEXT_SIZE));
}

bool page_draw(struct canvas *canvas, const struct job *job, bool with_table, struct error *err)
{
    static const char *const titles[] = {"rank", "GPU",  "PCI address", "CUs",  "CU mask", "MPS",
                                         "NIC",  "NUMA", "cores",       "CPUs", NULL};
    const struct facts *facts = job->facts;
    AUTO(table) table = {titles, .ranks = true, .fit = true};
    AUTO_FREE char *cell = malloc(IDSET_TEXT_SIZE);
    AUTO(usage) usage = {0};

    if (!cell ||
        !usage_start(&usage, facts->machine, &job->pool.gpus, &job->problem.cores.cpus, err))
        return fail_memory(err);
    for (unsigned need = 0; need < job->problem.need_count; need++) {
        AUTO(placement) placement = {0};

        if (!placement_make(&placement, job, need, err) || !usage_add(&usage, &placement, err))
            return false;
        if (with_table)
            table_add_rank(&table, facts->machine, &placement, cell);
    }
    draw_headline(canvas, job);
    if (with_table && !table_draw(canvas, &table, err))
        return false;
    picture_draw(canvas, &usage);
    canvas->lines++;
    remark(canvas, MARK_STRONG, "Machine", facts->machine->unknowns);
    if (*facts->settings->argv)
        draw_program(canvas, *facts->settings->argv, &facts->program);
    if (facts->settings->verbosity >= VERBOSITY_REASONS)
        draw_notes(canvas, &job->notes, NOTE_REASON, MARK_FAINT, "Why");
    draw_unused(canvas, &usage);
    draw_notes(canvas, &job->notes, NOTE_ADVICE, MARK_ALARM, "Advice");
    draw_notes(canvas, &job->notes, NOTE_WARNING, MARK_ALARM, "Warning");
    canvas_sort(canvas);
    return !canvas->incomplete || fail_memory(err);
}

bool view_wants_colour(char *const *env)
{
    const char *no_colour = env_get(env, "NO_COLOR");

    return isatty(STDOUT_FILENO) && !(no_colour && *no_colour) &&
           !text_is(env_text(env, "TERM"), "dumb");
}

bool view_text(FILE *out, const struct job *job, bool colour, struct error *err)
{
    AUTO(canvas) canvas = {0};

    if (!page_draw(&canvas, job, true, err))
        return false;
    canvas_print(out, &canvas, colour);
    return true;
}
