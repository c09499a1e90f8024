/* Open MPI and Hydra. Open MPI 5 and Hydra pass on nothing of what the user told them about CPUs,
 * so that is read from their command lines and environments too. */
#include "launch/launcher.h"

#include <ctype.h>
#include <string.h>

enum { MAX_PARTS = 256 };

struct binding {
    bool names_cpus;   /* by number, for the job or for each rank */
    unsigned set_size; /* if that is one set for the job, how many cores or CPUs it lists */
    bool divides;      /* the launcher was asked to bind each rank to a part */
    unsigned cores_per_rank, cpus_per_rank;

    bool has_parts_file;
    unsigned part_count;
    struct part parts[MAX_PARTS + 1]; /* the last stands for any more */
    bool runs_other;                  /* a part starts with another program than gpurun */
    bool sets_cores; /* a part may have something that keeps it from dividing cores as others do */
};

/* A setting has one name as an option, one as an MCA parameter and others as variables. */
static const char CPU_SETS[] = "cpu-set cpu-list hwloc_base_cpu_set hwloc_base_cpu_list "
                               "hwloc_base_slot_list hwloc_default_cpu_list";
static const char CPU_LISTS[] = "rf rankfile orte_rankfile rmaps_rank_file_path processor_list "
                                "processor_exclude_list";
static const char BINDINGS[] = "bind-to bind_to bindto binding domain hwloc_base_binding_policy "
                               "hwloc_default_binding_policy";
static const char MAPPINGS[] = "map-by map_by mapby rmaps_base_mapping_policy "
                               "rmaps_base_schedule_policy rmaps_default_mapping_policy";
static const char CORE_COUNTS[] = "cpus-per-proc cpus-per-rank rmaps_base_cpus_per_*";

/* Every other option takes one value, unless another option follows. */
static const char OPTIONS_WITH_SETTING[] = "mca gmca omca gomca prtemca pmixmca gpmixmca";
static const char OPTIONS_WITH_VARIABLE[] = "env genv prepend-env append-env";
static const char SWITCHES[] =
    "d l p q v quiet verbose debug debug-* allow-run-as-root oversubscribe nooversubscribe "
    "nolocal pernode bycore byslot bynode bind-to-* use-hwthread-cpus hetero-nodes uniform-nodes "
    "report-bindings report-state-on-timeout report-child-jobs-separately get-stack-traces "
    "display-* show-progress output-proctable parseable parsable xml tag-output timestamp-output "
    "merge-stderr-to-stdout no-aggregate-help leave-session-attached stop-* enable-* disable-* "
    "continuous noprefix no-app-prefix preload-binary set-cwd-to-session-dir index-argv-by-rank "
    "do-not-resolve novm fwd-mpirun-port fwd-environment genvall genvnone envall envnone "
    "prepend-rank print-* ordered-output pmi-port hybrid-hosts skip-launch-node";
static const char RANK_COUNTS[] = "n np c";
static const char OPTIONS_WITH_PARTS[] = "app configfile";

static const char CORE_SETTINGS[] =
    "--cpus* --reserve-cores* --gpus-per-rank* -md -nobind keep --bind=keep GPURUN_* OMP_PLACES* "
    "GOMP_CPU_AFFINITY* KMP_AFFINITY* MPIBIND_* taskset numactl hwloc-bind";

static void read_set(struct binding *binding, struct text list)
{
    struct idset set;

    binding->names_cpus = true;
    binding->set_size = idset_parse_list(list, &set) ? idset_count(&set) : 0;
}

/* As in "ppr:2:numa:PE=4" and "pe-list=8,9:ordered". */
static void read_mapping(struct binding *binding, struct text mapping)
{
    for (struct text part; text_split(&mapping, ':', &part);) {
        if (text_skip(&part, "pe-list=")) {
            read_set(binding, part);
            continue;
        }
        binding->divides = true;
        binding->names_cpus |= text_matches(part, "rankfile file=*");
        if (text_skip(&part, "pe="))
            text_to_unsigned(part, &binding->cores_per_rank);
    }
}

/* Hydra's "core:4" and "hwthread:8", and Intel's "8:compact", give each rank that many. */
static void read_level(struct binding *binding, struct text value)
{
    struct text level;

    binding->names_cpus |= text_matches(value, "user:* [*");
    binding->divides = true;
    text_split(&value, ':', &level);
    if (text_is(level, "core"))
        text_to_unsigned(value, &binding->cores_per_rank);
    else
        text_to_unsigned(text_is(level, "hwthread") ? value : level, &binding->cpus_per_rank);
}

