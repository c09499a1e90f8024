/* gpurun's part of a machine file, as <info> elements of the root, which hwloc's tools carry along:
 *
 *     <info name="gpurunFormat" value="1"/>
 *     <info name="gpurunGPU" value="vendor=AMD; pci=0000:c1:00.0; cus=110; ..."/>
 *
 * A field that is 0 or empty is left out and an unknown one is skipped, so fields can be added
 * without a new format. */
#include "machine/readers.h"

#include <ctype.h>
#include <string.h>

#define FORMAT_INFO "gpurunFormat"
#define SIMULATED_INFO "gpurunSimulated"

enum { FORMAT = 1 };

/* What the records are read into and written from. */
struct record {
    struct machine node; /* without its arrays */
    struct idset slow_cpus;
    struct gpu gpu;
    struct nic nic;
    struct idset near_cpus; /* of the GPU or the card: sysfs can tell more than hwloc keeps */
    char kind[16];          /* the GPU's vendor, or the card's kind */
};

#define AT(member) offsetof(struct record, member), sizeof((struct record *)0)->member

static const struct field {
    const char *record, *key;
    enum {
        FIELD_NUMBER,
        FIELD_FLAG,
        FIELD_STRING,
        FIELD_SET,
        FIELD_ADDRESS,
        FIELD_PER_VENDOR
    } type;
    unsigned offset, size;
    unsigned most; /* of a number */
} fields[] = {
    {"gpurunNode", "allowed_cpus", FIELD_SET, AT(node.allowed_cpus), 0},
    {"gpurunNode", "barred_nodes", FIELD_SET, AT(node.barred_nodes), 0},
    {"gpurunNode", "slow_cpus", FIELD_SET, AT(slow_cpus), 0},
    {"gpurunNode", "hidden_", FIELD_PER_VENDOR, AT(node.hidden_gpus[0]), UINT16_MAX},
    {"gpurunNode", "gpu_fault", FIELD_STRING, AT(node.gpu_fault), 0},
    {"gpurunNode", "xnack_by_default", FIELD_FLAG, AT(node.xnack_by_default), 1},
    {"gpurunNode", "mps", FIELD_FLAG, AT(node.mps), 1},

    {"gpurunGPU", "vendor", FIELD_STRING, AT(kind), 0},
    {"gpurunGPU", "pci", FIELD_ADDRESS, AT(gpu.pci), 0},
    {"gpurunGPU", "partition", FIELD_NUMBER, AT(gpu.partition), MAX_GPUS - 1},
    {"gpurunGPU", "near_cpus", FIELD_SET, AT(near_cpus), 0},
    {"gpurunGPU", "device_id", FIELD_NUMBER, AT(gpu.device_id), UINT16_MAX},
    {"gpurunGPU", "minor", FIELD_NUMBER, AT(gpu.minor), UINT_MAX},
    {"gpurunGPU", "hsa_node", FIELD_NUMBER, AT(gpu.hsa_node), UINT16_MAX},
    {"gpurunGPU", "cus", FIELD_NUMBER, AT(gpu.cus), MAX_CUS},
    {"gpurunGPU", "dies", FIELD_NUMBER, AT(gpu.dies), MAX_CUS},
    {"gpurunGPU", "grain", FIELD_NUMBER, AT(gpu.grain), 2 * MAX_CUS},
    {"gpurunGPU", "row", FIELD_NUMBER, AT(gpu.cu_row), 2 * MAX_CUS},
    {"gpurunGPU", "max_processes", FIELD_NUMBER, AT(gpu.max_processes), UINT16_MAX},
    {"gpurunGPU", "queues", FIELD_NUMBER, AT(gpu.queues), UINT16_MAX},
    {"gpurunGPU", "sramecc_on", FIELD_FLAG, AT(gpu.sramecc_on), 1},
    {"gpurunGPU", "sramecc_off", FIELD_FLAG, AT(gpu.sramecc_off), 1},
    {"gpurunGPU", "integrated", FIELD_FLAG, AT(gpu.integrated), 1},
    {"gpurunGPU", "apu", FIELD_FLAG, AT(gpu.apu), 1},
    {"gpurunGPU", "target", FIELD_STRING, AT(gpu.target), 0},
    {"gpurunGPU", "uuid", FIELD_STRING, AT(gpu.uuid), 0},
    {"gpurunGPU", "name", FIELD_STRING, AT(gpu.name), 0},

    {"gpurunNIC", "kind", FIELD_STRING, AT(kind), 0},
    {"gpurunNIC", "name", FIELD_STRING, AT(nic.name), 0},
    {"gpurunNIC", "port", FIELD_NUMBER, AT(nic.port), UINT16_MAX},
    {"gpurunNIC", "pci", FIELD_ADDRESS, AT(nic.pci), 0},
    {"gpurunNIC", "near_cpus", FIELD_SET, AT(near_cpus), 0},
};

static const char *const nic_kinds[] = {
    [NIC_INFINIBAND] = "InfiniBand", [NIC_SLINGSHOT] = "Slingshot"};

