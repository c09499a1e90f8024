#include "job/ancestry.h"

#include "base/file.h"

#include <string.h>

enum { MAX_GENERATIONS = 64, MAX_WORDS_SIZE = 1 << 20 };

struct process {
    char stat[128];
    struct text name;
    pid_t parent;
};

/* The file starts with "pid (name) state parent", and the name may hold anything. */
static bool process_read(struct process *process, pid_t pid)
{
    if (pid <= 0 || file_read(process->stat, sizeof process->stat, "/proc/%d/stat", pid) < 0)
        return false;
    const char *open = strchr(process->stat, '('), *close = strrchr(process->stat, ')');
    if (!open || !close || strlen(close) < sizeof ") S ")
        return false;
    process->name = (struct text){open + 1, (size_t)(close - open - 1)};
    process->parent = (pid_t)strtol(close + strlen(") S "), NULL, 10);
    return true;
}

struct ancestry ancestry_find(const struct launcher *const *candidates, size_t count,
                              pid_t slurm_task)
{
    pid_t task = getpid(), pid = getppid();
    struct process process, above;

    for (unsigned up = 0; up < MAX_GENERATIONS; up++) {
        if (task == slurm_task)
            return (struct ancestry){.launcher = launcher_slurm, .pid = pid, .task = task};
        if (!process_read(&process, pid))
            break;
        for (size_t i = 0; i < count; i++)
            if (text_matches(process.name, candidates[i]->processes)) {
                bool has_front = process_read(&above, process.parent) &&
                                 text_matches(above.name, candidates[i]->processes);

                return (struct ancestry){candidates[i], pid, task, process.parent, has_front};
            }
        task = pid;
        pid = process.parent;
    }
    return (struct ancestry){.task = task};
}

static void words_add(struct words *words, const struct ancestry *ancestry, const char *file)
{
    const pid_t pids[] = {ancestry->pid, ancestry->has_front ? ancestry->parent : 0};

    for (size_t i = 0; i < LENGTH(pids) && pids[i]; i++) {
        char *text = realloc(words->text, words->size + MAX_WORDS_SIZE);

        if (!text)
            return;
        ssize_t size = file_read(text + words->size, MAX_WORDS_SIZE, "/proc/%d/%s", pids[i], file);
        words->text = text;
        words->size += (size_t)(size + 1);
    }
}

void words_add_commands(struct words *words, const struct ancestry *ancestry)
{
    words_add(words, ancestry, "cmdline");
}

void words_add_environments(struct words *words, const struct ancestry *ancestry)
{
    words_add(words, ancestry, "environ");
}

void words_free(struct words *words)
{
    free(words->text);
}

const char *words_next(const struct words *words, const char *word)
{
    size_t at = word ? (size_t)(word - words->text) + strlen(word) + 1 : 0;

    return at < words->size ? words->text + at : NULL;
}
