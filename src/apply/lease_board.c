#include "apply/lease_board.h"

#include "apply/lease_flag.h"
#include "apply/lease_process.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>

/* Above the standard streams, which may be closed, and the numbers that shell scripts redirect. */
enum { FIRST_HELD_FD = 10 };

struct holder {
    uint64_t gpu, layout;
    unsigned slot;
    struct process process;
};

bool watches_add(struct watches *watches, int fd, short events)
{
    struct pollfd *fds = reallocarray(watches->fds, watches->count + 1, sizeof *fds);

    if (!fds) {
        close(fd);
        return false;
    }
    watches->fds = fds;
    fds[watches->count++] = (struct pollfd){fd, events, 0};
    return true;
}

void watches_free(struct watches *watches)
{
    for (unsigned i = 0; i < watches->count; i++)
        close(watches->fds[i].fd);
    free(watches->fds);
}

void ticket_free(struct ticket *ticket)
{
    descriptor_close(&ticket->flag);
    *ticket = NO_TICKET;
}

/* The same in every process, whichever GPUs it can see. */
static uint64_t gpu_identity(const struct gpu *gpu)
{
    struct pci_address pci = gpu->pci;

    return (uint64_t)pci.domain << 24 | (uint64_t)pci.bus << 16 | (uint64_t)pci.device << 11 |
           (uint64_t)pci.function << 8 | gpu->partition;
}

/* Equal for plans that divide a GPU alike. Only then do different slots mean different CUs. */
static uint64_t plan_layout(const struct plan *plan)
{
    bool splits = plan->splits && plan->gpus_per_row == 1;

    return 2 * (uint64_t)plan->facts.request->slots_per_gpu + splits;
}

static bool field_read(struct text *rest, uint64_t *number)
{
    struct text field;

    return text_split(rest, '_', &field) && text_to_u64(field, number);
}

static bool holder_parse(const char *name, struct holder *holder)
{
    struct text rest = text_of(name);
    uint64_t slot, pid;

    if (!text_skip(&rest, "held_") || !field_read(&rest, &holder->gpu) ||
        !field_read(&rest, &holder->layout) || !field_read(&rest, &slot) ||
        !field_read(&rest, &pid) || !text_to_u64(rest, &holder->process.birth))
        return false;
    holder->slot = (unsigned)slot;
    holder->process.pid = (unsigned)pid;
    return true;
}

/* Whether the holder has that row's slot on one of its GPUs. */
static bool holder_has(const struct holder *holder, const struct plan *plan, unsigned row)
{
    for (unsigned nth = 0; plan->rows[row].slot == holder->slot && nth < plan->gpus_per_row; nth++)
        if (gpu_identity(plan_gpu(plan, row, nth)) == holder->gpu)
            return true;
    return false;
}

static uint64_t board_identity(const struct board *board, unsigned at)
{
    return gpu_identity(&board->plan->facts.machine->gpus[at]);
}

static bool board_is_open(const struct board *board, unsigned at)
{
    return board->gpus[at].wanted && !board->gpus[at].promised;
}

/* Waiters are read from the latest back, so each watches only the one just ahead of it, and a freed
 * slot wakes the head of the queue alone. */
static bool waiter_read(struct board *board, const char *name, struct watches *watches)
{
    unsigned at = 0;

    while (at < MAX_GPUS && !board_is_open(board, at))
        at++;
    if (at == MAX_GPUS)
        return true;
    int flag = flag_watch(board->directory->fd, name);
    bool in_the_way = false;

    if (flag < 0) {
        if (errno != ESRCH)
            return false;
        unlinkat(board->directory->fd, name, 0);
        return true;
    }
    for (; at < MAX_GPUS; at++)
        if (board_is_open(board, at) && flag_is_marked(flag, (off_t)board_identity(board, at)))
            in_the_way = board->gpus[at].promised = true;
    if (in_the_way)
        return watches_add(watches, flag, 0);
    close(flag);
    return true;
}

static bool holder_read(struct board *board, const char *name, const struct holder *holder,
                        struct board_gpu *gpu, struct watches *watches)
{
    int watch = flag_watch(board->directory->fd, name);
    short events = 0;

