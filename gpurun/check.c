/* --check: what the runtime and the kernel really give this rank. */
#include "command.h"

#include "base/kernel.h"
#include "check.h"
#include "view/findings.h"

#include <errno.h>
#include <linux/mempolicy.h>
#include <string.h>

enum { LIST_SIZE = 256 };

static struct idset check_cpus(struct check *check)
{
    char found[LIST_SIZE], planned[LIST_SIZE];
    struct idset cpus = {0};

    if (!kernel_get_cpus(0, &cpus)) {
        check_fault(check, "the kernel does not tell the CPUs: %s", strerror(errno));
        return cpus;
    }
    check_fact(check, "CPUs %s", idset_format(&cpus, found, sizeof found));
    if (!idset_equal(&cpus, &check->placement->cpus))
        check_fault(check, "the CPUs are %s, not %s%s", found,
                    idset_format(&check->placement->cpus, planned, sizeof planned),
                    idset_includes(&check->placement->cpus, &cpus)
                        ? " (a cpuset may deny the others)"
                        : "");
    return cpus;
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

/* Returns the nodes that the policy names. */
static struct idset check_memory(struct check *check)
{
    enum memory asked = check->job->facts->settings->memory;
    struct idset nodes = {0}, planned_nodes = {0};
    char found[LIST_SIZE], planned[LIST_SIZE];
    int mode, planned_mode = MPOL_LOCAL;

    if (asked == MEMORY_BIND) {
        planned_mode = MPOL_BIND;
        planned_nodes = check->placement->nodes;
    }
    if (!kernel_get_memory_policy(&mode, &nodes)) {
        if (asked != MEMORY_KEEP)
            check_fault(check, "the kernel does not tell the memory policy: %s",
                        errno == ELIBACC ? "install libnuma" : strerror(errno));
        check_fact(check, "memory policy unknown");
        return (struct idset){0};
    }
    mode &= ~MPOL_MODE_FLAGS;
    if (mode == MPOL_PREFERRED && idset_count(&nodes) == 0)
        mode = MPOL_LOCAL; /* as Linux spelt it before 5.14 */
    check_fact(check, "memory %s", policy_format(mode, &nodes, found));
    if (asked != MEMORY_KEEP && (mode != planned_mode || !idset_equal(&nodes, &planned_nodes)))
        check_fault(check, "memory is %s, not %s", found,
                    policy_format(planned_mode, &planned_nodes, planned));
    return nodes;
}

/* The line fits one write to a pipe; what is wrong comes first. */
static bool write_line(const struct check *check, struct judgement judgement, struct error *err)
{
    const struct findings *findings = judgement.findings;
    struct strbuf line = STRBUF(PIPE_BUF);

    judgement_name_ranks(&line, &judgement.observation->evidence, IDSET_OF(0));
    strbuf_add(&line, ": ", "%s: ",
               check->faults.length ? "MISMATCH"
               : findings->count    ? "POOR"
                                    : "ok");
    if (check->faults.length > 0)
        strbuf_add(&line, "", "%s. ", check->faults.text);
    for (const struct finding *one = findings->items; one < findings->items + findings->count;
         one++)
        if (one->kind != FINDING_MISMATCH)
            strbuf_add(&line, "", "%s: %s (cure: %s). ", finding_kind_name(one->kind), one->text,
                       one->cure);
    strbuf_add(&line, "", "%s%s", findings->count > 0 ? "Found: " : "", check->facts.text);
    if (check->notes.length > 0)
        strbuf_add(&line, ". ", "Note: %s", check->notes.text);
    line.text[line.length++] = '\n';
    return write(STDOUT_FILENO, line.text, line.length) == (ssize_t)line.length ||
           fail(err, "cannot write the output: %s", strerror(errno));
}

/* Those that are not on stderr, or that a summary of the JSON lines would not see there. */
static void note_warnings(struct check *check)
{
    const struct settings *settings = check->job->facts->settings;
    const struct notes *notes = &check->job->notes;

    for (unsigned i = 0; i < notes->count && (settings->as_is || settings->format == FORMAT_JSON);
         i++)
        if (notes->items[i].kind == NOTE_WARNING &&
            (notes->items[i].speaker == SPEAKER_NODE || notes->items[i].speaker == SPEAKER_SELF ||
             notes->items[i].speaker == check->job->problem.own_need))
            check_note(check, "%s", notes->items[i].text);
}

static bool examine(struct check *check, struct evidence *evidence, struct findings *findings,
                    struct error *err)
{
    const struct placement *placement = check->placement;
    const unsigned job_rank = check->job->facts->launch.job_rank;
    /* The CPUs come first because the GPUs of one rank can fill the line. */
    const struct thread_evidence threads = {check_cpus(check), 1, NO_CPU, UNMEASURED};
    struct rank_evidence *rank = evidence_add_rank(evidence, err);

