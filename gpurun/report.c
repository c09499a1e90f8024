#include "report.h"

#include "base/env.h"

#include <errno.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

/* A pipe keeps PIPE_BUF bytes in one piece; what does not fit is cut off. */
struct message {
    char text[PIPE_BUF];
    size_t length;
};

__attribute__((format(printf, 2, 0))) static void message_vadd(struct message *message,
                                                               const char *format, va_list args)
{
    char *end = message->text + message->length;

    vsnprintf(end, sizeof message->text - message->length, format, args);
    text_make_printable(end);
    message->length += strlen(end);
}

PRINTF(2) static void message_add(struct message *message, const char *format, ...)
{
    va_list args;

    va_start(args, format);
    message_vadd(message, format, args);
    va_end(args);
}

static void message_end_line(struct message *message)
{
    message->length = MIN(message->length, sizeof message->text - 2);
    message->text[message->length++] = '\n';
}

/* A stderr that nobody reads must not kill the launch, nor leave the program a signal. */
static void message_send(struct message *message)
{
    sigset_t broken_pipe, before;

    message_end_line(message);
    sigemptyset(&broken_pipe);
    sigaddset(&broken_pipe, SIGPIPE);
    sigprocmask(SIG_BLOCK, &broken_pipe, &before);
    if (write(STDERR_FILENO, message->text, message->length) < 0 && errno == EPIPE)
        sigtimedwait(&broken_pipe, NULL, &(struct timespec){0});
    sigprocmask(SIG_SETMASK, &before, NULL);
}

void report(const char *format, ...)
{
    struct message message = {0};
    va_list args;

    message_add(&message, "gpurun: ");
    va_start(args, format);
    message_vadd(&message, format, args);
    va_end(args);
    message_send(&message);
}

static void add_set(struct message *message, const char *label, const struct idset *set,
                    bool spell_out)
{
    char list[1024];
    const char *separator = "";

    message_add(message, " %s:%s", label, spell_out ? "" : idset_format(set, list, sizeof list));
    IDSET_FOREACH (id, spell_out ? set : &(struct idset){0}) {
        message_add(message, "%s%u", separator, id);
        separator = ",";
    }
}

static void add_mask(struct message *message, const struct idset *cus)
{
    bool started = false;

    message_add(message, " CUMASK:0x");
    for (unsigned word = MAX_CUS / IDSET_WORD_BITS; word-- > 0;)
        if (started || cus->words[word]) {
            message_add(message, "%0*lX", started ? IDSET_WORD_BITS / 4 : 1, cus->words[word]);
            started = true;
        }
}

static void add_gpus(struct message *message, const struct placement *placement)
{
    const struct plan *plan = placement->plan;
    const struct gpu *first = plan_gpu(plan, placement->row, 0);
    bool amd = first->vendor == VENDOR_AMD;
    const char *list = amd ? "ROCR_VISIBLE_DEVICES" : "CUDA_VISIBLE_DEVICES";
    const char *value = placement_get(placement, list);
    struct idset nodes = {0}, cus;
    char pci[PCI_TEXT_SIZE];

    for (unsigned nth = 0; nth < plan->gpus_per_row; nth++) {
        const struct gpu *gpu = plan_gpu(plan, placement->row, nth);

        message_add(message, "%s%u", nth ? "," : " D:", gpu->index);
        topology_add_nodes(&plan->facts.machine->topology, gpu->near, &nodes);
    }
    if (plan->gpus_per_row == 1)
        message_add(message, " PCI:%s", pci_format(gpu_address(first), pci));
    add_set(message, plan->gpus_per_row > 1 ? "NNs" : "NN",
            idset_count(&nodes) ? &nodes : &placement->nodes, true);
    if (placement_cu_mask(placement, 0, &cus)) {
        message_add(message, " %s", first->target);
        add_mask(message, &cus);
    } else {
        message_add(message, " GPUTYPE:%s", first->target);
    }
    if (placement->mps_percent)
        message_add(message, " MPS:%u%%", placement->mps_percent);
    message_add(message, " %s%s:%s", env_find(plan->facts.job->env, list) ? "PRESET-" : "",
                amd ? "RVD" : "CVD", value ? value : "");
}

/* Quoted so that a shell would read the line back as the same words. */
static void add_word(struct message *message, const char *word)
{
    static const char plain[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789%+,-./:=@_";

    if (*word && word[strspn(word, plain)] == '\0') {
        message_add(message, "%s", word);
        return;
    }
    message_add(message, "'");
    for (const char *quote; (quote = strchr(word, '\'')); word = quote + 1)
        message_add(message, "%.*s'\\''", (int)(quote - word), word);
    message_add(message, "%s'", word);
}

void report_rank(const struct placement *placement, char *const *argv)
{
    struct message message = {0};

    message_add(&message, "RANK:%u", placement->plan->facts.job->rank);
    if (placement->plan->gpus_per_row > 0) {
        add_gpus(&message, placement);
    } else {
        message_add(&message, " D:none");
        add_set(&message, "NN", &placement->nodes, true);
    }
    add_set(&message, "CPUS", &placement->cpus, false);
    if (*argv)
        message_end_line(&message);
    for (char *const *word = argv; *word; word++) {
        message_add(&message, word == argv ? "     CMD:" : " ");
        add_word(&message, *word);
    }
    message_send(&message);
}