    if (watch < 0 && errno != ESRCH)
        return false;
    if (watch < 0) {
        watch = process_watch(holder->process);
        events = POLLIN;
    }
    if (watch < 0) {
        unlinkat(board->directory->fd, name, 0);
        return true;
    }
    gpu->holders++;
    gpu->foreign |= holder->layout != plan_layout(board->plan);
    for (unsigned row = 0; row < board->plan->row_count; row++)
        board->taken[row] |= holder_has(holder, board->plan, row);
    return watches_add(watches, watch, events);
}

/* In reverse order, the waiters come before the holders. */
static bool flag_read(struct board *board, const char *name, struct ticket ticket,
                      struct watches *watches)
{
    struct text rest = text_of(name);
    struct holder holder;
    uint64_t number;

    if (text_skip(&rest, "waiting_") && text_to_u64(rest, &number) && number < INT64_MAX) {
        board->last_ticket = MAX(board->last_ticket, number);
        return number >= ticket.number || waiter_read(board, name, watches);
    }
    if (!holder_parse(name, &holder))
        return true;
    for (unsigned at = 0; at < MAX_GPUS; at++)
        if (board_is_open(board, at) && board_identity(board, at) == holder.gpu)
            return holder_read(board, name, &holder, &board->gpus[at], watches);
    return true;
}

bool board_read(struct board *board, struct ticket ticket, struct watches *watches)
{
    const struct plan *plan = board->plan;
    /* Not file_list(), to which a directory that cannot be read is empty. */
    int count = scandirat(board->directory->fd, ".", &board->flags.entries, NULL, versionsort);

    if (count < 0)
        return false;
    board->flags.count = (size_t)count;
    if (!(board->taken = calloc(plan->row_count, sizeof *board->taken)))
        return false;
    for (unsigned i = 0; i < plan->row_gpus.count; i++)
        board->gpus[plan->row_gpus.at[i]].wanted = true;
    while (count-- > 0)
        if (!flag_read(board, board->flags.entries[count]->d_name, ticket, watches))
            return false;
    return true;
}

void board_free(struct board *board)
{
    listing_free(&board->flags);
    free(board->taken);
}

unsigned board_find_ancestor(const struct board *board, unsigned *row)
{
    const struct plan *plan = board->plan;
    struct holder holder;

    for (size_t i = 0; i < board->flags.count; i++) {
        if (!holder_parse(board->flags.entries[i]->d_name, &holder) ||
            !process_is_ancestor(holder.process))
            continue;
        bool alike = holder.layout == plan_layout(plan) && plan->gpus_per_row == 1;

        *row = alike ? 0 : plan->row_count;
        while (*row < plan->row_count && !holder_has(&holder, plan, *row))
            ++*row;
        return holder.process.pid;
    }
    return 0;
}

bool board_enqueue(const struct board *board, struct ticket *ticket)
{
    char name[NAME_MAX];

    ticket->number = board->last_ticket + 1;
    snprintf(name, sizeof name, "waiting_%" PRIu64, ticket->number);
    if ((ticket->flag = flag_raise(board->directory->fd, name)) < 0)
        return false;
    for (unsigned at = 0; at < MAX_GPUS; at++)
        if (board->gpus[at].wanted && !flag_mark(ticket->flag, (off_t)board_identity(board, at)))
            return false;
    return true;
}

bool board_claim(const struct board *board, unsigned row)
{
    const struct plan *plan = board->plan;
    struct process self = process_self();
    AUTO(watches) held = {0};

    for (unsigned nth = 0; nth < plan->gpus_per_row; nth++) {
        char name[NAME_MAX];

        snprintf(name, sizeof name, "held_%" PRIu64 "_%" PRIu64 "_%u_%u_%" PRIu64,
                 gpu_identity(plan_gpu(plan, row, nth)), plan_layout(plan), plan->rows[row].slot,
                 self.pid, self.birth);
        AUTO_CLOSE int flag = flag_raise(board->directory->fd, name);
        int inherited = flag < 0 ? -1 : fcntl(flag, F_DUPFD, FIRST_HELD_FD);

        if (inherited < 0 || !watches_add(&held, inherited, 0))
            return false;
    }
    held.count = 0; /* they stay open */
    return true;
}
