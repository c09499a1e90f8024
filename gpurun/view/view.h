/* What --plan and --topo show. The functions that take a stream fail only if memory runs out; the
 * caller checks the stream. */
#pragma once

#include "job/placement.h"
#include "view/table.h"

/* Whether stdout is a terminal whose user has not declined colour. */
bool view_wants_colour(char *const *env);

bool view_text(FILE *out, const struct job *job, bool colour, struct error *err);
bool view_json(FILE *out, const struct job *job, struct error *err);
bool view_svg(FILE *out, const struct job *job, struct error *err);

/* The machine has its details. On a live node, the vendor's management library adds names, load and
 * memory in use; without it the rest is shown, with what is missing. */
bool topo_show(FILE *out, const struct machine *machine, bool json, struct error *err);

/* The headline, the table if it is asked for, the picture and the remarks, in reading order. The
 * caller frees *canvas, also after a failure. */
bool page_draw(struct canvas *canvas, const struct job *job, bool with_table, struct error *err);

/* One rank's part of one GPU. */
struct share {
    int rank;
    unsigned cus;       /* in its mask; 0 without one */
    unsigned percent;   /* under MPS; 0 without a limit */
    struct share *next; /* on the same GPU, in the order of ranks */
};

struct gpu_usage {
    bool in_pool;
    unsigned ranks, masked_ranks;
    struct share *first, *last;
    struct idset masked_cus; /* the union of the masks */
};

/* Placements turned inside out: for each core and each GPU, who is on it. */
struct usage {
    const struct machine *machine;
    const struct gpu_list *pool;
    const struct idset *cpus;
    unsigned last_rank;
    bool hides_shares;      /* the ranks were observed, which does not show their parts of a GPU */
    int *core_owners;       /* a rank or an OWNER_ of canvas.h, for each core */
    struct gpu_usage *gpus; /* for each GPU of the machine */
    uint16_t *cpu_cores;    /* one more than each CPU's core; 0 if there is no such CPU */
    struct idset shared_cpus; /* some CPUs of the cores that have several ranks */
};

/* A node without ranks, of which the job has those GPUs and CPUs. The caller frees *usage with
 * usage_free(), also after a failure. */
bool usage_start(struct usage *usage, const struct machine *machine, const struct gpu_list *pool,
                 const struct idset *cpus, struct error *err);
bool usage_add(struct usage *usage, const struct placement *placement, struct error *err);
void usage_free(struct usage *usage);

/* The CUs of a GPU in use that no rank's mask holds. */
unsigned usage_idle_cus(const struct usage *usage, unsigned gpu);

/* Draws the node below what the canvas already holds. */
void picture_draw(struct canvas *canvas, const struct usage *usage);

/* Where the GPUs of the picture go: their names from `column`, and their bars up to the margin. */
struct gpu_field {
    unsigned column, bar_column, bar_width;
    unsigned tile_width; /* holds any rank's number */
};

/* Draws the GPU at that place in the machine from *line on, and moves *line below it. Partitions
 * of one device that fit on a line are drawn together: returns how many GPUs were drawn. */
unsigned bars_draw(struct canvas *canvas, const struct usage *usage, struct gpu_field field,
                   unsigned place, unsigned *line);

/* A tile marked with its owner's number or sign. */
void picture_add_tile(struct canvas *canvas, unsigned line, unsigned column, unsigned width,
                      int owner);

static inline unsigned digits(unsigned number)
{
    return number < 10 ? 1 : 1 + digits(number / 10);
}
