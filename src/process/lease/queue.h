/* Who holds the wanted GPUs and who waits for them, as the locks of a directory tell:
 *
 *     held_GPU_LAYOUT_SLOT_PID_BIRTH    one for each GPU of a lease
 *     waiting_TICKET                    tagged with the GPUs that would do
 *
 * All of this is for a process that holds the gate. */
#pragma once

#include "base/file.h"
#include "process/lease/lease.h"
#include "process/lease/lock.h"

#include <poll.h>

/* A process that wants one of the slots. */
struct contender {
    const struct machine *machine;
    const struct lease_slot *slots;
    unsigned slot_count;
    /* Equal for those who divide a GPU alike. Only then do different slots mean different CUs. */
    uint64_t layout;
    struct lock_directory directory;
    uint64_t ticket; /* lower ones came earlier */
    int ticket_lock; /* -1 while it is not in the queue */
};

struct queue {
    struct contender *contender;
    struct listing locks;
    uint64_t last_ticket;
    struct queue_gpu {
        bool open;    /* wanted, and not promised to someone who came earlier */
        bool foreign; /* its holders divide it in another way */
        unsigned holders;
    } gpus[MAX_GPUS];       /* by place in the machine */
    bool *taken;            /* by slot */
    struct pollfd *watches; /* one of them stirs when this is out of date */
    unsigned watch_count;
};

/* Those that return a bool set errno on failure. */

/* Reads what matters to queue->contender, and clears away the locks of the dead. The caller frees
 * the queue, also after a failure. */
bool queue_read(struct queue *queue);
void queue_free(struct queue *queue);

/* Takes over the descriptor, also on failure. */
bool queue_watch(struct queue *queue, int fd, short events);

/* The free slot with the fewest others on its GPUs, or slot_count. */
unsigned queue_find_free(const struct queue *queue);

/* The PID of a holder that this process descends from, or 0. *slot is the holder's, or slot_count
 * if the contender has none like it. */
pid_t queue_find_ancestor(const struct queue *queue, unsigned *slot);

bool queue_join(const struct queue *queue);
void queue_leave(struct contender *contender);

/* Takes the slot's locks, all or none, on descriptors that stay open across exec. */
bool queue_claim(const struct contender *contender, const struct lease_slot *slot);
