#include "machine/survey.h"

#include <dlfcn.h>
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>

/* These would start a GPU library, visit every CPU, or repeat what Linux has told. */
static const char *const unwanted_components[] = {"x86",  "pci",    "rsmi", "nvml",
                                                  "cuda", "opencl", "gl",   "levelzero"};

static const hwloc_obj_type_t cpu_types[] = {HWLOC_OBJ_PACKAGE, HWLOC_OBJ_L3CACHE, HWLOC_OBJ_CORE};
static const hwloc_obj_type_t pci_types[] = {HWLOC_OBJ_BRIDGE, HWLOC_OBJ_PCI_DEVICE};

/* With these, hwloc has other news of the PCI devices than sysfs. */
static bool variables_move_devices(void)
{
    for (char **entry = environ; entry && *entry; entry++)
        if (text_matches(text_of(*entry), "HWLOC_PCI_* HWLOC_XMLFILE=* HWLOC_FSROOT=*"))
            return true;
    return false;
}

static bool survey_load(struct survey *survey, struct survey_source source, bool with_pci)
{
    const struct hwloc *hwloc = &survey->hwloc;

    if (hwloc->hwloc_topology_init(&survey->handle) != 0)
        return false;
    hwloc_topology_t handle = survey->handle;
    hwloc->hwloc_topology_set_flags(handle, HWLOC_TOPOLOGY_FLAG_INCLUDE_DISALLOWED);
#if HWLOC_API_VERSION >= 0x20800
    /* Saves three files for each CPU. An older library refuses it, and keeps the flags above. */
    if (!source.whole)
        hwloc->hwloc_topology_set_flags(handle, HWLOC_TOPOLOGY_FLAG_INCLUDE_DISALLOWED |
                                                    HWLOC_TOPOLOGY_FLAG_NO_CPUKINDS);
#endif
    for (size_t i = 0; i < LENGTH(unwanted_components); i++)
        hwloc->hwloc_topology_set_components(handle, HWLOC_TOPOLOGY_COMPONENTS_FLAG_BLACKLIST,
                                             unwanted_components[i]);
    if (source.whole)
        hwloc->hwloc_topology_set_type_filter(handle, HWLOC_OBJ_OS_DEVICE,
                                              HWLOC_TYPE_FILTER_KEEP_IMPORTANT);
    else
        hwloc->hwloc_topology_set_all_types_filter(handle, HWLOC_TYPE_FILTER_KEEP_NONE);
    /* Groups carry the NUMA nodes that no socket or cache matches. */
    hwloc->hwloc_topology_set_type_filter(handle, HWLOC_OBJ_GROUP,
                                          HWLOC_TYPE_FILTER_KEEP_STRUCTURE);
    for (size_t i = 0; i < LENGTH(cpu_types); i++)
        hwloc->hwloc_topology_set_type_filter(handle, cpu_types[i], HWLOC_TYPE_FILTER_KEEP_ALL);
    for (size_t i = 0; with_pci && i < LENGTH(pci_types); i++)
        hwloc->hwloc_topology_set_type_filter(handle, pci_types[i], HWLOC_TYPE_FILTER_KEEP_ALL);
    if (!source.root &&
        hwloc->hwloc_topology_set_xmlbuffer(handle, source.xml, (int)strlen(source.xml) + 1) != 0)
        return false;
    return hwloc->hwloc_topology_load(handle) == 0;
}

bool survey_make(struct survey *survey, struct survey_source source, struct error *err)
{
    /* hwloc's plugins take longer to load than the survey itself. */
    static char no_plugins[] = "HWLOC_PLUGINS_PATH=/dev/null", silent[] = "HWLOC_HIDE_ERRORS=2";
    /* Its own XML parser is always there, and an old hwloc reads nothing with a new libxml2. */
    static char own_parser[] = "HWLOC_LIBXML=0";
    /* Some builds set this when they are loaded, if it is unset. That would reallocate the array
     * that `inherited` points to. */
    static char sysman[] = "ZES_ENABLE_SYSMAN=1";
    /* The cpuset is the job's matter, and hwloc would search all mounts for it. */
    static char no_cpuset[] = "HWLOC_ALLOW=all";
    char root[sizeof "HWLOC_FSROOT=" + PATH_MAX];
    char **const inherited = environ;
    const bool with_pci = source.whole || variables_move_devices();
    struct error missing;
    size_t count = 0;

    survey->root = source.root;
    while (inherited && inherited[count])
        count++;

    /* hwloc takes these settings from the environment alone. Swapping in a copy leaves the
     * program's environment untouched. */
    AUTO_FREE char **copy = calloc(count + 6, sizeof *copy);
    char **next = copy;
    if (!copy)
        return fail_memory(err);
    *next++ = no_plugins;
    *next++ = silent;
    *next++ = own_parser;
    *next++ = sysman;
    if (source.root && *source.root) {
        snprintf(root, sizeof root, "HWLOC_FSROOT=%s", source.root);
        *next++ = root;
    } else if (!source.whole) {
        *next++ = no_cpuset;
    }
    for (size_t i = 0; i < count; i++)
        *next++ = inherited[i];
    environ = copy;
    bool found = hwloc_load(&survey->hwloc, (const char *[]){"libhwloc.so.15", NULL}, &missing);
    bool loaded = found && survey_load(survey, source, with_pci);
    environ = inherited;
    if (!found)
        return fail(err, "hwloc 2 is not installed: %s", missing.text);
    return loaded || fail(err, "hwloc cannot read the topology: %s", strerror(errno));
}

void survey_free(struct survey *survey)
{
    if (survey->handle)
        survey->hwloc.hwloc_topology_destroy(survey->handle);
    survey->handle = NULL;
}

hwloc_obj_t survey_first(const struct survey *survey, hwloc_obj_type_t type)
{
    int depth = survey->hwloc.hwloc_get_type_depth(survey->handle, type);

    return survey->hwloc.hwloc_get_obj_by_depth(survey->handle, depth, 0);
}

const char *survey_info(hwloc_obj_t object, const char *name)
{
    for (unsigned i = 0; i < object->infos_count; i++)
        if (strcmp(object->infos[i].name, name) == 0)
            return object->infos[i].value;
    return NULL;
}

struct pci_address survey_pci_address(hwloc_obj_t device_or_bridge)
{
    /* A bridge's attributes start with a device's. */
    const struct hwloc_pcidev_attr_s *pci = &device_or_bridge->attr->pcidev;

    return (struct pci_address){pci->domain, pci->bus, pci->dev, pci->func, 0};
}

struct idset survey_cpus(const struct survey *survey, const struct topology *topology,
                         hwloc_const_cpuset_t set)
{
    struct idset cpus = {0};

    for (unsigned i = 0; i < topology->count.cpus; i++)
        if (survey->hwloc.hwloc_bitmap_isset(set, topology->os_cpus[i]))
            idset_add(&cpus, topology->os_cpus[i]);
    return cpus;
}

const char *survey_library(const struct survey *survey)
{
    Dl_info found;

    return dladdr(__extension__(void *) survey->hwloc.hwloc_topology_load, &found) ? found.dli_fname
                                                                                   : NULL;
}
