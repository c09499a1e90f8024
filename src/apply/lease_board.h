/* Who holds the GPUs of a plan and who waits for them, as the flags of a lease directory tell:
 *
 *     held_GPU_LAYOUT_SLOT_PID_BIRTH    one for each GPU of a lease
 *     waiting_TICKET                    marked with the GPUs that would do
 *
 * All of this is for a process that has raised the gate. */
#pragma once

#include "apply/lease_directory.h"
#include "base/file.h"
#include "plan/plan.h"

#include <poll.h>

/* Descriptors of which one stirs when a board is out of date. */
struct watches {
    struct pollfd *fds;
    unsigned count;
};

/* Takes over the descriptor, also on failure. */
bool watches_add(struct watches *watches, int fd, short events);
void watches_free(struct watches *watches);

/* A place in the queue. Lower tickets came earlier. */
struct ticket {
    uint64_t number; /* NO_TICKET comes after all others */
    int flag;
};

#define NO_TICKET ((struct ticket){UINT64_MAX, -1})

void ticket_free(struct ticket *ticket);

struct board {
    const struct lease_directory *directory;
    const struct plan *plan;
    struct listing flags;
    uint64_t last_ticket;

    /* By place in the machine. */
    struct board_gpu {
        bool wanted;   /* a row of the plan has it */
        bool promised; /* to someone who came earlier */
        bool foreign;  /* its holders divide it in another way */
        unsigned holders;
    } gpus[MAX_GPUS];
    bool *taken; /* by row */
};

/* Those that return a bool set errno on failure. */

/* Reads what matters to the owner of the ticket, and clears away the flags of the dead. The caller
 * sets directory and plan, and frees the board with board_free(). */
bool board_read(struct board *board, struct ticket ticket, struct watches *watches);
void board_free(struct board *board);

/* The PID of a holder that this process descends from, or 0. *row is its slot, or row_count if the
 * plan has no such row. */
unsigned board_find_ancestor(const struct board *board, unsigned *row);

/* Joins the end of the queue. */
bool board_enqueue(const struct board *board, struct ticket *ticket);

/* Raises the row's flags, all or none, on descriptors that stay open across exec. */
bool board_claim(const struct board *board, unsigned row);
