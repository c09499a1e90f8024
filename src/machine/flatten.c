/* Turns hwloc's tree into a flat topology. */
#include "machine/survey.h"

#include "machine/bus.h"

enum { LOCAL_DISTANCE = 10, SOCKET_DISTANCE = 12, REMOTE_DISTANCE = 32 };

struct flattening {
    const struct survey *survey;
    struct topology *topology;
    hwloc_obj_t nodes[MAX_NODES]; /* one for each of topology->numas; NULL for cores without */
    unsigned node_count;
};

static hwloc_obj_t ancestor_of_type(hwloc_obj_t object, hwloc_obj_type_t type)
{
    while (object && object->type != type)
        object = object->parent;
    return object;
}

static bool starts_core(hwloc_obj_t cpu)
{
    hwloc_obj_t core = ancestor_of_type(cpu, HWLOC_OBJ_CORE);

    return !core || core != ancestor_of_type(cpu->prev_cousin, HWLOC_OBJ_CORE);
}

static bool is_gpu_memory(hwloc_obj_t node)
{
    return text_is(text_of(node->subtype), "GPUMemory");
}

/* hwloc also hangs nodes without CPUs (HBM, CXL, GPU memory) beside the cores near them. */
static hwloc_obj_t node_of_cpu(hwloc_obj_t cpu)
{
    for (hwloc_obj_t above = cpu; above; above = above->parent) {
        hwloc_obj_t special = NULL;

        for (hwloc_obj_t node = above->memory_first_child; node; node = node->next_sibling) {
            if (!node->subtype || text_is(text_of(node->subtype), "DRAM"))
                return node;
            if (!special && !is_gpu_memory(node))
                special = node;
        }
        if (special)
            return special;
    }
    return NULL;
}

static unsigned place_of_node(const struct flattening *flat, hwloc_obj_t node)
{
    unsigned place = 0;

    while (place < flat->node_count && flat->nodes[place] != node)
        place++;
    return place;
}

static bool add_node(struct flattening *flat, hwloc_obj_t node, struct error *err)
{
    if (flat->node_count == MAX_NODES || (node && node->os_index >= MAX_NODES))
        return fail(err, "the node has more than %d NUMA nodes", MAX_NODES);
    flat->nodes[flat->node_count++] = node;
    return true;
}

static bool count_objects(struct flattening *flat, struct topology_counts *count, struct error *err)
{
    const struct survey *survey = flat->survey;

    for (hwloc_obj_t cpu = survey_first(survey, HWLOC_OBJ_PU); cpu; cpu = cpu->next_cousin) {
        if (cpu->os_index >= IDSET_LIMIT || ++count->cpus > IDSET_LIMIT)
            return fail(err, "the node has more than %d CPUs", IDSET_LIMIT);
        if (!starts_core(cpu))
            continue;
        hwloc_obj_t node = node_of_cpu(cpu);
        if ((count->cores++ == 0 || node != flat->nodes[flat->node_count - 1]) &&
            !add_node(flat, node, err))
            return false;
    }
    for (hwloc_obj_t node = survey_first(survey, HWLOC_OBJ_NUMANODE); node;
         node = node->next_cousin)
        if (!is_gpu_memory(node) && place_of_node(flat, node) == flat->node_count &&
            !add_node(flat, node, err))
            return false;
    count->numas = flat->node_count;
    return count->cpus > 0 || fail(err, "the node has no CPU");
}

static void fill_cores(const struct flattening *flat)
{
    struct topology *topology = flat->topology;
    struct core *next = topology->cores, core = {0};
    hwloc_obj_t last_l3 = NULL, last_socket = NULL;

    for (hwloc_obj_t cpu = survey_first(flat->survey, HWLOC_OBJ_PU); cpu; cpu = cpu->next_cousin) {
        if (starts_core(cpu)) {
            hwloc_obj_t l3 = ancestor_of_type(cpu, HWLOC_OBJ_L3CACHE);
            hwloc_obj_t socket = ancestor_of_type(cpu, HWLOC_OBJ_PACKAGE);
            bool new_node = node_of_cpu(cpu) != flat->nodes[core.numa];

            if (cpu->prev_cousin) {
                if (new_node)
                    core.numa++;
                if (socket != last_socket)
                    core.socket++;
                if (new_node || socket != last_socket || l3 != last_l3)
                    core.l3++;
            }
            last_l3 = l3;
            last_socket = socket;
            *next++ = core;
        }
        next[-1].threads++;
        topology->os_cpus[core.first_thread++] = (uint16_t)cpu->os_index;
    }
}

static void fill_nodes(const struct flattening *flat)
{
    bool any_memory = false;

    for (unsigned i = 0; i < flat->node_count; i++)
        any_memory |= flat->nodes[i] && flat->nodes[i]->attr->numanode.local_memory > 0;
    for (unsigned i = 0; i < flat->node_count; i++) {
        hwloc_obj_t node = flat->nodes[i];

        flat->topology->numas[i] = (struct numa){
            .os_node = node ? (uint16_t)node->os_index : NO_NODE,
            .has_memory = node && (node->attr->numanode.local_memory > 0 || !any_memory),
        };
    }
}

static void fill_distances(const struct flattening *flat)
{
    const struct hwloc *hwloc = &flat->survey->hwloc;
    uint16_t *distances = flat->topology->distances;
    struct hwloc_distances_s *known = NULL;
    unsigned count = flat->node_count, matrices = 1, known_at[MAX_NODES];

    hwloc->hwloc_distances_get_by_depth(flat->survey->handle, HWLOC_TYPE_DEPTH_NUMANODE, &matrices,
                                        &known, HWLOC_DISTANCES_KIND_MEANS_LATENCY, 0);
    unsigned known_count = known ? known->nbobjs : 0;
    for (unsigned i = 0; i < count; i++)
        for (known_at[i] = 0; known_at[i] < known_count; known_at[i]++)
            if (known->objs[known_at[i]] == flat->nodes[i])
                break;
    for (unsigned from = 0; from < count; from++)
        for (unsigned to = 0; to < count; to++) {
            uint64_t distance = REMOTE_DISTANCE;
            hwloc_obj_t socket = ancestor_of_type(flat->nodes[from], HWLOC_OBJ_PACKAGE);

            if (from == to)
                distance = LOCAL_DISTANCE;
            else if (known_at[from] < known_count && known_at[to] < known_count)
                distance = known->values[known_at[from] * known_count + known_at[to]];
            else if (socket && socket == ancestor_of_type(flat->nodes[to], HWLOC_OBJ_PACKAGE))
                distance = SOCKET_DISTANCE;
            distances[from * count + to] = (uint16_t)MIN(distance, UINT8_MAX);
        }
    if (known)
        hwloc->hwloc_distances_release(flat->survey->handle, known);
}

bool survey_flatten(const struct survey *survey, struct topology *topology, struct error *err)
{
    struct flattening flat = {.survey = survey, .topology = topology};
    struct topology_counts count = {0};

    if (!count_objects(&flat, &count, err) || !topology_allocate(topology, count, err))
        return false;
    fill_cores(&flat);
    fill_nodes(&flat);
    fill_distances(&flat);
    return bus_read(survey, topology, err);
}
