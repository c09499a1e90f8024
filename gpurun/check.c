/* --check: what the runtime and the kernel really give this rank. */
#include "command.h"

#include "base/kernel.h"
#include "vendor/runtime.h"

#include <errno.h>
#include <linux/mempolicy.h>
#include <string.h>

enum { LIST_SIZE = 256 };

static void check_cpus(struct check *check)
{
    char found[LIST_SIZE], planned[LIST_SIZE];
    struct idset cpus = {0};

    if (!kernel_get_cpus(0, &cpus)) {
        check_fault(check, "the kernel does not tell the CPUs: %s", strerror(errno));
        return;
    }
    check_fact(check, "CPUs %s", idset_format(&cpus, found, sizeof found));
    if (!idset_equal(&cpus, &check->placement->cpus))
        check_fault(check, "the CPUs are %s, not %s%s", found,
                    idset_format(&check->placement->cpus, planned, sizeof planned),
                    idset_includes(&check->placement->cpus, &cpus)
                        ? " (a cpuset may deny the others)"
                        : "");
}

static const char *policy_format(int mode, const struct idset *nodes, char text[static LIST_SIZE])
{
    static const char *const names[] = {"default",        "preferring", "bound to",
                                        "interleaved on", "local",      "preferring"};
    char list[LIST_SIZE / 2];

    idset_format(nodes, list, sizeof list);
    snprintf(text, LIST_SIZE, "%s%s%s", (size_t)mode < LENGTH(names) ? names[mode] : "set on",
             list[0] ? " NUMA " : "", list);
    return text;
}

static void check_memory(struct check *check)
{
    enum memory wish = check->job->facts->settings->memory;
    struct idset nodes = {0}, planned_nodes = {0};
    char found[LIST_SIZE], planned[LIST_SIZE];
    int mode, planned_mode = MPOL_LOCAL;

    if (wish == MEMORY_BIND) {
        planned_mode = MPOL_BIND;
        planned_nodes = check->placement->nodes;
    }
    if (!kernel_get_memory_policy(&mode, &nodes)) {
        if (wish != MEMORY_KEEP)
            check_fault(check, "the kernel does not tell the memory policy: %s",
                        errno == ELIBACC ? "install libnuma" : strerror(errno));
        check_fact(check, "memory policy unknown");
        return;
    }
    mode &= ~MPOL_MODE_FLAGS;
    if (mode == MPOL_PREFERRED && idset_count(&nodes) == 0)
        mode = MPOL_LOCAL; /* as Linux spelt it before 5.14 */
    check_fact(check, "memory %s", policy_format(mode, &nodes, found));
    if (wish != MEMORY_KEEP && (mode != planned_mode || !idset_equal(&nodes, &planned_nodes)))
        check_fault(check, "memory is %s, not %s", found,
                    policy_format(planned_mode, &planned_nodes, planned));
}

bool check_placement(const struct job *job, const struct placement *placement)
{
    /* Together they fit one write to a pipe. */
    struct check check = {job, placement, STRBUF(1600), STRBUF(1600), STRBUF(500)};
    struct strbuf line = STRBUF(PIPE_BUF);
    char host[HOST_NAME_MAX + 1] = "";

    /* The CPUs come first because the GPUs of one rank can fill the line. */
    check_cpus(&check);
    check_memory(&check);
    check_gpus(&check);
    gethostname(host, sizeof host - 1);
    strbuf_add(&line, "", "rank %u on %s: ", placement->rank, host);
    if (check.faults.length > 0)
        strbuf_add(&line, "", "MISMATCH: %s. Found: %s", check.faults.text, check.facts.text);
    else
        strbuf_add(&line, "", "ok: %s", check.facts.text);
    if (check.notes.length > 0)
        strbuf_add(&line, ". ", "Note: %s", check.notes.text);
    line.text[line.length++] = '\n';
    return write(STDOUT_FILENO, line.text, line.length) == (ssize_t)line.length &&
           check.faults.length == 0;
}
