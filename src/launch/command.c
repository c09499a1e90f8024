/* What a command line really runs, behind commands such as env, nice and profilers. */
#include "launch/launcher.h"

#include "program/program.h"

#include <string.h>

/* Each runs a command that follows its own options. Those of the second list first take one word,
 * which may well be the name of a program, as in `perf stat`. */
static const char WRAPPERS[] =
    "env nice ionice chrt nohup setsid stdbuf time timeout taskset numactl hwloc-bind setarch "
    "prlimit strace ltrace valgrind gdb rocgdb cuda-gdb compute-sanitizer ncu rocprof rocprofv2 "
    "rocprofv3 hpcrun likwid-pin";
static const char WRAPPERS_WITH_VERB[] = "perf nsys";

/* Those see other files than gpurun does, so only a launcher counts behind them. */
static const char CONTAINERS[] = "apptainer singularity shifter";

/* Unlike text, a file's name has its case. */
static bool is_named(const char *path, const char *patterns)
{
    const char *name = basename(path);

    return !strpbrk(name, "ABCDEFGHIJKLMNOPQRSTUVWXYZ") && text_matches(text_of(name), patterns);
}

static bool starts_ranks(char *const *words)
{
    for (size_t i = 0; launchers[i]; i++) {
        const struct launcher *launcher = launchers[i];
        char *const *verb = words + 1;

        while (*verb && **verb == '-')
            verb++;
        if (is_named(*words, launcher->commands) &&
            (!launcher->verbs || text_matches(text_of(*verb), launcher->verbs)))
            return true;
    }
    return false;
}

/* `python -m torch.distributed.run`, and `python .../torchrun`. */
static char *const *find_python_launcher(char *const *words)
{
    while (*++words && **words == '-')
        continue;
    return *words && starts_ranks(words) ? words : NULL;
}

/* Only the line's first command counts. */
static bool shell_line_starts_ranks(const char *line)
{
    char text[512], *words[16] = {0}, *state;
    size_t count = 0;

    text_copy(text, sizeof text, text_of(line));
    for (char *word = strtok_r(text, " \t\n", &state); word && count + 1 < LENGTH(words);
         word = strtok_r(NULL, " \t\n", &state))
        if (count > 0 || (!strchr(word, '=') && strcmp(word, "exec") != 0))
            words[count++] = word;
    return count > 0 && command_find(words, NULL).is_launcher;
}

/* A wrapper's options and their values name no program, so the first word that does is taken. */
static char *const *find_wrapped(char *const *words, const char **path)
{
    char *const *first = words + 1 + (words[1] && is_named(*words, WRAPPERS_WITH_VERB));

    for (char *const *word = first; *word; word++) {
        if (strncmp(*word, "PATH=", strlen("PATH=")) == 0)
            *path = *word + strlen("PATH=");
        else if (**word != '-' && !strchr(*word, '=') &&
                 (starts_ranks(word) || program_exists(*word, *path)))
            return word;
    }
    return NULL;
}

struct command command_find(char *const *argv, const char *path)
{
    struct command command = {argv, path, false};

    for (char *const *inner = argv; inner && *inner;) {
        char *const *words = command.argv = inner;

        inner = NULL;
        command.is_launcher = starts_ranks(words);
        if (is_named(*words, WRAPPERS) || is_named(*words, WRAPPERS_WITH_VERB))
            inner = find_wrapped(words, &command.path);
        else if (is_named(*words, "python python2* python3*"))
            inner = find_python_launcher(words);
        else if (is_named(*words, "sh bash dash zsh ksh") &&
                 text_matches(text_of(words[1]), "-c -lc -ec"))
            command.is_launcher = shell_line_starts_ranks(words[2]);
        else if (is_named(*words, CONTAINERS))
            for (char *const *word = words + 1; *word && !inner; word++)
                inner = starts_ranks(word) ? word : NULL;
    }
    return command;
}
