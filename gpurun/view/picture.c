/* The picture of the node: a panel for each NUMA node, with its L3 groups on the left, a tile for
 * each core, and its GPUs on the right. */
#include "view/view.h"

#include <string.h>

enum {
    MARGIN = 1,
    MIN_CPUS_WIDTH = sizeof "CPUs by L3",
    MAX_CPUS_WIDTH = sizeof "1016-1023,2040-2047" - 1,
    MIN_TILES_WIDTH = sizeof "rank on each core" - 1,
    MIN_BAR_WIDTH = 24,
    WIRE_WIDTH = 4,
};

struct picture {
    struct canvas *canvas;
    const struct usage *usage;
    const struct machine *machine;
    const struct topology *topology;
    unsigned tiles_column, tiles_per_line;
    struct gpu_field field;
};

static const struct sign {
    int owner;
    const char *text, *meaning;
} signs[] = {
    {OWNER_NONE, ".", "idle"},
    {OWNER_SEVERAL, "*", "several ranks"},
    {OWNER_OUTSIDE, "x", "not the job's"},
};

void picture_add_tile(struct canvas *canvas, unsigned line, unsigned column, unsigned width,
                      int owner)
{
    struct mark tile = {MARK_TILE, line, column, width, .owner = owner};

    if (owner >= 0)
        canvas_add(canvas, tile, "%d", owner);
    for (size_t i = 0; i < LENGTH(signs); i++)
        if (signs[i].owner == owner)
            canvas_add(canvas, tile, "%s", signs[i].text);
}

/* The L3 group that starts at that core. */
static struct core_span l3_span(const struct topology *topology, unsigned first)
{
    unsigned end = first;

    while (end < topology->count.cores && topology->cores[end].l3 == topology->cores[first].l3)
        end++;
    return (struct core_span){(uint16_t)first, (uint16_t)(end - first)};
}

#define L3_FOREACH(l3, topology, span)                                                             \
    for (struct core_span l3 = l3_span(topology, (span).first); span_has(span, (l3).first);        \
         (l3) = l3_span(topology, (l3).first + (l3).count))

static struct core_span all_cores(const struct topology *topology)
{
    return (struct core_span){0, (uint16_t)topology->count.cores};
}

static const char *format_cpus(const struct topology *topology, struct core_span span,
                               char buffer[static MAX_CPUS_WIDTH + 1])
{
    struct idset cpus = {0};

    topology_add_cpus(topology, span, &cpus);
    return idset_format(&cpus, buffer, MAX_CPUS_WIDTH + 1);
}

/* Unknown locality is the whole node. */
static struct core_span gpu_cores(const struct picture *picture, unsigned place)
{
    struct core_span near = picture->machine->gpus[place].near;

    return near.count > 0 ? near : all_cores(picture->topology);
}

static bool gpu_has_one_node(const struct picture *picture, unsigned place)
{
    struct core_span near = gpu_cores(picture, place);
    const struct core *cores = picture->topology->cores;

    return cores[near.first].numa == cores[near.first + near.count - 1].numa;
}

static void picture_measure(struct picture *picture)
{
    const struct machine *machine = picture->machine;
    unsigned cpus_width = MIN_CPUS_WIDTH, most_cores = 1, name_width = 0;
    unsigned tile_width = MAX(digits(picture->usage->last_rank), 2) + 1;
    char cpus[MAX_CPUS_WIDTH + 1];

    L3_FOREACH (l3, picture->topology, all_cores(picture->topology)) {
        cpus_width = MAX(cpus_width, (unsigned)strlen(format_cpus(picture->topology, l3, cpus)));
        most_cores = MAX(most_cores, l3.count);
    }
    for (unsigned place = 0; place < machine->gpu_count; place++) {
        unsigned number = digits(machine->gpus[place].index);

        name_width = MAX(name_width, machine->gpus[place].partitions > 1 ? 2 * number + 1 : number);
    }
    name_width += sizeof "GPU ";
    picture->tiles_column = MARGIN + cpus_width + 1;

    unsigned room = CANVAS_COLUMNS - MARGIN - picture->tiles_column -
                    (machine->gpu_count ? WIRE_WIDTH + name_width + MIN_BAR_WIDTH : 0);
    unsigned lines = howmany(most_cores, room / tile_width);

    picture->tiles_per_line = howmany(most_cores, lines);
    unsigned column = picture->tiles_column + WIRE_WIDTH +
                      MAX(picture->tiles_per_line * tile_width, MIN_TILES_WIDTH);
    unsigned bar_column = MIN(column + name_width, CANVAS_COLUMNS - MARGIN);

    picture->field =
        (struct gpu_field){column, bar_column, CANVAS_COLUMNS - MARGIN - bar_column, tile_width};
}

static void picture_draw_l3(const struct picture *picture, struct core_span l3, unsigned *line)
{
    unsigned width = picture->field.tile_width, per_line = picture->tiles_per_line;
    char cpus[MAX_CPUS_WIDTH + 1];

    canvas_add(picture->canvas, (struct mark){MARK_FAINT, *line, .column = MARGIN}, "%s",
               format_cpus(picture->topology, l3, cpus));
    for (unsigned i = 0; i < l3.count; i++)
        picture_add_tile(picture->canvas, *line + i / per_line,
                         picture->tiles_column + i % per_line * width, width,
                         picture->usage->core_owners[l3.first + i]);
    *line += howmany(l3.count, per_line);
}

