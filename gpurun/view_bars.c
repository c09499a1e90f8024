/* A GPU in the picture: a bar that is divided as its ranks divide the GPU. */
#include "view_parts.h"

#include <string.h>

enum { BRACKETS = 2, LABEL_SIZE = 64 };

/* The fullest label that fits the bar. */
static void add_share(struct canvas *canvas, struct mark bar, unsigned amount, bool percent)
{
    char owner[LABEL_SIZE] = "idle";

    if (bar.owner >= 0)
        snprintf(owner, sizeof owner, "%d", bar.owner);
    size_t needed = BRACKETS + strlen(owner) + strlen(": ") + digits(amount) + percent;

    if (amount == 0 || needed > bar.width)
        canvas_add(canvas, bar, "%s", BRACKETS + strlen(owner) > bar.width ? "." : owner);
    else if (percent)
        canvas_add(canvas, bar, "%s: %u%%", owner, amount);
    else if (needed + strlen(" CUs") > bar.width)
        canvas_add(canvas, bar, "%s: %u", owner, amount);
    else
        canvas_add(canvas, bar, "%s: %u CU%s", owner, amount, plural(amount));
}

static unsigned share_amount(const struct share *share)
{
    return share->cus + share->percent;
}

/* Bars as wide as the shares are large; or, if the least would then not hold its rank's number,
 * equal bars on as many lines as they need. */
static void draw_shares(struct canvas *canvas, const struct gpu_usage *gpu, unsigned idle_cus,
                        struct gpu_field field, unsigned *line)
{
    const struct share idle = {OWNER_NONE, .cus = idle_cus}, *after = idle_cus ? &idle : NULL;
    unsigned count = gpu->ranks + (idle_cus > 0), total = idle_cus;
    unsigned least = idle_cus ? idle_cus : UINT_MAX, done = 0, nth = 0;
    unsigned narrowest = BRACKETS + field.tile_width - 1;

    for (const struct share *share = gpu->first; share; share = share->next) {
        total += share_amount(share);
        least = MIN(least, share_amount(share));
    }
    bool to_scale = least * field.bar_width >= narrowest * total;
    unsigned per_line = howmany(count, howmany(count, field.bar_width / narrowest));

    for (const struct share *share = gpu->first; share; nth++) {
        unsigned amount = share_amount(share), whole = to_scale ? total : per_line;
        unsigned from = to_scale ? done : nth % per_line, to = from + (to_scale ? amount : 1);
        unsigned left = (from * field.bar_width + whole / 2) / whole;
        unsigned right = (to * field.bar_width + whole / 2) / whole;

        add_share(canvas,
                  (struct mark){MARK_BAR, *line + (to_scale ? 0 : nth / per_line),
                                field.bar_column + left, right - left, .owner = share->rank},
                  amount, share->percent > 0);
        done += amount;
        share = share == gpu->last ? after : share->next;
    }
    *line = to_scale ? *line + 1 : *line + howmany(count, per_line);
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

static void draw_whole(struct canvas *canvas, const struct gpu_usage *gpu, unsigned cus,
                       struct mark bar)
{
    bool neighbours = gpu->ranks > 1 && gpu->last->rank - gpu->first->rank < (int)gpu->ranks;

    if (gpu->ranks == 1)
        add_share(canvas, bar, cus, false);
    else if (neighbours)
        canvas_add(canvas, bar, "%d-%d: unsplit", gpu->first->rank, gpu->last->rank);
    else if (gpu->ranks > 1)
        canvas_add(canvas, bar, "%u ranks: unsplit", gpu->ranks);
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
    const struct machine *machine = usage->plan->facts.machine;
    const struct gpu *gpus = machine->gpus;
    unsigned end = place;

    while (end < machine->gpu_count && end - place < field.bar_width / field.tile_width &&
           pci_compare(gpus[end].pci, gpus[place].pci) == 0 && usage->gpus[end].ranks <= 1 &&
           usage->gpus[end].masked_ranks == 0)
        end++;
    return end - place;
}

unsigned bars_draw(struct canvas *canvas, const struct usage *usage, struct gpu_field field,
                   unsigned place, unsigned *line)
{
    const struct gpu *gpu = &usage->plan->facts.machine->gpus[place];
    const struct gpu_usage *used = &usage->gpus[place];
    struct mark name = {MARK_STRONG, *line, .column = field.column};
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
        draw_shares(canvas, used, usage_idle_cus(usage, place), field, line);
    else
        draw_whole(canvas, used, gpu->cus,
                   (struct mark){MARK_BAR, (*line)++, field.bar_column, field.bar_width,
                                 .owner = gpu_owner(used)});
    return 1;
}