/* The fields of a record in turn. A number for each vendor is a field for each, whose key ends in
 * the vendor's name. Start with zeros. */
struct cursor {
    size_t row;
    unsigned vendor;
    struct field field;
    char key[32];
};

static bool cursor_next(struct cursor *cursor, const char *record)
{
    while (cursor->row < LENGTH(fields) && strcmp(fields[cursor->row].record, record) != 0)
        cursor->row++;
    if (cursor->row == LENGTH(fields))
        return false;
    struct field *field = &cursor->field;

    *field = fields[cursor->row];
    if (field->type == FIELD_PER_VENDOR) {
        field->key = text_format(cursor->key, sizeof cursor->key, "%s%s", field->key,
                                 vendors[cursor->vendor]->name);
        for (char *letter = cursor->key; *letter; letter++)
            *letter = (char)tolower((unsigned char)*letter);
        field->offset += cursor->vendor * field->size;
        cursor->vendor = (cursor->vendor + 1) % vendor_count;
    }
    cursor->row += cursor->vendor == 0;
    return true;
}

/* hwloc drops bytes that are not ASCII, so they are written as in a URL. */
static void write_string(FILE *out, const char *string)
{
    for (const unsigned char *c = (const unsigned char *)string; *c; c++)
        fprintf(out, *c < ' ' || *c > '~' || *c == ';' || *c == '%' ? "%%%02x" : "%c", *c);
}

static void read_string(char *buffer, size_t size, struct text text)
{
    size_t used = 0;

    for (size_t i = 0; i < text.length && used + 1 < size; i++) {
        const char *c = &text.start[i];

        buffer[used++] = *c;
        if (*c == '%' && i + 2 < text.length && isxdigit((unsigned char)c[1]) &&
            isxdigit((unsigned char)c[2])) {
            buffer[used - 1] = (char)strtoul((char[]){c[1], c[2], '\0'}, NULL, 16);
            i += 2;
        }
    }
    buffer[used] = '\0';
    text_make_printable(buffer);
}

static void write_field(FILE *out, const struct field *field, const struct record *record)
{
    static const struct idset zeros;
    const void *value = (const char *)record + field->offset;
    char text[IDSET_TEXT_SIZE];

    if (memcmp(value, &zeros, field->type == FIELD_STRING ? 1 : field->size) == 0)
        return;
    fprintf(out, "%s%s=", ftell(out) > 0 ? "; " : "", field->key);
    if (field->type == FIELD_STRING)
        write_string(out, value);
    else if (field->type == FIELD_SET)
        fputs(idset_format(value, text, sizeof text), out);
    else if (field->type == FIELD_ADDRESS)
        fputs(pci_format(*(const struct pci_address *)value, text), out);
    else
        fprintf(out, "%u", field->type == FIELD_FLAG ? 1 : *(const unsigned *)value);
}

static bool read_field(const struct field *field, struct record *record, struct text text)
{
    void *value = (char *)record + field->offset;
    char address[PCI_TEXT_SIZE];
    unsigned number;

    if (field->type == FIELD_STRING)
        return read_string(value, field->size, text), true;
    if (field->type == FIELD_SET)
        return idset_parse_list(text, value);
    if (field->type == FIELD_ADDRESS)
        return text_copy(address, sizeof address, text), pci_parse(address, value);
    if (!text_to_unsigned(text, &number) || number > field->most)
        return false;
    if (field->type == FIELD_FLAG)
        *(bool *)value = number;
    else
        *(unsigned *)value = number;
    return true;
}

static bool write_record(const struct tree *tree, const char *name, const struct record *record,
                         struct error *err)
{
    AUTO_FREE char *text = NULL;
    size_t size;
    FILE *out = open_memstream(&text, &size);

    if (!out)
        return fail_memory(err);
    for (struct cursor cursor = {0}; cursor_next(&cursor, name);)
        write_field(out, &cursor.field, record);
    bool lost = ferror(out);

    return (fclose(out) == 0 && !lost &&
            tree->hwloc.hwloc_obj_add_info(tree_first(tree, HWLOC_OBJ_MACHINE), name, text) == 0) ||
           fail_memory(err);
}

static bool read_record(struct record *record, const struct hwloc_info_s *info, struct error *err)
{
    struct text rest = text_of(info->value), key;

    for (struct text value; text_split(&rest, ';', &value);) {
        text_split(&value, '=', &key);
        for (struct cursor cursor = {0}; cursor_next(&cursor, info->name);)
            if (text_is(key, cursor.field.key) &&
                !(value.start && read_field(&cursor.field, record, value)))
                return fail(err, "%s cannot be \"%.*s\" in a %s record", cursor.field.key,
                            (int)MIN(value.length, 40), value.start ? value.start : "", info->name);
    }
    return true;
}