static void read_setting(struct binding *binding, struct text name, struct text value)
{
    if (value.length == 0)
        return;
    if (text_matches(name, CPU_SETS)) {
        read_set(binding, value);
    } else if (text_matches(name, MAPPINGS)) {
        read_mapping(binding, value);
    } else if (text_matches(name, CPU_LISTS)) {
        binding->names_cpus = binding->divides = true;
    } else if (text_matches(name, BINDINGS)) {
        read_level(binding, value);
    } else if (text_matches(name, CORE_COUNTS)) {
        binding->divides |= text_to_unsigned(value, &binding->cores_per_rank);
    }
}

static void read_variables(struct binding *binding, char *const *env)
{
    static const char *const prefixes[] = {"OMPI_MCA_", "PRTE_MCA_", "HYDRA_", "I_MPI_PIN_"};

    for (; *env; env++)
        for (size_t i = 0; i < LENGTH(prefixes); i++)
            if (**env == *prefixes[i] && strncmp(*env, prefixes[i], strlen(prefixes[i])) == 0) {
                struct text value = text_of(*env + strlen(prefixes[i])), name;

                text_split(&value, '=', &name);
                read_setting(binding, name, value);
            }
}

/* Its options may be abbreviated, or follow switches in one word. Their values are lists of
 * numbers, "all", "same" or such as "netdev:eth0". */
static bool numactl_binds_cpus(char *const *word)
{
    for (; *word && (strspn(*word, "-+!0123456789") > 0 || strchr(*word, ':') ||
                     text_is_listed(text_of(*word), "all same"));
         word++)
        if (**word == '-' && (text_matches(text_of(*word), "--ph* --cpu*") ||
                              strspn(*word + 1 + strspn(*word + 1, "abl"), "CNc") > 0))
            return true;
    return false;
}

/* `taskset -c LIST` gives all ranks one set. Of other binders only the fact is known. */
static void read_binder(struct binding *binding, char *const *word)
{
    struct text program = text_of(basename(*word));

    if (text_is(program, "taskset") && text_matches(text_of(word[1]), "-c --cpu-list")) {
        read_set(binding, text_of(word[2]));
        binding->divides = false;
    } else if (text_matches(program, "taskset hwloc-bind likwid-pin") ||
               strstr(*word, "taskset ") ||
               (text_is(program, "numactl") && numactl_binds_cpus(word + 1))) {
        binding->names_cpus = binding->divides = true;
    }
}

static bool ends_part(const char *word)
{
    return !word || strcmp(word, ":") == 0;
}

static struct part *last_part(struct binding *binding)
{
    return &binding->parts[MIN(binding->part_count - 1, MAX_PARTS)];
}

/* Reads one option of the launcher's, and returns the word after it. */
static char *const *read_option(struct binding *binding, char *const *word)
{
    struct text value = text_of(*word + strspn(*word, "-")), name;

    text_split(&value, '=', &name);
    word++;
    const bool is_variable = text_matches(name, OPTIONS_WITH_VARIABLE);

    if ((is_variable || text_matches(name, OPTIONS_WITH_SETTING)) && !ends_part(*word)) {
        value = text_of(*word++);
        text_split(&value, '=', &name);
        if (!value.start && !ends_part(*word))
            value = text_of(*word++);
        if (!is_variable)
            read_setting(binding, name, value);
        return word;
    }
    if (!value.start && name.length > 0 && !text_matches(name, SWITCHES) && !ends_part(*word) &&
        (**word != '-' || isdigit((unsigned char)(*word)[1])) && !command_is_gpurun(*word))
        value = text_of(*word++);
    binding->has_parts_file |= text_matches(name, OPTIONS_WITH_PARTS);
    if (text_is_listed(name, RANK_COUNTS))
        text_to_unsigned(value, &last_part(binding)->ranks);
    read_setting(binding, name, value);
    return word;
}

/* The options end at the program. Of its words, only those that bind it before gpurun are read.
 * Returns the word that ends the part. */
static char *const *read_part(struct binding *binding, char *const *word)
{
    struct part *part = last_part(binding);

    while (!ends_part(*word) && **word == '-')
        word = read_option(binding, word);
    binding->runs_other |= !ends_part(*word) && !command_is_gpurun(*word);
    for (; !ends_part(*word); word++)
        if (!part->options && command_is_gpurun(*word))
            part->options = word + 1;
        else if (!part->options)
            read_binder(binding, word);
    return word;
}