/* The L3 group and the GPUs whose near cores start in it. Those wired to it are level with it. */
static void picture_draw_group(const struct picture *picture, struct core_span node,
                               struct core_span l3, unsigned *core_line, unsigned *gpu_line)
{
    bool level = false;

    for (unsigned place = 0; place < picture->machine->gpu_count;) {
        struct core_span near = gpu_cores(picture, place);

        if (!span_has(l3, near.first) || !gpu_has_one_node(picture, place)) {
            place++;
            continue;
        }
        if (near.count < node.count && !level) {
            *core_line = *gpu_line = MAX(*core_line, *gpu_line);
            level = true;
        }
        if (near.count < node.count && near.count <= l3.count)
            canvas_add(picture->canvas,
                       (struct mark){MARK_WIRE, *gpu_line, picture->field.column - WIRE_WIDTH,
                                     .width = WIRE_WIDTH},
                       " -- ");
        place += bars_draw(picture->canvas, picture->usage, picture->field, place, gpu_line);
    }
    picture_draw_l3(picture, l3, core_line);
}

/* A panel from that line to the last one drawn. */
static struct mark panel_from(const struct picture *picture, unsigned line)
{
    return (struct mark){MARK_PANEL, line, 0, CANVAS_COLUMNS,
                         .height = picture->canvas->lines - line};
}

static void picture_draw_node(const struct picture *picture, struct core_span node)
{
    const struct topology *topology = picture->topology;
    const struct core *first = &topology->cores[node.first];
    const struct numa *numa = &topology->numas[first->numa];
    unsigned top = picture->canvas->lines, core_line = top + 1, gpu_line = top + 1;
    char socket[sizeof ", socket 65535"] = "";

    L3_FOREACH (l3, topology, node)
        picture_draw_group(picture, node, l3, &core_line, &gpu_line);
    if (topology->cores[topology->count.cores - 1].socket > 0 &&
        first[node.count - 1].socket == first->socket)
        snprintf(socket, sizeof socket, ", socket %u", first->socket);
    if (numa->os_node == NO_NODE)
        canvas_add(picture->canvas, panel_from(picture, top), "No NUMA node%s", socket);
    else
        canvas_add(picture->canvas, panel_from(picture, top), "NUMA %u%s%s", numa->os_node, socket,
                   numa->has_memory ? "" : ", no memory");
}

static void picture_draw_loose_gpus(const struct picture *picture)
{
    unsigned top = picture->canvas->lines, line = top + 1;

    for (unsigned place = 0; place < picture->machine->gpu_count;) {
        struct idset nodes = {0};
        char list[MAX_CPUS_WIDTH + 1];
        struct mark label = {MARK_FAINT, line, .column = MARGIN};

        if (gpu_has_one_node(picture, place)) {
            place++;
            continue;
        }
        topology_add_nodes(picture->topology, picture->machine->gpus[place].near, &nodes);
        if (idset_count(&nodes) > 0)
            canvas_add(picture->canvas, label, "near NUMA %s",
                       idset_format(&nodes, list, sizeof list));
        else
            canvas_add(picture->canvas, label, "locality unknown");
        place += bars_draw(picture->canvas, picture->usage, picture->field, place, &line);
    }
    if (line > top + 1)
        canvas_add(picture->canvas, panel_from(picture, top), "GPUs near no single NUMA node");
}

/* Explains the signs that the marks from `first_mark` on have used. */
static void picture_draw_key(const struct picture *picture, size_t first_mark)
{
    struct canvas *canvas = picture->canvas;
    unsigned line = canvas->lines, column = picture->tiles_column;
    unsigned width = picture->field.tile_width;

    for (const struct sign *sign = signs; sign < signs + LENGTH(signs); sign++) {
        bool used = false;

        for (size_t i = first_mark; i < canvas->count; i++)
            used |= canvas->marks[i].kind == MARK_TILE && canvas->marks[i].owner == sign->owner;
        if (!used)
            continue;
        picture_add_tile(canvas, line, column, width, sign->owner);
        canvas_add(canvas, (struct mark){MARK_FAINT, line, .column = column + width + 1}, "%s",
                   sign->meaning);
        column += width + (unsigned)strlen(sign->meaning) + 3;
    }
}

void picture_draw(struct canvas *canvas, const struct usage *usage)
{
    const struct machine *machine = usage->machine;
    struct picture picture = {canvas, usage, machine, .topology = &machine->topology};
    struct mark caption = {MARK_FAINT, canvas->lines + 1, .column = MARGIN};
    size_t first_mark = canvas->count;

    picture_measure(&picture);
    canvas_add(canvas, caption, "CPUs by L3");
    caption.column = picture.tiles_column;
    canvas_add(canvas, caption, "rank on each core");
    caption.column = picture.field.bar_column;
    if (machine->gpu_count > 0)
        canvas_add(canvas, caption, usage->hides_shares ? "ranks on each GPU" : "rank: its share");
    for (unsigned core = 0; core < machine->topology.count.cores;) {
        struct core_span node =
            topology_numa_span(&machine->topology, (struct core_span){(uint16_t)core, 1});

        picture_draw_node(&picture, node);
        core = node.first + node.count;
    }
    picture_draw_loose_gpus(&picture);
    picture_draw_key(&picture, first_mark);
}
