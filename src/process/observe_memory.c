/* How much memory a rank has, and in which NUMA nodes. */
#include "process/observe_parts.h"

#include "base/file.h"

#include <string.h>

/* A file's pages lie wherever its first reader was. CUDA's pinned buffers are shared mappings of no
 * file, and "mapmax" shows if another process has them too. */
static bool is_own_mapping(const char *line)
{
    if (strstr(line, " anon="))
        return text_number_after(line, " mapped=") <= 2 * text_number_after(line, " anon=");
    return strstr(line, " file=/dev/zero") && !strstr(line, " mapmax=");
}

/* A line is "ADDRESS POLICY [file=PATH] ... anon=N ... N0=PAGES ... kernelpagesize_kB=4", with the
 * path's blanks escaped. */
static void count_mapping(const char *line, const struct topology *topology, uint64_t *numa_bytes)
{
    const uint64_t page_size = text_number_after(line, " kernelpagesize_kB=") << 10;

    if (!is_own_mapping(line))
        return;
    for (const char *at = line; (at = strstr(at, " N")); at++) {
        char *end;
        const unsigned long os_node = strtoul(at + strlen(" N"), &end, 10);

        for (unsigned numa = 0; *end == '=' && numa < topology->count.numas; numa++)
            if (topology->numas[numa].os_node == os_node)
                numa_bytes[numa] += strtoull(end + 1, NULL, 10) * page_size;
    }
}

static void count_process(pid_t pid, const struct topology *topology, uint64_t *numa_bytes)
{
    char path[64];
    FILE *file = fopen(text_format(path, sizeof path, "/proc/%d/numa_maps", pid), "re");
    AUTO_FREE char *line = NULL;

    if (!file)
        return;
    for (size_t size = 0; getline(&line, &size, file) > 0;)
        count_mapping(line, topology, numa_bytes);
    fclose(file);
}

bool observe_pages(struct rank_evidence *rank, const struct pids *family,
                   const struct topology *topology, struct error *err)
{
    if (topology->count.numas < 2 || idset_count(&rank->gpus) == 0)
        return true;
    free(rank->numa_bytes);
    rank->numa_bytes = calloc(topology->count.numas, sizeof *rank->numa_bytes);
    if (!rank->numa_bytes)
        return fail_memory(err);
    for (unsigned i = 0; i < family->count; i++)
        count_process(family->items[i], topology, rank->numa_bytes);
    return true;
}

void observe_peak_memory(struct rank_evidence *rank, const struct pids *family)
{
    uint64_t sum = 0;

    for (unsigned i = 0; i < family->count; i++) {
        char status[4096];

        file_read(status, sizeof status, "/proc/%d/status", family->items[i]);
        sum += text_number_after(status, "\nVmHWM:") << 10;
    }
    rank->peak_bytes = MAX(rank->peak_bytes, sum);
}
