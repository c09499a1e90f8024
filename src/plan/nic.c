#include "plan/nic.h"

#include "base/env.h"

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

/* Ranks must all be on one fabric. Beside Slingshot, an InfiniBand card leads to storage. */
static enum nic_kind fabric_choose(const struct machine *machine)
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
    enum nic_kind fabric = fabric_choose(machine);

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

static nic_set row_nearest(const struct plan *plan, unsigned row)
{
    const struct row *own = &plan->rows[row];
    struct nearest nearest = {.machine = plan->facts.machine};

    for (unsigned nth = 0; nth < plan->gpus_per_row; nth++) {
        const struct gpu *gpu = plan_gpu(plan, row, nth);

        nearest_offer(&nearest, topology_find_pci(&nearest.machine->topology, gpu->pci), gpu->near);
    }
    for (unsigned i = 0; plan->gpus_per_row == 0 && i < own->core_count; i++)
        nearest_offer(&nearest, NULL, (struct core_span){plan->row_cores[own->first_core + i], 1});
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

/* Rows with the fewest cards to choose from go first, so that the others can even things out. */
static void node_assign(struct plan *plan)
{
    unsigned users[MAX_NICS] = {0};
    nic_set near_gpus[MAX_GPUS] = {0}; /* by a row's first_gpu: equal for the rows of a GPU */

    for (unsigned choices = 1, next; choices <= MAX_NICS; choices = next) {
        next = UINT_MAX;
        for (unsigned row = 0; row < plan->row_count; row++) {
            if (plan->rows[row].nic != NO_NIC)
                continue;
            nic_set *known = &near_gpus[plan->rows[row].first_gpu];

            if (!*known || plan->gpus_per_row == 0)
                *known = row_nearest(plan, row);
            const nic_set nics = *known;

            if (nics_count(nics) == choices)
                users[plan->rows[row].nic = nics_least_used(nics, users)]++;
            else
                next = MIN(next, nics_count(nics));
        }
    }
}

/* Without a plan of the node, a rank still needs a number that its rivals for the same cards do not
 * have. The PCI tree gives one, since it shows every GPU, also those hidden from this rank. */
static unsigned row_turn(const struct plan *plan, unsigned row, nic_set nics)
{
    const struct machine *machine = plan->facts.machine;
    const struct job *job = plan->facts.job;

    if (plan->gpus_per_row == 0)
        return job->rank;
    const struct gpu *own = plan_gpu(plan, row, 0);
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
    unsigned laps = job->ranks == RANKS_UNKNOWN ? job->rank / plan->row_count : 0;
    unsigned on_device = own->partition + (plan->rows[row].slot + laps) * own->partitions;

    return before / plan->gpus_per_row + howmany(MAX(rivals, 1), plan->gpus_per_row) * on_device;
}

static void row_assign(struct plan *plan, unsigned row)
{
    nic_set nics = row_nearest(plan, row);

    for (unsigned skip = row_turn(plan, row, nics) % nics_count(nics); skip > 0; skip--)
        nics &= nics - 1;
    plan->rows[row].nic = (unsigned)__builtin_ctzll(nics);
}

/* Any of these is a choice of cards, which a second one could contradict. Cray MPICH's count cards
 * by number, and it aborts if FI_CXI_DEVICE_NAME has hidden the one they name. */
static const char *preset_find(const struct plan *plan)
{
    static const char *const presets[] = {
        [NIC_INFINIBAND] = "UCX_NET_DEVICES FI_VERBS_DEVICE_NAME FI_VERBS_IFACE",
        [NIC_SLINGSHOT] = "FI_CXI_DEVICE_NAME MPICH_OFI_NIC_POLICY MPICH_OFI_NIC_MAPPING "
                          "MPICH_OFI_NUM_NICS",
    };

    return env_find(plan->facts.job->env, presets[fabric_choose(plan->facts.machine)]);
}

void nic_assign(struct plan *plan)
{
    if (plan->facts.machine->nic_count == 0)
        note_warning(&plan->notes, "--nic finds no InfiniBand port or Slingshot card that is up");
    else if (preset_find(plan))
        note_reason(&plan->notes, "--nic yields to %s", preset_find(plan));
    else if (plan->whole_node)
        node_assign(plan);
    else
        for (unsigned row = 0; row < plan->row_count; row++)
            row_assign(plan, row);
}

void nic_set_variables(struct placement *placement)
{
    unsigned at = placement->plan->rows[placement->row].nic;

    if (at == NO_NIC)
        return;
    const struct nic *nic = &placement->plan->facts.machine->nics[at];

    if (nic->kind == NIC_SLINGSHOT) {
        placement_set(placement, "FI_CXI_DEVICE_NAME", "%s", nic->name);
    } else {
        placement_set(placement, "UCX_NET_DEVICES", "%s:%u", nic->name, nic->port);
        placement_set(placement, "FI_VERBS_DEVICE_NAME", "%s", nic->name);
    }
}
