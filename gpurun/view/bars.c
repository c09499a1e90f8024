/* A GPU in the picture: a bar that is divided as its ranks divide the GPU. */
#include "view/view.h"

#include <string.h>

enum { BRACKETS = 2, LABEL_SIZE = 64 };

/* How much a bar's label says. */
enum detail { DETAIL_OWNER, DETAIL_AMOUNT, DETAIL_UNIT };

/* The shares of a GPU, followed by its idle CUs if it has any. */
struct division {
    const struct gpu_usage *gpu;
    struct share idle;
    struct gpu_field field;
    unsigned total;    /* of all amounts */
    unsigned per_line; /* if the bars are equal; 0 if they are as wide as the shares are large */
};

static unsigned share_amount(const struct share *share)
{
    return share->cus + share->percent;
}

static const struct share *division_next(const struct division *division, const struct share *share)
{
    return share == division->gpu->last && division->idle.cus > 0 ? &division->idle : share->next;
}

static const char *format_label(const struct share *share, enum detail detail,
                                char label[static LABEL_SIZE])
{
    unsigned amount = share_amount(share);
    int length = share->rank >= 0 ? sprintf(label, "%d", share->rank)
                                  : sprintf(label, detail > DETAIL_OWNER ? "idle" : ".");

    if (detail > DETAIL_OWNER)
        length += sprintf(label + length, ": %u%s", amount, share->percent ? "%" : "");
    if (detail > DETAIL_AMOUNT && !share->percent)
        sprintf(label + length, " CU%s", plural(amount));
    return label;
}

/* Draws the bars from that line on, if there is a canvas. Returns whether all labels fit. */
static bool division_draw(const struct division *division, enum detail detail,
                          struct canvas *canvas, unsigned line)
{
    unsigned per_line = division->per_line, whole = per_line ? per_line : division->total;
    unsigned from = 0, width = division->field.bar_width;
    char label[LABEL_SIZE];
    bool fits = true;

    for (const struct share *share = division->gpu->first; share;
         share = division_next(division, share)) {
        unsigned to = from + (per_line ? 1 : share_amount(share));
        unsigned left = (from * width + whole / 2) / whole,
                 right = (to * width + whole / 2) / whole;

        size_t length = strlen(format_label(share, detail, label));

        /* Room for any rank's number, so that GPUs that are divided alike look alike. */
        fits &= BRACKETS + MAX(length, division->field.tile_width - 1) <= right - left;
        if (canvas)
            canvas_add(canvas,
                       (struct mark){MARK_BAR, line, division->field.bar_column + left,
                                     right - left, .owner = share->rank},
                       "%s", label);
        line += to == whole;
        from = to % whole;
    }
    return fits;
}

/* To scale, unless a bar could then not hold its rank's number. Returns how many lines it took. */
static unsigned draw_shares(struct canvas *canvas, struct division division, unsigned line)
{
    unsigned count = 0, lines = 1;
    enum detail detail = DETAIL_UNIT;

    for (const struct share *share = division.gpu->first; share;
         share = division_next(&division, share), count++)
        division.total += share_amount(share);
    if (!division_draw(&division, DETAIL_OWNER, NULL, line)) {
        unsigned narrowest = BRACKETS + division.field.tile_width - 1;

        division.per_line = howmany(count, howmany(count, division.field.bar_width / narrowest));
        lines = howmany(count, division.per_line);
    }
    while (detail > DETAIL_OWNER && !division_draw(&division, detail, NULL, line))
        detail--;
    division_draw(&division, detail, canvas, line);
    return lines;
}

/* Whether each rank has a part that is its alone. */
static bool is_divided(const struct gpu_usage *gpu)
{
    unsigned cus = 0;

    for (const struct share *share = gpu->first; share; share = share->next) {
        if (share_amount(share) == 0)
            return false;
        cus += share->cus;
    }
    return gpu->ranks > 0 && cus == idset_count(&gpu->masked_cus);
}

static void draw_whole(struct canvas *canvas, const struct usage *usage, unsigned place,
                       struct mark bar)
{
    const struct gpu_usage *gpu = &usage->gpus[place];
    unsigned vendor = usage->machine->gpus[place].vendor;
    unsigned cus = usage->machine->gpus[place].cus;
    bool neighbours = gpu->ranks > 1 && gpu->last->rank - gpu->first->rank < (int)gpu->ranks;
    const char *undivided = usage->hides_shares ? "" : ": unsplit";

    if (gpu->ranks == 1 && usage->hides_shares)
        canvas_add(canvas, bar, "%d", bar.owner);
    else if (gpu->ranks == 1 && cus > 0)
        canvas_add(canvas, bar, "%d: %u CU%s", bar.owner, cus, plural(cus));
    else if (gpu->ranks == 1)
        canvas_add(canvas, bar, "%d: all", bar.owner);
    else if (neighbours)
        canvas_add(canvas, bar, "%d-%d%s", gpu->first->rank, gpu->last->rank, undivided);
    else if (gpu->ranks > 1)
        canvas_add(canvas, bar, "%u ranks%s", gpu->ranks, undivided);
    else if (usage->pool->count > 0 && vendor != usage->machine->gpus[*usage->pool->at].vendor)
        canvas_add(canvas, bar, "%s: not the job's", vendors[vendor]->name);
    else
        canvas_add(canvas, bar, gpu->in_pool ? "idle" : "not the job's");
}

static int gpu_owner(const struct gpu_usage *gpu)
{
    if (gpu->ranks == 0)
        return gpu->in_pool ? OWNER_NONE : OWNER_OUTSIDE;
    return gpu->ranks == 1 ? gpu->first->rank : OWNER_SEVERAL;
}

/* How many partitions from that place on can be tiles of one line: those that need no bar. */
static unsigned count_tiles(const struct usage *usage, struct gpu_field field, unsigned place)
{
    const struct machine *machine = usage->machine;
    const struct gpu *gpus = machine->gpus;
    unsigned end = place;

    while (end < machine->gpu_count && end - place < field.bar_width / field.tile_width &&
           gpus[end].partitions > 1 && pci_compare(gpus[end].pci, gpus[place].pci) == 0 &&
           usage->gpus[end].ranks <= 1 && usage->gpus[end].masked_ranks == 0)
        end++;
    return end - place;
}

unsigned bars_draw(struct canvas *canvas, const struct usage *usage, struct gpu_field field,
                   unsigned place, unsigned *line)
{
    const struct gpu *gpu = &usage->machine->gpus[place];
    const struct gpu_usage *used = &usage->gpus[place];
    struct mark name = {MARK_STRONG, *line, .column = field.column};
    struct share idle = {OWNER_NONE, .cus = usage_idle_cus(usage, place)};
    unsigned tiles = count_tiles(usage, field, place);

    if (tiles > 1) {
        unsigned width = MAX(field.bar_width / MAX(gpu->partitions, tiles), field.tile_width);

        canvas_add(canvas, name, "GPU %u-%u", gpu->index, gpu[tiles - 1].index);
        for (unsigned i = 0; i < tiles; i++)
            picture_add_tile(canvas, *line, field.bar_column + i * width, width,
                             gpu_owner(&used[i]));
        ++*line;
        return tiles;
    }
    canvas_add(canvas, name, "GPU %u", gpu->index);
    if (is_divided(used))
        *line += draw_shares(canvas, (struct division){used, idle, .field = field}, *line);
    else
        draw_whole(canvas, usage, place,
                   (struct mark){MARK_BAR, (*line)++, field.bar_column, field.bar_width,
                                 .owner = gpu_owner(used)});
    return 1;
}
