/* Messages on stderr. */
#include "command.h"

#include "base/kernel.h"
#include "vendor/variables.h"

#include <errno.h>
#include <signal.h>
#include <string.h>

/* A pipe keeps PIPE_BUF bytes in one piece, and the last newline needs no room of its own. A stderr
 * that nobody reads must not kill the launch, nor leave the program a signal. */
static void message_send(struct strbuf *message)
{
    sigset_t broken_pipe, before;

    message->text[message->length] = '\n';
    sigemptyset(&broken_pipe);
    sigaddset(&broken_pipe, SIGPIPE);
    sigprocmask(SIG_BLOCK, &broken_pipe, &before);
    if (write(STDERR_FILENO, message->text, message->length + 1) < 0 && errno == EPIPE)
        sigtimedwait(&broken_pipe, NULL, &(struct timespec){0});
    sigprocmask(SIG_SETMASK, &before, NULL);
}

void report(const char *format, ...)
{
    struct strbuf message = STRBUF(PIPE_BUF);
    char text[PIPE_BUF], shown[PIPE_BUF];
    va_list args;

    va_start(args, format);
    vsnprintf(text, sizeof text, format, args);
    va_end(args);
    strbuf_add(&message, "", "gpurun: %s", text_escape(shown, sizeof shown, text));
    message_send(&message);
}

const char *report_origin(const struct launch *launch, char origin[static ORIGIN_SIZE])
{
    char *host = HOST_NAME();

    if (!launch || (launch->ranks == 1 && !launch->has_other_nodes))
        return text_format(origin, ORIGIN_SIZE, "(on %s)", host);
    if (launch->job_rank == NO_JOB_RANK)
        return text_format(origin, ORIGIN_SIZE, "(local rank %u on %s)", launch->rank, host);
    return text_format(origin, ORIGIN_SIZE, "(rank %u on %s)", launch->job_rank, host);
}

static void add_nodes(struct strbuf *message, const char *label, const struct idset *nodes)
{
    const char *separator = "";

    strbuf_add(message, " ", "%s:", label);
    IDSET_FOREACH (node, nodes) {
        strbuf_add(message, separator, "%u", node);
        separator = ",";
    }
}

static void add_mask(struct strbuf *message, const struct idset *cus)
{
    bool started = false;

    strbuf_add(message, " ", "CUMASK:0x");
    for (unsigned word = MAX_CUS / IDSET_WORD_BITS; word-- > 0;)
        if (started || cus->words[word]) {
            strbuf_add(message, "", "%0*lX", started ? IDSET_WORD_BITS / 4 : 1, cus->words[word]);
            started = true;
        }
}

static void add_gpus(struct strbuf *message, const struct facts *facts,
                     const struct placement *placement)
{
    const struct gpu *first = &facts->machine->gpus[*placement->gpus.at];
    const struct vendor_variables *variables = vendors[first->vendor]->variables;
    const struct idset *mask = placement_cu_mask(placement, 0);
    char pci[PCI_TEXT_SIZE], list[64];
    struct idset nodes = {0};

    for (unsigned nth = 0; nth < placement->gpus.count; nth++) {
        const struct gpu *gpu = &facts->machine->gpus[placement->gpus.at[nth]];

        strbuf_add(message, nth ? "," : " D:", "%u", gpu->index);
        topology_add_nodes(&facts->machine->topology, gpu->near, &nodes);
    }
    if (placement->gpus.count == 1)
        strbuf_add(message, " ", "PCI:%s", pci_format(gpu_address(first), pci));
    add_nodes(message, placement->gpus.count > 1 ? "NNs" : "NN",
              idset_count(&nodes) ? &nodes : &placement->nodes);
    strbuf_add(message, mask ? " " : " GPUTYPE:", "%s", first->target);
    if (mask)
        add_mask(message, mask);
    if (placement->mps_percent)
        strbuf_add(message, " ", "MPS:%u%%", placement->mps_percent);

    text_copy(list, sizeof list, (struct text){variables->lists, strcspn(variables->lists, " ")});
    const char *value = placement_get(placement, facts->env, list);
    strbuf_add(message, env_find(facts->env, list) ? " PRESET-" : " ", "%s:%s",
               variables->label ? variables->label : list, value ? value : "");
}

void report_rank(const struct facts *facts, const struct placement *placement, char *const *argv)
{
    struct strbuf message = STRBUF(PIPE_BUF);
    char cpus[1024];

    strbuf_add(&message, "", "RANK:%u", facts->launch.rank);
    if (placement->gpus.count > 0)
        add_gpus(&message, facts, placement);
    else
        add_nodes(&message, "D:none NN", &placement->nodes);
    strbuf_add(&message, " ", "CPUS:%s", idset_format(&placement->cpus, cpus, sizeof cpus));
    for (char *const *word = argv; *word; word++)
        strbuf_add_quoted(&message, word == argv ? "\n     CMD:" : " ", *word);
    message_send(&message);
}
