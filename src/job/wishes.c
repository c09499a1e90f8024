#include "job/wishes.h"

#include <string.h>

/* A setting has one name as an option, one as an MCA parameter and others as variables. */
static const char CPU_SETS[] = "cpu-set cpu-list hwloc_base_cpu_set hwloc_base_cpu_list "
                               "hwloc_default_cpu_list";
static const char CPU_LISTS[] = "rf rankfile orte_rankfile rmaps_rank_file_path processor_list "
                                "processor_exclude_list physcpubind cpunodebind";
static const char BINDINGS[] = "bind-to binding domain hwloc_base_binding_policy "
                               "hwloc_default_binding_policy";
static const char MAPPINGS[] = "map-by rmaps_base_mapping_policy rmaps_default_mapping_policy";
static const char CORE_COUNTS[] = "cpus-per-proc cpus-per-rank rmaps_base_cpus_per_*";

static void read_set(struct wishes *wishes, struct text list)
{
    struct idset set;

    wishes->names_cpus = true;
    wishes->set_size = idset_parse_list(list, &set) ? idset_count(&set) : 0;
}

/* As in "ppr:2:numa:PE=4" and "pe-list=8,9:ordered". */
static void read_mapping(struct wishes *wishes, struct text mapping)
{
    for (struct text part; text_split(&mapping, ':', &part);) {
        if (text_skip(&part, "pe-list=")) {
            read_set(wishes, part);
            continue;
        }
        wishes->divides = true;
        wishes->names_cpus |= text_is(part, "rankfile");
        if (text_skip(&part, "pe="))
            text_to_unsigned(part, &wishes->cores_per_rank);
    }
}

static void read_setting(struct wishes *wishes, struct text name, struct text value)
{
    if (value.length == 0)
        return;
    if (text_matches(name, CPU_SETS)) {
        read_set(wishes, value);
    } else if (text_matches(name, MAPPINGS)) {
        read_mapping(wishes, value);
    } else if (text_matches(name, CPU_LISTS)) {
        wishes->names_cpus = wishes->divides = true;
    } else if (text_matches(name, BINDINGS)) {
        wishes->names_cpus |= text_matches(value, "user:* [*");
        wishes->divides = true;
    } else if (text_matches(name, CORE_COUNTS)) {
        wishes->divides |= text_to_unsigned(value, &wishes->cores_per_rank);
    }
}

static void read_variable(struct wishes *wishes, const char *entry)
{
    static const char *const prefixes[] = {"OMPI_MCA_", "PRTE_MCA_", "HYDRA_", "I_MPI_PIN_"};

    for (size_t i = 0; i < LENGTH(prefixes); i++)
        if (*entry == *prefixes[i] && strncmp(entry, prefixes[i], strlen(prefixes[i])) == 0) {
            struct text value = text_of(entry + strlen(prefixes[i])), name;

            text_split(&value, '=', &name);
            read_setting(wishes, name, value);
        }
}

/* `taskset -c LIST` gives all ranks one set. Of other binders only the fact is known. */
static void read_binder(struct wishes *wishes, const char *word, const struct words *command)
{
    struct text program = text_of(basename(word));
    const char *option = words_next(command, word);

    if (text_is(program, "taskset") && text_matches(text_of(option), "-c --cpu-list")) {
        read_set(wishes, text_of(words_next(command, option)));
        wishes->divides = false;
    } else if (text_matches(program, "taskset hwloc-bind") || strstr(word, "taskset ")) {
        wishes->names_cpus = wishes->divides = true;
    } else if (text_is(program, "numactl")) {
        for (; option && !text_is(text_of(basename(option)), "gpurun");
             option = words_next(command, option))
            if (option[0] == '-' && (option[1] == 'C' || option[1] == 'N'))
                wishes->names_cpus = wishes->divides = true;
    }
}

static void read_command(struct wishes *wishes, const struct words *command)
{
    bool is_programs = false, has_parts = false;

    for (const char *word = NULL; (word = words_next(command, word));) {
        struct text value = text_of(word + strspn(word, "-")), name;

        if (strcmp(word, ":") == 0) {
            has_parts = true;
            is_programs = false;
        }
        is_programs |= strcmp(basename(word), "gpurun") == 0;
        if (is_programs)
            continue;
        text_split(&value, '=', &name);
        read_setting(wishes, name, value.start ? value : text_of(words_next(command, word)));
        read_binder(wishes, word, command);
    }
    wishes->divides |= has_parts;
}

struct wishes wishes_read(char *const *env, const struct words *launcher_env,
                          const struct words *command)
{
    struct wishes wishes = {0};

    for (; *env; env++)
        read_variable(&wishes, *env);
    for (const char *entry = NULL; (entry = words_next(launcher_env, entry));)
        read_variable(&wishes, entry);
    read_command(&wishes, command);
    return wishes;
}
