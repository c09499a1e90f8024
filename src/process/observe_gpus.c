/* The drivers' lists of processes, and how far they can be trusted. */
#include "process/observe_parts.h"

#include "base/file.h"
#include "job/job.h"
#include "vendor/vendor.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

void gpu_snapshot_read(struct gpu_snapshot *snapshot, const struct machine *machine)
{
    for (unsigned vendor = 0; vendor < vendor_count; vendor++) {
        const struct vendor_usage *usage = vendors[vendor]->usage;
        struct idset gpus = {0};
        struct error cause;

        for (unsigned at = 0; at < machine->gpu_count; at++)
            if (machine->gpus[at].vendor == vendor)
                idset_add(&gpus, at);
        if (idset_count(&gpus) == 0)
            continue;
        if (usage ? usage->read(machine, &gpus, &snapshot->clients, &cause)
                  : fail(&cause, "gpurun cannot ask %s's driver", vendors[vendor]->name))
            continue;
        snapshot->fault = cause;
        idset_unite(&snapshot->clients.unread, &gpus);
    }
}

void gpu_snapshot_count(const struct gpu_snapshot *snapshot, struct evidence *evidence)
{
    const struct gpu_clients *clients = &snapshot->clients;

    for (unsigned at = 0; at < evidence->machine->gpu_count; at++) {
        const struct gpu *gpu = &evidence->machine->gpus[at];
        const struct vendor_usage *usage = vendors[gpu->vendor]->usage;

        if (usage)
            evidence->gpus[at] = (struct gpu_evidence){
                .max_processes = usage->max_processes ? usage->max_processes : gpu->max_processes,
                .max_queues = clients->max_queues[at],
                .sharing_cure = usage->sharing_cure,
            };
    }
    for (const struct gpu_client *client = clients->at; client < clients->at + clients->count;
         client++) {
        evidence->gpus[client->gpu].processes += client->queues > 0 && !client->through_server;
        evidence->gpus[client->gpu].queues += client->queues;
    }
}

enum device_use { DEVICE_CLOSED, DEVICE_OPEN, DEVICE_UNKNOWN };

static enum device_use device_use_of(const struct machine *machine, pid_t pid)
{
    struct strbuf patterns = STRBUF(256);

    /* One vendor's files for computing can be another's for drawing. */
    for (unsigned vendor = 0; vendor < vendor_count; vendor++)
        if (vendors[vendor]->usage &&
            (machine->hidden_gpus[vendor] > 0 || gpu_list_of_vendor(machine, vendor).count > 0))
            strbuf_add(&patterns, " ", "%s", vendors[vendor]->usage->device_files);
    if (proc_has_open(pid, patterns.text))
        return DEVICE_OPEN;
    return errno == EACCES ? DEVICE_UNKNOWN : DEVICE_CLOSED;
}

bool observe_may_use_gpu(const struct machine *machine, pid_t pid)
{
    for (unsigned at = 0; at < machine->gpu_count; at++)
        if (!vendors[machine->gpus[at].vendor]->usage)
            return true;
    return device_use_of(machine, pid) != DEVICE_CLOSED;
}

static bool has_host_pids(void)
{
    static const ino_t FIRST_PID_NAMESPACE = 0xeffffffc;
    struct stat namespace;

    return stat("/proc/self/ns/pid", &namespace) != 0 || namespace.st_ino == FIRST_PID_NAMESPACE;
}

/* In a container a driver may give the host's PIDs, or translate them. A number is taken for one of
 * ours if that process has a GPU's file open. */
static bool names_a_local_process(const struct machine *machine, const struct gpu_client *client)
{
    return has_host_pids() || device_use_of(machine, client->pid) == DEVICE_OPEN;
}

/* Why a process that is in no list may still run on a GPU, or GAP_KINDS. */
static enum gap find_doubt(const struct gpu_snapshot *snapshot, const struct machine *machine,
                           pid_t pid)
{
    const struct gpu_clients *clients = &snapshot->clients;
    const bool unread = idset_count(&clients->unread) > 0;
    const bool hidden = machine_count_hidden(machine) > 0;

    if ((!unread && !hidden && has_host_pids()) || !observe_may_use_gpu(machine, pid))
        return GAP_KINDS;
    if (unread || hidden)
        return unread ? GAP_DRIVER : GAP_HIDDEN_GPUS;
    for (unsigned i = 0; i < clients->count; i++)
        if (clients->at[i].queues > 0 && !names_a_local_process(machine, &clients->at[i]))
            return GAP_NAMESPACE;
    return GAP_KINDS;
}

bool gpu_snapshot_shows_use(const struct gpu_snapshot *snapshot, const struct machine *machine,
                            pid_t pid)
{
    const struct gpu_clients *clients = &snapshot->clients;

    for (unsigned i = 0; i < clients->count; i++)
        if (clients->at[i].pid == pid && clients->at[i].queues > 0 &&
            names_a_local_process(machine, &clients->at[i]))
            return !clients->at[i].is_server;
    return find_doubt(snapshot, machine, pid) != GAP_KINDS &&
           device_use_of(machine, pid) == DEVICE_OPEN;
}

bool observe_gpus(struct observation *observation, unsigned at, const struct pids *family,
                  const struct gpu_snapshot *snapshot)
{
    const struct gpu_clients *clients = &snapshot->clients;
    struct rank_evidence *rank = &observation->evidence.ranks[at];
    uint64_t bytes = 0;

    for (const struct gpu_client *client = clients->at; client < clients->at + clients->count;
         client++) {
        if (client->is_server || !pids_has(family, client->pid) ||
            !names_a_local_process(observation->evidence.machine, client))
            continue;
        bytes += client->bytes;
        if (client->queues > 0)
            idset_add(&rank->gpus, client->gpu);
        if (client->through_server)
            idset_add(&observation->gaps[GAP_SERVER], at);
    }
    rank->gpu_bytes = MAX(rank->gpu_bytes, bytes);
    for (unsigned i = 0; idset_count(&rank->gpus) == 0 && i < family->count; i++) {
        const enum gap gap = find_doubt(snapshot, observation->evidence.machine, family->items[i]);

        if (gap == GAP_KINDS)
            continue;
        idset_add(&observation->gaps[gap], at);
        if (gap == GAP_DRIVER)
            error_set(&observation->driver_fault, "its GPU is unknown: %.400s",
                      *snapshot->fault.text ? snapshot->fault.text
                                            : "the driver does not list a GPU's processes");
        return false;
    }
    return true;
}