    if (!rank || !evidence_add_threads(rank, &threads, err))
        return false;
    rank->pid = getpid();
    rank->rank = (int)(job_rank <= INT_MAX ? job_rank : placement->rank);
    rank->policy_nodes = check_memory(check);
    rank->gpus = gpu_list_members(&placement->gpus);
    const bool has_daemon = check_gpus(check);

    note_warnings(check);
    if (check->faults.length > 0)
        findings_add(findings, FINDING_MISMATCH, IDSET_OF(0),
                     "see what was planned, and why: gpurun -vv --check", "%s", check->faults.text);
    return check_judge(check->job, rank, has_daemon, findings, err);
}

int check_placement(const struct job *job, const struct placement *placement, struct error *err)
{
    const struct settings *settings = job->facts->settings;
    struct placement expected = *placement;

    /* The list that an outer gpurun wrote counts the GPUs of the daemon that it joined. */
    if (job->facts->launch.outer.placed && job->facts->machine->mps)
        expected.runtime_gpus = check_runtime_list(job, &placement->runtime_gpus);
    struct check check = {job, &expected, STRBUF(1600), STRBUF(1600), STRBUF(500)};
    AUTO(observation) observation = {.evidence.machine = job->facts->machine};
    AUTO(findings) findings = {0};
    const struct judgement judgement = {&observation, &findings, "check", check.notes.text};
    const char *warning = notes_warning(&job->notes, 0);

    if (!examine(&check, &observation.evidence, &findings, err))
        return EXIT_GPURUN;
    if ((findings.count > 0 || settings->verbosity > VERBOSITY_QUIET) &&
        !(settings->format == FORMAT_JSON
              ? judgement_send(STDOUT_FILENO, judgement_write_json, judgement, err)
              : write_line(&check, judgement, err)))
        return EXIT_GPURUN;
    if (check.faults.length > 0 || (findings.count > 0 && settings->strict))
        return EXIT_MISMATCH;
    return warning && settings->strict && !fail(err, "%s (--strict)", warning) ? EXIT_GPURUN
                                                                               : EXIT_SUCCESS;
}

/* This is the plan of a launch without gpurun: each rank keeps its CPUs and its list, and takes GPU
 * rank mod count. */
int check_as_is(struct facts *facts, struct error *err)
{
    const struct settings *asked = facts->settings;
    const struct settings settings = {
        .action = ACTION_CHECK,
        .format = asked->format,
        .verbosity = asked->verbosity,
        .strict = asked->strict,
        .as_is = true,
        .expected_gpus = asked->expected_gpus,
        .argv = asked->argv,
        .bind = BIND_KEEP,
        .visible = VISIBLE_ALL,
        .overlap = OVERLAP_ALL,
    };
    AUTO(job) job = {0};
    AUTO(placement) planned = {0};

    facts->settings = &settings;
    facts->lease_slots = 0;
    if (!job_plan(&job, facts, err))
        return EXIT_GPURUN;
    check_follow_runtime(&job);
    if (!placement_make(&planned, &job, job.problem.own_need, err))
        return EXIT_GPURUN;
    struct placement placement = planned;

    placement.runtime_gpus = job.pool.runtime_gpus;
    placement.variable_count = 0;
    return check_placement(&job, &placement, err);
}
