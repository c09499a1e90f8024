#include "process/lease/queue.h"

#include "base/array.h"
#include "base/proc.h"

#include <errno.h>
#include <inttypes.h>

/* Above the standard streams, which may be closed, and the numbers that shell scripts redirect. */
enum { FIRST_HELD_FD = 10 };

/* The process counts as well as its lock, since a program may close every descriptor that it does
 * not know. */
struct holder {
    uint64_t gpu, layout, slot, pid, birth;
};

static bool holder_parse(const char *name, struct holder *holder)
{
    uint64_t *fields[] = {&holder->gpu, &holder->layout, &holder->slot, &holder->pid,
                          &holder->birth};
    struct text rest = text_of(name), field;
    bool parsed = text_skip(&rest, "held_");

    for (size_t i = 0; parsed && i < LENGTH(fields); i++)
        parsed = text_split(&rest, '_', &field) && text_to_u64(field, fields[i]);
    return parsed && !rest.start;
}

static bool holder_exists(const struct holder *holder)
{
    struct proc_stat stat;

    return holder->birth != 0 && proc_stat_read(&stat, (pid_t)holder->pid) &&
           stat.birth == holder->birth;
}

/* A descriptor that polls POLLIN when the process ends, or -1 if it has ended or cannot be seen. */
static int holder_watch(const struct holder *holder)
{
    struct pollfd end = {proc_open_pidfd((pid_t)holder->pid), POLLIN, 0};

    if (end.fd < 0 || (poll(&end, 1, 0) == 0 && holder_exists(holder)))
        return end.fd;
    close(end.fd);
    return -1;
}

/* The same in every process, whichever GPUs it can see. */
static uint64_t gpu_identity(const struct contender *contender, unsigned at)
{
    const struct gpu *gpu = &contender->machine->gpus[at];
    struct pci_address pci = gpu->pci;

    return (uint64_t)pci.domain << 24 | (uint64_t)pci.bus << 16 | (uint64_t)pci.device << 11 |
           (uint64_t)pci.function << 8 | gpu->partition;
}

static bool holder_has(const struct holder *holder, const struct contender *contender, unsigned at)
{
    const struct lease_slot *slot = &contender->slots[at];

    for (unsigned nth = 0; slot->slot == holder->slot && nth < slot->gpu_count; nth++)
        if (gpu_identity(contender, slot->gpus[nth]) == holder->gpu)
            return true;
    return false;
}

bool queue_watch(struct queue *queue, int fd, short events)
{
    struct pollfd *added = ARRAY_APPEND(queue->watches, queue->watch_count, &(struct error){0});

    if (added)
        *added = (struct pollfd){fd, events, 0};
    else
        close(fd);
    return added;
}

static bool clear_away(const struct queue *queue, const char *name)
{
    unlinkat(queue->contender->directory.fd, name, 0);
    return true;
}

/* Waiters are read from the latest back, so each watches only the one just ahead of it, and a freed
 * slot wakes the head of the queue alone. */
static bool read_waiter(struct queue *queue, const char *name)
{
    unsigned at = 0;
    bool in_the_way = false;

    while (at < MAX_GPUS && !queue->gpus[at].open)
        at++;
    if (at == MAX_GPUS)
        return true;
    int lock = lock_watch(queue->contender->directory.fd, name);

    if (lock < 0)
        return errno == ESRCH && clear_away(queue, name);
    for (; at < MAX_GPUS; at++)
        if (queue->gpus[at].open && lock_has_tag(lock, (off_t)gpu_identity(queue->contender, at))) {
            queue->gpus[at].open = false;
            in_the_way = true;
        }
    if (in_the_way)
        return queue_watch(queue, lock, 0);
    close(lock);
    return true;
}

static bool read_holder(struct queue *queue, const char *name, const struct holder *holder,
                        struct queue_gpu *gpu)
{
    const struct contender *contender = queue->contender;
    int lock = lock_watch(contender->directory.fd, name);

    if (lock < 0 && errno != ESRCH)
        return false;
    int watch = lock < 0 ? holder_watch(holder) : lock;

    if (watch < 0)
        return clear_away(queue, name);
    gpu->holders++;
    gpu->foreign |= holder->layout != contender->layout;
    for (unsigned at = 0; at < contender->slot_count; at++)
        queue->taken[at] |= holder_has(holder, contender, at);
    return queue_watch(queue, watch, (short)(lock < 0 ? POLLIN : 0));
}

static bool read_lock(struct queue *queue, const char *name)
{
    const struct contender *contender = queue->contender;
    struct text rest = text_of(name);
    struct holder holder;
    uint64_t ticket;

    if (text_skip(&rest, "waiting_") && text_to_u64(rest, &ticket) && ticket < INT64_MAX) {
        queue->last_ticket = MAX(queue->last_ticket, ticket);
        return (contender->ticket_lock >= 0 && ticket >= contender->ticket) ||
               read_waiter(queue, name);
    }
    if (!holder_parse(name, &holder))
        return true;
    for (unsigned at = 0; at < MAX_GPUS; at++)
        if (queue->gpus[at].open && gpu_identity(contender, at) == holder.gpu)
            return read_holder(queue, name, &holder, &queue->gpus[at]);
    return true;
}

