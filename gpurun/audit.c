/* --audit: the ranks that are running on this node, judged from outside. */
#include "command.h"

#include "view/findings.h"
#include "view/view.h"

static bool read_pids(char *const *words, struct pids *pids, struct error *err)
{
    for (; *words; words++)
        for (struct text rest = text_of(*words), line, item; text_split(&rest, '\n', &line);)
            while (text_split(&line, ',', &item))
                for (struct text word; text_split(&item, ' ', &word);) {
                    unsigned pid;

                    if (word.length == 0)
                        continue;
                    if (!text_to_unsigned(word, &pid) || pid == 0 || pid > INT_MAX)
                        return fail(err,
                                    "--audit takes the PIDs of running processes, not '%.*s'; "
                                    "%s",
                                    TEXT_QUOTE(word),
                                    *word.start == '-'
                                        ? "options go before them"
                                        : "to judge a program as it runs: gpurun --watch PROGRAM");
                    if (!pids_add(pids, (pid_t)pid, err))
                        return false;
                }
    return true;
}

static bool show(const struct settings *settings, struct judgement judgement, struct error *err)
{
    if (settings->verbosity == VERBOSITY_QUIET && judgement.findings->count == 0)
        return true;
    if (settings->format == FORMAT_JSON)
        return judgement_send(STDOUT_FILENO, judgement_write_json, judgement, err);
    if (settings->verbosity > VERBOSITY_QUIET &&
        !view_audit(stdout, judgement, view_wants_colour(environ), err))
        return false;
    judgement_write_text(stdout, judgement, "");
    return true;
}

/* A launcher starts as many audits as the job has ranks, and each would see the whole node. */
static bool is_left_to_first_rank(const struct settings *settings)
{
    AUTO(launch) launch = {0};
    struct error ignored;

    return !*settings->argv &&
           launch_read(&launch, environ, settings, (struct launch_override){0}, &ignored) &&
           launch.rank > 0 && launch.outer.launcher_pid == getppid();
}

int command_audit(struct settings *settings, struct error *err)
{
    AUTO(machine) machine = {0};
    AUTO(observation) observation = {.evidence.machine = &machine};
    AUTO(findings) findings = {0};
    AUTO(pids) pids = {0};

    if (is_left_to_first_rank(settings))
        return EXIT_SUCCESS;
    if (!read_pids(settings->argv, &pids, err) || !machine_read(&machine, environ, err) ||
        !machine_read_details(&machine, "", err) || !settings_match_gpus(settings, &machine, err))
        return EXIT_GPURUN;
    observation.evidence.expected_gpus = settings->expected_gpus;
    if (!observe_node(&observation, &pids, environ, err) ||
        !judge(&observation.evidence, &findings, err) ||
        !show(settings, (struct judgement){&observation, &findings, "audit", NULL}, err))
        return EXIT_GPURUN;
    return findings.count > 0 ? EXIT_MISMATCH : EXIT_SUCCESS;
}
