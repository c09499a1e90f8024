/* What a command line really runs, behind commands such as env, nice and profilers. */
#include "launch/launcher.h"

#include "program/program.h"

#include <ctype.h>
#include <string.h>

/* It runs a command that follows its own words. */
struct wrapper {
    const char *names;
    /* The options whose value, in the next word, could pass for a program's name; NULL for all. */
    const char *valued;
    unsigned operands; /* words of its own that follow no option, such as `stat` after perf */
    bool hides_files;  /* gpurun cannot find what it runs, so only a launcher counts behind it */
};

static const struct wrapper wrappers[] = {
    {"nice chrt nohup setsid stdbuf taskset numactl hwloc-bind likwid-pin prlimit valgrind "
     "setarch x86_64 aarch64 linux64",
     .valued = ""},
    {"env", .valued = "-u --unset -C --chdir -a --argv0"},
    {"time", .valued = "-o --output -f --format"},
    {"timeout", .valued = "-s --signal"},
    {"ionice", .valued = "-c --class"},
    {"strace ltrace", .valued = "-o --output -e -E -P -u -l"},
    {"gdb rocgdb cuda-gdb", .valued = "-ex -iex -x -d -cd --ex --eval-command --command"},
    {"ncu nvprof compute-sanitizer",
     .valued = "-o --export -k --kernel-name --log-file --set --nvtx-include --nvtx-exclude"},
    {"rocprof rocprofv2 rocprofv3 rocprof-sys-run rocprof-sys-sample",
     .valued = "-o -d -i --output-file --output-directory --input --kernel-include-regex"},
    {"hpcrun unitrace", .valued = "-o --output -e --event"},
    {"perf", .valued = "-o --output -e --event -G -u", .operands = 1},
    {"nsys", .valued = NULL, .operands = 1},
    {"python python2* python3*", .valued = "-W -X -c", .hides_files = true},
    {"uv poetry pixi conda mamba micromamba",
     .valued = "-n --name -p --prefix --python -e --environment --with --extra --group --project "
               "--directory --cwd",
     .operands = 1, .hides_files = true},
    {"apptainer singularity",
     .valued = "-B --bind --mount -H --home -o --overlay -S --scratch -W --workdir --cwd --pwd "
               "--app --env --env-file --no-env --no-mount --hostname --network --network-args "
               "--dns --security --fusemount --add-caps --drop-caps --apply-cgroups --device "
               "--cpus --cpuset-cpus --cpuset-mems --memory",
     .operands = 2, .hides_files = true},
    {"shifter", .valued = "-i --image -V --volume -m --module -e --env -w --workdir",
     .hides_files = true},
};

static const char SHELLS[] = "sh bash dash zsh ksh";

/* In a shell's line these only prepare for the command that matters. */
static const char PREPARATIONS[] = "cd . source export unset set ulimit umask module ml mkdir echo";

/* Unlike text, a file's name has its case. */
static bool is_named(const char *path, const char *patterns)
{
    const char *name = basename(path);

    return !strpbrk(name, "ABCDEFGHIJKLMNOPQRSTUVWXYZ") && text_matches(text_of(name), patterns);
}

bool command_is_gpurun(const char *path)
{
    return is_named(path, "gpurun gpurun-static");
}

static bool starts_ranks(char *const *words)
{
    const char *name = *words + (strncmp(*words, "-m", 2) == 0 ? 2 : 0); /* python -mNAME */
    char *const *verb = words + 1;

    while (*verb && **verb == '-')
        verb++;
    for (size_t i = 0; launchers[i]; i++)
        if (is_named(name, launchers[i]->commands) &&
            (!launchers[i]->verbs || text_matches(text_of(*verb), launchers[i]->verbs)))
            return true;
    return false;
}

static bool takes_value(const struct wrapper *wrapper, const char *option, const char *next)
{
    if (!next || *next == '-' || strcmp(option, "--") == 0 || strchr(option, '='))
        return false;
    return text_is_listed(text_of(next), "true false yes") ||
           (wrapper->valued ? text_is_listed(text_of(option), wrapper->valued)
                            : option[1] == '-' || strlen(option) == 2);
}

/* Such as a priority, "10m", "0xff" or "0-3,8". */
static bool is_number(const char *word)
{
    return isdigit((unsigned char)*word) && !word[strspn(word, "0123456789abcdefxhms.,-")];
}

static bool is_assignment(const char *word)
{
    return word[strcspn(word, "=/")] == '=';
}

/* Where files can be seen, a word that names no program is the value of some other option. */
static char *const *find_wrapped(const struct wrapper *wrapper, char *const *word,
                                 const char **path, bool sees_files)
{
    for (unsigned operands = wrapper->operands; *++word;) {
        if (**word == '-' && !(strncmp(*word, "-m", 2) == 0 && starts_ranks(word)))
            word += takes_value(wrapper, *word, word[1]);
        else if (operands > 0)
            operands--;
        else if (strncmp(*word, "PATH=", strlen("PATH=")) == 0)
            *path = *word + strlen("PATH=");
        else if (!is_assignment(*word) && !is_number(*word) &&
                 (!sees_files || starts_ranks(word) || program_exists(*word, *path)))
            return word;
    }
    return NULL;
}

char *const *shell_skip_options(char *const *word, bool *has_line)
{
    *has_line = false;
    while (*++word && (**word == '-' || **word == '+')) {
        const bool is_short = **word == '+' || (*word)[1] != '-';

        *has_line |= is_short && strchr(*word, 'c');
        word += word[1] && (is_short ? strpbrk(*word, "oO") != NULL
                                     : text_is_listed(text_of(*word), "--rcfile --init-file"));
    }
    return word;
}

static struct command find_command(char *const *argv, const char *path, bool sees_files);

/* Only the first command that does some work counts. */
static bool shell_starts_ranks(char *const *argv)
{
    bool has_line;
    const char *line = *shell_skip_options(argv, &has_line);
    struct error unclosed;

    for (size_t length; has_line && line && *(line += strspn(line, ";&|() \t\n")); line += length) {
        length = strcspn(line, ";&|()\n");
        AUTO_FREE char **words = words_split((struct text){line, length}, false, &unclosed);

        /* The separator was inside quotes, so no later one can be trusted. */
        if (!words) {
            words = words_split((struct text){line, strcspn(line, "'\"")}, false, &unclosed);
            length = strlen(line);
        }
        char **word = words;

        while (word && *word && (is_assignment(*word) || strcmp(*word, "exec") == 0))
            word++;
        if (word && *word && !text_is_listed(text_of(*word), PREPARATIONS) &&
            !text_is(text_of(word[1]), "activate"))
            return find_command(word, NULL, false).is_launcher;
    }
    return false;
}

static const struct wrapper *find_wrapper(const char *name)
{
    for (size_t i = 0; i < LENGTH(wrappers); i++)
        if (is_named(name, wrappers[i].names))
            return &wrappers[i];
    return NULL;
}

static struct command find_command(char *const *argv, const char *path, bool sees_files)
{
    struct command command = {argv, path, false};

    for (char *const *words = argv; words && *words;) {
        const struct wrapper *wrapper = find_wrapper(*words);

        command.is_launcher =
            starts_ranks(words) || (is_named(*words, SHELLS) && shell_starts_ranks(words));
        if (sees_files || command.is_launcher)
            command = (struct command){words, path, command.is_launcher};
        sees_files &= wrapper && !wrapper->hides_files;
        words = wrapper ? find_wrapped(wrapper, words, &path, sees_files) : NULL;
    }
    return command;
}

struct command command_find(char *const *argv, const char *path)
{
    return find_command(argv, path, true);
}