static void read_command(struct binding *binding, char *const *words)
{
    for (char *const *word = words; *word; word++)
        binding->sets_cores |= text_matches(text_of(*word), CORE_SETTINGS);
    /* Each round starts after the launcher's name, or after a colon. */
    for (char *const *word = words; *word; binding->part_count += *word != NULL)
        word = read_part(binding, word + 1);
}

/* On its other nodes, only Open MPI tells how many parts a job has, and what it started. */
static void count_parts(const struct reader *reader, const struct binding *binding,
                        struct launch *launch)
{
    const unsigned count = binding->part_count;
    const char *program = env_get(reader->env, "OMPI_COMMAND");
    const bool sees_all = !binding->has_parts_file && count <= MAX_PARTS &&
                          count >= env_number(reader->env, "OMPI_NUM_APP_CTX");

    launch->runs_alike = sees_all && count == 1 && !binding->runs_other && reader->pids[0] &&
                         (!program || command_is_gpurun(program));
    if ((sees_all && count == 1) || launch->ranks == 1)
        return;
    if (sees_all)
        parts_compare(binding->parts, count, launch);
    /* A count of cores that differs is a rank's own request, which affects no other. */
    const bool agree =
        !launch->differing_option || strcmp(launch->differing_option, "--cores") == 0;

    launch->parts = sees_all && !launch->some_lack_gpurun && agree && !binding->sets_cores
                        ? PARTS_MOVABLE
                        : PARTS_FIXED;
}

static void mpirun_read_requests(struct reader *reader, struct launch *launch)
{
    const bool is_bound = !idset_equal(&launch->job_cpus, &launch->own_cpus);
    struct binding binding = {.part_count = 1};

    read_variables(&binding, reader->env);
    for (unsigned nth = 0; is_bound && nth < LAUNCHER_PROCESSES; nth++)
        read_variables(&binding, reader_environment(reader, nth));
    for (unsigned nth = 0; nth < LAUNCHER_PROCESSES; nth++)
        read_command(&binding, reader_command(reader, nth));
    count_parts(reader, &binding, launch);
    binding.divides |= binding.part_count > 1 || binding.has_parts_file;
    launch->cores_per_rank = MIN(binding.cores_per_rank, IDSET_LIMIT);
    launch->cpus_per_rank = MIN(binding.cpus_per_rank, IDSET_LIMIT);
    /* A rank on all the launcher's CPUs was not bound, whatever the words say. */
    if (!binding.names_cpus || (reader->pids[0] && !is_bound))
        return;
    if (!binding.divides && binding.set_size > 0 &&
        idset_count(&launch->own_cpus) >= binding.set_size) {
        launch->job_cpus = launch->own_cpus;
        launch->cpus_source = "the set of CPUs that the launcher was given";
        launch->keep_reason = NULL;
    } else {
        launch->keep_reason = "the launcher was given a list of CPUs";
    }
}

const struct launcher open_mpi_launcher = {
    .name = "Open MPI",
    .rank_var = "OMPI_COMM_WORLD_LOCAL_RANK",
    .job_rank_var = "OMPI_COMM_WORLD_RANK",
    .job_size_var = "OMPI_COMM_WORLD_SIZE",
    .nodes_var = "OMPI_MCA_orte_num_nodes",
    .size_var = "OMPI_COMM_WORLD_LOCAL_SIZE",
    .spawned_var = "OMPI_PARENT_PORT",
    .node_rank_var = "OMPI_COMM_WORLD_NODE_RANK",
    .commands = "mpirun mpirun.* mpiexec mpiexec.* orterun prterun prun oshrun shmemrun",
    .processes = "mpirun* mpiexec* orterun oshrun shmemrun orted prterun prted prte",
    .bound_vars = "OMPI_MCA_orte_bound_at_launch PRTE_LAUNCHED",
    .parent_has_cpus = true,
    .read_requests = mpirun_read_requests,
};

const struct launcher hydra_launcher = {
    .name = "Hydra",
    .rank_var = "MPI_LOCALRANKID",
    .job_rank_var = "PMI_RANK",
    .job_size_var = "PMI_SIZE",
    .size_var = "MPI_LOCALNRANKS",
    .spawned_var = "PMI_SPAWNED",
    .processes = "hydra_pmi_proxy hydra_bstrap_pr mpiexec* mpirun*",
    .bound_vars = "HYDRA_USER_PROVIDED_BINDING HYDRA_BINDING I_MPI_PIN_INFO",
    .parent_has_cpus = true,
    .read_requests = mpirun_read_requests,
};