bool queue_read(struct queue *queue)
{
    const struct contender *contender = queue->contender;
    /* Not file_list(), to which a directory that cannot be read is empty. */
    int count = scandirat(contender->directory.fd, ".", &queue->locks.entries, NULL, versionsort);

    queue->locks.count = (size_t)MAX(count, 0);
    if (count < 0 || !(queue->taken = calloc(contender->slot_count, sizeof *queue->taken)))
        return false;
    for (unsigned at = 0; at < contender->slot_count; at++)
        for (unsigned nth = 0; nth < contender->slots[at].gpu_count; nth++)
            queue->gpus[contender->slots[at].gpus[nth]].open = true;
    /* In reverse order, the waiters come before the holders. */
    while (count-- > 0)
        if (!read_lock(queue, queue->locks.entries[count]->d_name))
            return false;
    return true;
}

void queue_free(struct queue *queue)
{
    for (unsigned i = 0; i < queue->watch_count; i++)
        close(queue->watches[i].fd);
    free(queue->watches);
    listing_free(&queue->locks);
    free(queue->taken);
}

unsigned queue_find_free(const struct queue *queue)
{
    const struct contender *contender = queue->contender;
    unsigned best = contender->slot_count, fewest = UINT_MAX;

    for (unsigned at = 0; at < contender->slot_count; at++) {
        unsigned others = 0;
        bool usable = !queue->taken[at];

        for (unsigned nth = 0; nth < contender->slots[at].gpu_count; nth++) {
            struct queue_gpu gpu = queue->gpus[contender->slots[at].gpus[nth]];

            usable &= gpu.open && !gpu.foreign;
            others += gpu.holders;
        }
        if (usable && others < fewest) {
            fewest = others;
            best = at;
        }
    }
    return best;
}

pid_t queue_find_ancestor(const struct queue *queue, unsigned *slot)
{
    const struct contender *contender = queue->contender;
    struct holder holder;

    for (size_t i = 0; i < queue->locks.count; i++) {
        if (!holder_parse(queue->locks.entries[i]->d_name, &holder) ||
            !proc_descends(getpid(), (pid_t)holder.pid) || !holder_exists(&holder))
            continue;
        for (*slot = 0; *slot < contender->slot_count; ++*slot)
            if (holder.layout == contender->layout && contender->slots[*slot].gpu_count == 1 &&
                holder_has(&holder, contender, *slot))
                break;
        return (pid_t)holder.pid;
    }
    return 0;
}

bool queue_join(const struct queue *queue)
{
    struct contender *contender = queue->contender;
    const struct lease_slot *slot = contender->slots;
    char name[NAME_MAX];

    contender->ticket = queue->last_ticket + 1;
    snprintf(name, sizeof name, "waiting_%" PRIu64, contender->ticket);
    if ((contender->ticket_lock = lock_take(contender->directory.fd, name)) < 0)
        return false;
    for (; slot < contender->slots + contender->slot_count; slot++)
        for (unsigned nth = 0; nth < slot->gpu_count; nth++)
            if (!lock_tag(contender->ticket_lock, (off_t)gpu_identity(contender, slot->gpus[nth])))
                return false;
    return true;
}

void queue_leave(struct contender *contender)
{
    descriptor_close(&contender->ticket_lock);
    contender->ticket_lock = -1;
}

const char *lease_name_holder(char holder[LEASE_HOLDER_SIZE])
{
    struct proc_stat self = {0};
    char line[1024];

    /* If /proc is another PID namespace's, our number there is that of a stranger. */
    file_read(line, sizeof line, "/proc/self/stat");
    proc_stat_parse(&self, line);
    return text_format(holder, LEASE_HOLDER_SIZE, "%d_%" PRIu64, getpid(), self.birth);
}

bool lease_is_held(const struct settings *settings, struct text holder)
{
    struct holder named, found;
    struct lock_directory directory;
    struct text pid;

    if (!text_split(&holder, '_', &pid) || !text_to_u64(pid, &named.pid) ||
        !text_to_u64(holder, &named.birth))
        return false;
    AUTO_CLOSE int watch = holder_watch(&named);

    if (watch >= 0)
        return true;
    bool opened = lock_directory_open(&directory, settings->lease_directory, &(struct error){0});
    AUTO(listing) locks = opened ? file_list("%s", directory.path) : (struct listing){0};

    for (size_t i = 0; i < locks.count && watch < 0; i++)
        if (holder_parse(locks.entries[i]->d_name, &found) && found.pid == named.pid &&
            found.birth == named.birth)
            watch = lock_watch(directory.fd, locks.entries[i]->d_name);
    descriptor_close(&directory.fd);
    return watch >= 0;
}

bool queue_claim(const struct contender *contender, const struct lease_slot *slot)
{
    char name[NAME_MAX], holder[LEASE_HOLDER_SIZE];
    int held[MAX_GPUS];

    lease_name_holder(holder);
    for (unsigned nth = 0; nth < slot->gpu_count; nth++) {
        snprintf(name, sizeof name, "held_%" PRIu64 "_%" PRIu64 "_%u_%s",
                 gpu_identity(contender, slot->gpus[nth]), contender->layout, slot->slot, holder);
        AUTO_CLOSE int lock = lock_take(contender->directory.fd, name);

        if (lock < 0 || (held[nth] = fcntl(lock, F_DUPFD, FIRST_HELD_FD)) < 0) {
            while (nth > 0)
                close(held[--nth]);
            return false;
        }
    }
    return true;
}
