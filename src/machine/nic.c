/* The network cards that MPI can use. */
#include "base/file.h"
#include "machine/machine.h"

#include <errno.h>
#include <string.h>

/* False for a card that is not a PCI device, such as a software one. */
static bool nic_identify(struct nic *nic, const char *class, const char *name)
{
    char link[PATH_MAX + NAME_MAX + sizeof "//device"];

    snprintf(link, sizeof link, "%s/%s/device", class, name);
    AUTO_FREE char *device = realpath(link, NULL);

    text_copy(nic->name, sizeof nic->name, text_of(name));
    text_make_printable(nic->name);
    return strcmp(nic->name, name) == 0 && device && pci_parse(strrchr(device, '/') + 1, &nic->pci);
}

static bool port_says(const char *ports, const char *port, const char *file, const char *words)
{
    char value[64];

    file_read(value, sizeof value, "%s/%s/%s", ports, port, file);
    return text_is(text_of(value), words);
}

/* An Ethernet port of the same card is often the management network, which reaches no IB peer. */
static bool infiniband_add(struct machine *machine, const char *class, struct nic *nic,
                           struct error *err)
{
    char ports[PATH_MAX + sizeof nic->name + sizeof "//ports"];

    snprintf(ports, sizeof ports, "%s/%s/ports", class, nic->name);
    AUTO(listing) listing = file_list("%s", ports);

    for (size_t i = 0; i < listing.count; i++) {
        const char *port = listing.entries[i]->d_name;

        if (text_to_unsigned(text_of(port), &nic->port) &&
            port_says(ports, port, "state", "4: ACTIVE") &&
            port_says(ports, port, "link_layer", "InfiniBand") &&
            !machine_add_nic(machine, nic, err))
            return false;
    }
    return true;
}

/* The card's link shows in its Ethernet interface. A container may hide that, but not the card. */
static bool slingshot_add(struct machine *machine, const char *class, struct nic *nic,
                          struct error *err)
{
    char ports[PATH_MAX + sizeof nic->name + sizeof "//device/net"];

    snprintf(ports, sizeof ports, "%s/%s/device/net", class, nic->name);
    AUTO(listing) listing = file_list("%s", ports);
    bool up = listing.count == 0;

    for (size_t i = 0; i < listing.count; i++) {
        const char *port = listing.entries[i]->d_name;

        up |= port_says(ports, port, "operstate", "up") ||
              (port_says(ports, port, "operstate", "unknown") &&
               port_says(ports, port, "carrier", "1"));
    }
    return !up || machine_add_nic(machine, nic, err);
}

/* Sysfs shows a container all cards, also those that it was not given. A copy of sysfs alone says
 * nothing of who may use them. */
static bool nic_is_withheld(const char *root, const char *class, const char *name)
{
    AUTO(listing) files = file_list("%s/%s/device/infiniband_verbs", class, name);
    bool withheld = files.count > 0 && file_device_error("%s/dev", root) != ENOENT;

    for (size_t i = 0; i < files.count; i++)
        withheld &= file_device_error("%s/dev/infiniband/%s", root, files.entries[i]->d_name) != 0;
    return withheld;
}

static const struct {
    const char *class;
    bool (*add)(struct machine *, const char *, struct nic *, struct error *);
} kinds[] = {
    [NIC_INFINIBAND] = {"infiniband", infiniband_add},
    [NIC_SLINGSHOT] = {"cxi", slingshot_add},
};

bool nic_read(struct machine *machine, const char *root, struct error *err)
{
    for (enum nic_kind kind = 0; kind < LENGTH(kinds); kind++) {
        char class[PATH_MAX];

        snprintf(class, sizeof class, "%s/sys/class/%s", root, kinds[kind].class);
        AUTO(listing) cards = file_list("%s", class);

        for (size_t i = 0; i < cards.count; i++) {
            struct nic nic = {.kind = kind};

            if (nic_identify(&nic, class, cards.entries[i]->d_name) &&
                !nic_is_withheld(root, class, nic.name) &&
                !kinds[kind].add(machine, class, &nic, err))
                return false;
        }
    }
    return true;
}