bool records_write(const struct tree *tree, const struct machine *machine, struct error *err)
{
    const struct topology *topology = &machine->topology;
    bool written = tree->hwloc.hwloc_obj_add_info(tree_first(tree, HWLOC_OBJ_MACHINE), FORMAT_INFO,
                                                  (char[]){'0' + FORMAT, '\0'}) == 0;
    struct record node = {.node = *machine};

    for (uint16_t core = 0; core < topology->count.cores; core++)
        if (topology->cores[core].slow)
            topology_add_cpus(topology, (struct core_span){core, 1}, &node.slow_cpus);
    written = written ? write_record(tree, "gpurunNode", &node, err) : fail_memory(err);
    for (unsigned i = 0; written && i < machine->gpu_count; i++) {
        struct record record = {.gpu = machine->gpus[i]};

        text_copy(record.kind, sizeof record.kind, text_of(vendors[record.gpu.vendor]->name));
        topology_add_cpus(topology, record.gpu.near, &record.near_cpus);
        written = write_record(tree, "gpurunGPU", &record, err);
    }
    for (unsigned i = 0; written && i < machine->nic_count; i++) {
        struct record record = {.nic = machine->nics[i]};
        const struct pci_device *device = topology_find_pci(topology, record.nic.pci);

        text_copy(record.kind, sizeof record.kind, text_of(nic_kinds[record.nic.kind]));
        if (device)
            topology_add_cpus(topology, device->near, &record.near_cpus);
        written = write_record(tree, "gpurunNIC", &record, err);
    }
    return written;
}

/* The cores of those CPUs, which the PCI device at that address is also told. */
static struct core_span restore_near(struct topology *topology, struct pci_address address,
                                     const struct idset *cpus)
{
    const struct pci_device *device = topology_find_pci(topology, address);
    struct core_span near = topology_span_of_cpus(topology, cpus);

    if (device)
        topology->pci_devices[device - topology->pci_devices].near = near;
    return near;
}

static bool take_gpu(struct machine *machine, struct record *record, struct error *err)
{
    struct gpu *gpu = &record->gpu;

    while (gpu->vendor < vendor_count &&
           !text_is(text_of(record->kind), vendors[gpu->vendor]->name))
        gpu->vendor++;
    if (gpu->vendor == vendor_count)
        return fail(err, "it has a GPU of the unknown vendor \"%s\"", record->kind);
    if (machine->gpu_count > 0 && gpu->vendor < machine->gpus[machine->gpu_count - 1].vendor)
        return fail(err, "its GPUs are not listed by vendor");
    if (gpu->grain > 0 && (gpu->cus == 0 || gpu->cu_row == 0 || gpu->cu_row % gpu->grain != 0))
        return fail(err, "a GPU's cus=%u, grain=%u and row=%u do not fit together", gpu->cus,
                    gpu->grain, gpu->cu_row);
    gpu->near = restore_near(&machine->topology, gpu->pci, &record->near_cpus);
    return machine_add_gpu(machine, gpu, err);
}

static bool take_nic(struct machine *machine, struct record *record, struct error *err)
{
    struct nic *nic = &record->nic;

    while (nic->kind < LENGTH(nic_kinds) && !text_is(text_of(record->kind), nic_kinds[nic->kind]))
        nic->kind++;
    if (nic->kind == LENGTH(nic_kinds))
        return fail(err, "it has a network card of the unknown kind \"%s\"", record->kind);
    restore_near(&machine->topology, nic->pci, &record->near_cpus);
    return machine_add_nic(machine, nic, err);
}

bool records_present(const struct tree *tree)
{
    return tree_info(tree_first(tree, HWLOC_OBJ_MACHINE), FORMAT_INFO);
}

static bool check_format(hwloc_obj_t root, struct error *err)
{
    const char *text = tree_info(root, FORMAT_INFO);
    unsigned format;

    if (!text_to_unsigned(text_of(text), &format) || format == 0)
        return fail(err, "its " FORMAT_INFO " is \"%.40s\", not a version number", text);
    return format <= FORMAT ||
           fail(err, "it has format %u, from a newer gpurun; this one reads up to format %d",
                format, FORMAT);
}

bool records_read(struct machine *machine, const struct tree *tree, struct error *err)
{
    hwloc_obj_t root = tree_first(tree, HWLOC_OBJ_MACHINE);
    struct topology *topology = &machine->topology;

    if (!check_format(root, err))
        return false;
    for (unsigned i = 0; i < root->infos_count; i++) {
        const char *name = root->infos[i].name;
        struct record record = {.node = *machine};

        if (!read_record(&record, &root->infos[i], err))
            return false;
        *machine = record.node;
        for (unsigned core = 0; core < topology->count.cores; core++)
            topology->cores[core].slow |=
                idset_has(&record.slow_cpus, topology->os_cpus[topology->cores[core].first_thread]);
        if ((strcmp(name, "gpurunGPU") == 0 && !take_gpu(machine, &record, err)) ||
            (strcmp(name, "gpurunNIC") == 0 && !take_nic(machine, &record, err)))
            return false;
    }
    machine_locate_gpus(machine);
    if (tree_info(root, SIMULATED_INFO))
        machine->unknowns = "simulated, not captured from real hardware";
    return true;
}
