/* The page about a plan, and its words: the headline above and the remarks below. */
#include "view_parts.h"

#include <stdarg.h>
#include <string.h>

enum { LABEL_WIDTH = sizeof "Left out: " - 1, LIST_SIZE = 200 };

struct sentence {
    char text[MAX_TARGETS * (sizeof(struct program_target) + 2) + LIST_SIZE * 2];
};

/* Appends to the sentence, with the separator unless it is empty. */
PRINTF(3) static void say(struct sentence *sentence, const char *separator, const char *format, ...)
{
    size_t used = strlen(sentence->text);
    va_list arguments;

    if (used > 0)
        snprintf(sentence->text + used, sizeof sentence->text - used, "%s", separator);
    used = strlen(sentence->text);
    va_start(arguments, format);
    vsnprintf(sentence->text + used, sizeof sentence->text - used, format, arguments);
    va_end(arguments);
}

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
static void say_model(struct sentence *sentence, const struct plan *plan)
{
    const struct gpu *gpus = plan->facts.machine->gpus, *first = &gpus[plan->pool.gpus.at[0]];
    struct sentence model = {""};

    for (unsigned i = 1; i < plan->pool.gpus.count; i++) {
        const struct gpu *gpu = &gpus[plan->pool.gpus.at[i]];

        if (gpu->device_id != first->device_id || gpu->cus != first->cus)
            return;
    }
    say(&model, "", "%s", *first->name ? first->name : vendor_name(first->vendor));
    if (*first->target)
        say(&model, " ", "%s", first->target);
    if (first->partitions > 1)
        say(&model, " ", "partition%s", plural(plan->pool.gpus.count));
    say(sentence, " ", "(%s)", model.text);
}

static void draw_headline(struct canvas *canvas, const struct plan *plan)
{
    unsigned cores = plan->cores, gpus = plan->pool.gpus.count;
    struct sentence headline = {""};

    say(&headline, "", "%u rank%s, %u core%s", plan->row_count, plural(plan->row_count), cores,
        plural(cores));
    if (gpus > 0) {
        say(&headline, ", ", "%u GPU%s", gpus, plural(gpus));
        say_model(&headline, plan);
    } else {
        say(&headline, ", ", "no GPU");
    }
    canvas_wrap(canvas, (struct mark){MARK_STRONG, .width = CANVAS_COLUMNS}, headline.text);
}

/* The GPUs without a rank that are in the pool, or that are not. */
static void say_unused_gpus(struct sentence *sentence, const struct usage *usage, bool in_pool)
{
    const struct machine *machine = usage->plan->facts.machine;
    bool mixed = machine->gpu_count > 0 &&
                 machine->gpus[0].vendor != machine->gpus[machine->gpu_count - 1].vendor;

    for (enum vendor vendor = 0; vendor < VENDOR_COUNT; vendor++) {
        struct idset indices = {0};
        char list[LIST_SIZE];

        for (unsigned place = 0; place < machine->gpu_count; place++)
            if (machine->gpus[place].vendor == vendor && usage->gpus[place].ranks == 0 &&
                usage->gpus[place].in_pool == in_pool)
                idset_add(&indices, machine->gpus[place].index);
        if (idset_count(&indices) > 0)
            say(sentence, "; ", "%s%sGPU%s %s", mixed ? vendor_name(vendor) : "", mixed ? " " : "",
                plural(idset_count(&indices)), idset_format(&indices, list, sizeof list));
    }
}

static void say_cores(struct sentence *sentence, const struct usage *usage, int owner)
{
    const struct topology *topology = &usage->plan->facts.machine->topology;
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
        idset_intersect(&cpus, &usage->plan->cpus);
    if (cores > 0)
        say(sentence, "; ", "%u core%s (CPU%s %s)", cores, plural(cores),
            plural(idset_count(&cpus)), idset_format(&cpus, list, sizeof list));
}

static void draw_unused(struct canvas *canvas, const struct usage *usage)
{
    const struct machine *machine = usage->plan->facts.machine;
    struct sentence outside = {""}, idle = {""};
    unsigned hidden = machine_count_hidden(machine), idle_cus = 0;

    say_unused_gpus(&outside, usage, false);
    if (hidden > 0)
        say(&outside, "; ", "%u GPU%s that this process may not open", hidden, plural(hidden));
    say_cores(&outside, usage, OWNER_OUTSIDE);
    remark(canvas, MARK_STRONG, "Left out", outside.text);

    say_unused_gpus(&idle, usage, true);
    for (unsigned place = 0; place < machine->gpu_count; place++)
        idle_cus += usage_idle_cus(usage, place);
    if (idle_cus > 0)
        say(&idle, "; ", "%u CU%s outside every mask", idle_cus, plural(idle_cus));
    say_cores(&idle, usage, OWNER_NONE);
    remark(canvas, MARK_STRONG, "Idle", *idle.text ? idle.text : "nothing");
}

static void draw_program(struct canvas *canvas, const char *name, const struct program *program)
{
    struct sentence targets = {""}, found = {""};

    for (unsigned i = 0; i < program->target_count; i++)
        say(&targets, ", ", "%s", program->targets[i].id);
    if (program->target_count > 0)
        say(&found, "", "%.*s has code for %s", LIST_SIZE, name, targets.text);
    else
        say(&found, "", "%.*s shows no GPU code that gpurun can read", LIST_SIZE, name);
    if (program_needs_xnack(program))
        say(&found, "; ", "it needs XNACK");
    if (program->cooperative)
        say(&found, "; ", "it uses cooperative launches");
    remark(canvas, MARK_STRONG, "Program", found.text);
}

static void draw_notes(struct canvas *canvas, const struct notes *notes, enum note_kind kind,
                       enum mark_kind look, const char *label)
{
    for (unsigned i = 0; i < notes->count; i++)
        if (notes->items[i].kind == kind)
            remark(canvas, look, label, notes->items[i].text);
}

bool page_draw(struct canvas *canvas, const struct plan *plan, struct view_style style,
               bool with_table, struct error *err)
{
    AUTO(usage) usage = {0};
    AUTO(table) table = rank_table_start();

    if (!usage_start(&usage, plan, err))
        return false;
    for (unsigned row = 0; row < plan->row_count; row++) {
        AUTO(spelt_row) spelt = {0};

        if (!usage_add(&usage, row, &spelt, err))
            return false;
        if (with_table)
            rank_table_add(&table, &spelt);
    }
    draw_headline(canvas, plan);
    if (with_table && !table_draw(canvas, &table, err))
        return false;
    picture_draw(canvas, &usage);
    canvas->lines++;
    remark(canvas, MARK_STRONG, "Machine", plan->facts.machine->unknowns);
    if (style.program_name)
        draw_program(canvas, style.program_name, plan->facts.program);
    if (style.reasons)
        draw_notes(canvas, &plan->notes, NOTE_REASON, MARK_FAINT, "Why");
    draw_unused(canvas, &usage);
    draw_notes(canvas, &plan->notes, NOTE_ADVICE, MARK_ALARM, "Advice");
    draw_notes(canvas, &plan->notes, NOTE_WARNING, MARK_ALARM, "Warning");
    canvas_sort(canvas);
    return !canvas->incomplete || fail_memory(err);
}

bool view_text(FILE *out, const struct plan *plan, struct view_style style, struct error *err)
{
    AUTO(canvas) canvas = {0};

    if (!page_draw(&canvas, plan, style, true, err))
        return false;
    canvas_print(out, &canvas, style.colour);
    return true;
}
