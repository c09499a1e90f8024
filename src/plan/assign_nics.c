/* Gives each rank the network card that is nearest to its GPUs, or else to its cores. */
#include "plan/steps.h"

#include <assert.h>

static_assert(MAX_NICS <= 64, "a nic_set has a bit for each card");

/* Beyond these, a distance is ACROSS_NODES plus that of the NUMA nodes. */
enum { SAME_SWITCH, SAME_HOST_BRIDGE, ACROSS_NODES, UNKNOWN_DISTANCE = 1 << 20 };

/* The cards that are nearest to any of the places offered so far. */
struct nearest {
    const struct machine *machine;
    unsigned distance;
    nic_set nics;
};

enum nic_kind nic_fabric(const struct machine *machine)
{
    for (unsigned at = 0; at < machine->nic_count; at++)
        if (machine->nics[at].kind == NIC_SLINGSHOT)
            return NIC_SLINGSHOT;
    return NIC_INFINIBAND;
}

static unsigned card_distance(const struct topology *topology, const struct pci_device *card,
                              const struct pci_device *gpu, struct core_span near)
{
    if (card && gpu && card->root_port.domain == gpu->root_port.domain &&
        card->root_port.bus == gpu->root_port.bus)
        return pci_compare(card->root_port, gpu->root_port) == 0 ? SAME_SWITCH : SAME_HOST_BRIDGE;
    if (!card || card->near.count == 0 || near.count == 0)
        return UNKNOWN_DISTANCE;
    unsigned last_from = topology->cores[near.first + near.count - 1].numa;
    unsigned last_to = topology->cores[card->near.first + card->near.count - 1].numa;
    unsigned least = UINT16_MAX;

    for (unsigned from = topology->cores[near.first].numa; from <= last_from; from++)
        for (unsigned to = topology->cores[card->near.first].numa; to <= last_to; to++)
            least = MIN(least, topology_distance(topology, from, to));
    return ACROSS_NODES + least;
}

/* The place is a GPU, or only cores. */
static void nearest_offer(struct nearest *nearest, const struct pci_device *gpu,
                          struct core_span near)
{
    const struct machine *machine = nearest->machine;
    enum nic_kind fabric = nic_fabric(machine);

    for (unsigned at = 0; at < machine->nic_count; at++) {
        if (machine->nics[at].kind != fabric)
            continue;
        const struct pci_device *card =
            topology_find_pci(&machine->topology, machine->nics[at].pci);
        unsigned distance = card_distance(&machine->topology, card, gpu, near);

        if (nearest->nics == 0 || distance < nearest->distance)
            *nearest = (struct nearest){machine, distance, 0};
        if (distance == nearest->distance)
            nearest->nics |= (nic_set)1 << at;
    }
}

nic_set nic_nearest(const struct machine *machine, const struct gpu *gpu)
{
    struct nearest nearest = {.machine = machine};

    nearest_offer(&nearest, topology_find_pci(&machine->topology, gpu->pci), gpu->near);
    return nearest.nics;
}

static nic_set rank_nearest(const struct plan *plan, const struct problem *problem,
                            const struct rank_plan *rank)
{
    const struct machine *machine = problem->machine;
    const struct gpu_set set = problem_set(problem, rank->gpu_set);
    struct nearest nearest = {.machine = machine};

    for (unsigned nth = 0; nth < set.count; nth++) {
        const struct gpu *gpu = &machine->gpus[problem->sets.members.at[set.first + nth]];

        nearest_offer(&nearest, topology_find_pci(&machine->topology, gpu->pci), gpu->near);
    }
    for (unsigned i = 0; set.count == 0 && i < rank->core_count; i++)
        nearest_offer(&nearest, NULL, (struct core_span){plan->cores[rank->first_core + i], 1});
    if (nearest.nics == 0)
        nearest_offer(&nearest, NULL, (struct core_span){0});
    return nearest.nics;
}

static unsigned nics_count(nic_set nics)
{
    return (unsigned)__builtin_popcountll(nics);
}

static unsigned nics_least_used(nic_set nics, const unsigned *users)
{
    unsigned best = NO_NIC;

    for (unsigned at = 0; at < MAX_NICS; at++)
        if (nics >> at & 1 && (best == NO_NIC || users[at] < users[best]))
            best = at;
    return best;
}

/* Ranks with the fewest cards to choose from go first, so that the others can even things out. */
static void assign_to_node(struct plan *plan, const struct problem *problem)
{
    unsigned users[MAX_NICS] = {0};
    nic_set near_set[NO_GPUS + 1] = {0};

    for (unsigned choices = 1, next; choices <= MAX_NICS; choices = next) {
        next = UINT_MAX;
        for (unsigned i = 0; i < problem->need_count; i++) {
            struct rank_plan *rank = &plan->ranks[i];
            nic_set *nics = &near_set[rank->gpu_set];

            if (rank->nic != NO_NIC)
                continue;
            if (!*nics || rank->gpu_set == NO_GPUS)
                *nics = rank_nearest(plan, problem, rank);
            if (nics_count(*nics) == choices)
                users[rank->nic = nics_least_used(*nics, users)]++;
            else
                next = MIN(next, nics_count(*nics));
        }
    }
}

/* Beside unknown ranks, a rank still needs a number that its rivals for the same cards do not have.
 * The PCI tree gives one, since it shows every GPU, also those hidden from this rank. */
static unsigned find_turn(const struct problem *problem, const struct rank_plan *rank, nic_set nics)
{
    const struct machine *machine = problem->machine;
    const struct other_ranks *others = &problem->others;
    const struct gpu_set set = problem_set(problem, rank->gpu_set);

    if (set.count == 0)
        return others->own_rank;
    const struct gpu *own = &machine->gpus[problem->sets.members.at[set.first]];
    unsigned rivals = 0, before = 0;

    for (unsigned i = 0; i < machine->topology.count.pci_devices; i++) {
        const struct pci_device *device = &machine->topology.pci_devices[i];
        struct nearest nearest = {.machine = machine};

        if (vendor_owns(own->vendor, device))
            nearest_offer(&nearest, device, device->near);
        if (nearest.nics & nics) {
            rivals++;
            before += pci_compare(device->address, own->pci) < 0;
        }
    }
    unsigned rounds = others->ranks == 0 ? others->own_rank / problem->need_count : 0;
    unsigned on_device = own->partition + (rank->slot + rounds) * own->partitions;

    return before / set.count + howmany(MAX(rivals, 1), set.count) * on_device;
}

void assign_nics(struct plan *plan, const struct problem *problem)
{
    if (!problem->others.exist) {
        assign_to_node(plan, problem);
        return;
    }
    struct rank_plan *own = &plan->ranks[problem->own_need];
    nic_set nics = rank_nearest(plan, problem, own);

    for (unsigned skip = find_turn(problem, own, nics) % nics_count(nics); skip > 0; skip--)
        nics &= nics - 1;
    own->nic = (unsigned)__builtin_ctzll(nics);
}
