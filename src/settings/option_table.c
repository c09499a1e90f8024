#include "settings/option.h"

#include "base/env.h"
#include "settings/settings.h"

#include <string.h>

enum { MAX_SLOTS = 256, MAX_OVERLAP = 1024 };

static bool refuse(const struct choice *choice, const char *expected, struct error *err)
{
    return fail(err, "%s is '%.*s', but must be %s", choice->name,
                TEXT_QUOTE(text_of(choice->value)), expected);
}

static bool read_number(const struct choice *choice, void *number, struct error *err)
{
    return number_parse(choice->name, text_of(choice->value), choice->row->least, choice->row->most,
                        number, err);
}

static bool read_number_or_all(const struct choice *choice, void *number, struct error *err)
{
    char expected[64];

    *(unsigned *)number = ALL_GPUS;
    snprintf(expected, sizeof expected, "a number from %u to %u, or all", choice->row->least,
             choice->row->most);
    return text_is(text_of(choice->value), "all") || read_number(choice, number, err) ||
           refuse(choice, expected, err);
}

/* The row's words are in the order of the enumeration, from `least` on. */
static bool read_word(const struct choice *choice, void *member, struct error *err)
{
    struct text words = text_of(choice->row->value), value = text_of(choice->value);
    unsigned *number = member;

    *number = choice->row->least;
    for (struct text word; text_split(&words, '|', &word); ++*number)
        if (word.length == value.length && strncasecmp(word.start, value.start, word.length) == 0)
            return true;
    return fail(err, "%s is '%.*s', but must be one of %s", choice->name, TEXT_QUOTE(value),
                choice->row->value);
}

static bool check_word(const struct choice *choice, void *unused, struct error *err)
{
    (void)unused;
    return read_word(choice, &(unsigned){0}, err);
}

static bool read_path(const struct choice *choice, void *path, struct error *err)
{
    *(const char **)path = choice->value;
    return *choice->value || refuse(choice, "a path", err);
}

static bool read_string(const struct choice *choice, void *string, struct error *err)
{
    (void)err;
    *(const char **)string = choice->value;
    return true;
}

static bool read_seconds(const struct choice *choice, void *member, struct error *err)
{
    char *end;
    double seconds = *(double *)member = strtod(choice->value, &end);

    return (end > choice->value && text_of(end).length == 0 && seconds >= 0 && seconds <= 1e9) ||
           refuse(choice, "a number of seconds", err);
}

/* For the readers that fill more than one member. */
static struct settings *settings_of(const struct choice *choice, void *member)
{
    return (void *)((char *)member - choice->row->member.offset);
}

static bool read_cpus(const struct choice *choice, void *member, struct error *err)
{
    struct settings *settings = settings_of(choice, member);
    struct text list = text_of(choice->value);
    struct idset *cpus = text_skip(&list, "^") ? &settings->excluded_cpus : &settings->cpus;

    settings->cpus = (struct idset){0};
    return (idset_parse_list(list, cpus) && idset_count(cpus) > 0) ||
           refuse(choice, "a list of CPUs below 8192, such as 0-7,16, or ^0,64 for all others",
                  err);
}

static bool read_ranks(const struct choice *choice, void *set, struct error *err)
{
    return rank_set_parse(set, text_of(choice->value)) ||
           refuse(choice, "up to 256 ranges of ranks, such as 0-3,8 or 1- or job:0-127", err);
}

static bool read_gpu_map(const struct choice *choice, void *map, struct error *err)
{
    return gpu_map_parse(map, text_of(choice->value)) ||
           refuse(choice,
                  "the GPUs, from 0 to 255, of up to 65536 ranks, such as 0*3,1,-,2+3 "
                  "(* repeats, - is none, + joins different ones)",
                  err);
}

static bool read_core_counts(const struct choice *choice, void *counts, struct error *err)
{
    return core_counts_parse(counts, text_of(choice->value)) ||
           refuse(choice,
                  "a number from 1 to 8192, or one for each of up to 65536 ranks, such "
                  "as 4*3,12 (* repeats)",
                  err);
}

static bool read_wrap(const struct choice *choice, void *text, struct error *err)
{
    *(const char **)text = choice->value;
    return wrap_check(choice->value, err);
}

static bool read_shares(const struct choice *choice, void *count, struct error *err)
{
    struct settings *settings = settings_of(choice, count);
    struct text rest = text_of(choice->value);
    unsigned part;

    settings->share_count = 0;
    for (struct text item; text_split(&rest, ',', &item);) {
        if (item.length == 0 && !rest.start && settings->share_count > 0)
            break;
        if (settings->share_count == MAX_SHARES || !text_to_unsigned(item, &part) || part == 0 ||
            part > MAX_SHARE)
            return refuse(choice, "up to 64 whole numbers from 1 to 10000, such as 4,1,1", err);
        settings->shares[settings->share_count++] = part;
    }
    return true;
}

#define MEMBER(member) offsetof(struct settings, member), sizeof((struct settings *)0)->member
#define SET(member, constant) .sets = {{MEMBER(member), constant}}
#define READ(reader, name) .read = (reader), .member = {MEMBER(name), 0}
#define NUMBER(member, from, to) READ(read_number, member), .least = (from), .most = (to)
#define NUMBER_OR_ALL(member, to) READ(read_number_or_all, member), .least = 1, .most = (to)
#define WORD(member, first) READ(read_word, member), .least = (first)

/* AMD's scripts assign GPUs in turn whenever they make no masks. */
#define AMD_NO_MASK                                                                                \
    {MEMBER(overlap), OVERLAP_ALL},                                                                \
    {                                                                                              \
        MEMBER(order), ORDER_MODULO                                                                \
    }

const struct option_row option_rows[] = {
    {"--bind", "near|all|keep", "cores near the GPU; all the job's; as they are",
     WORD(bind, BIND_NEAR), .heading = "Cores and memory", .common = true},
    {"--cores", "4*3,12", "how many cores each rank gets", READ(read_core_counts, cores),
     .common = true},
    {"--cpus", "LIST", "use only these CPUs, or with ^ all others", SET(excluded_cpus, 0),
     READ(read_cpus, cpus)},
    {"--reserve-cores", "N", "leave out the first N cores of each L3 group",
     NUMBER(reserved_cores, 0, 255)},
    {"--no-smt", NULL, "one hardware thread of each core", SET(no_smt, true)},
    {"--omp-bind", NULL, "pin one OpenMP thread to each core", SET(omp_bind, true), .common = true},
    {"-m --mem-bind", NULL, "take memory only from the near NUMA nodes", SET(memory, MEMORY_BIND),
     .common = true},
    {"-l --mem-local", NULL, "take local memory first, and spill over", SET(memory, MEMORY_LOCAL)},
    {"--nic", NULL, "name the nearest network card to MPI", SET(nic, true)},

    {"--order", "block|cyclic", "neighbours share a GPU, or ranks take turns",
     WORD(order, ORDER_BLOCK), .heading = "GPUs"},
    {"--visible", "auto|own|all|first|hip", "which GPUs the program sees",
     WORD(visible, VISIBLE_DEFAULT)},
    {"--gpus-per-rank", "N|all", "several GPUs, close to each other",
     NUMBER_OR_ALL(gpus_per_rank, MAX_GPUS_PER_RANK), .common = true},
    {"--gpu-ranks", "0-3", "only these ranks use GPUs", READ(read_ranks, gpu_ranks),
     .common = true},
    {"--gpu-map", "0*3,1,-,2+3", "each rank's GPUs", READ(read_gpu_map, gpu_map), .common = true},
    {"--cu-shares", "4,1,1", "unequal parts for the ranks of a GPU",
     READ(read_shares, share_count)},
    {"--overlap", "N|all", "a rank may use N times its part of a GPU",
     NUMBER_OR_ALL(overlap, MAX_OVERLAP)},
    {"--no-cu-mask", NULL, "as --overlap all", SET(overlap, OVERLAP_ALL)},
    {"--mps", NULL, "let ranks use an NVIDIA GPU at the same time", SET(daemon, DAEMON_WANTED),
     .opposite = DAEMON_UNWANTED, .common = true},
    {"--xnack", "auto|on|off", "let the GPU fault in host memory, or not", WORD(xnack, XNACK_AUTO)},
    {"--zero-copy", NULL, "make OpenMP's map copy nothing", SET(zero_copy, true)},
    {"--expect-gpus", "N", "warn if the node has another number of GPUs",
     NUMBER(expected_gpus, 1, MAX_GPUS_PER_RANK)},
    {"--lease", "[=N]", "wait for one of N slots per GPU (default 1)", SET(lease_slots, 1),
     NUMBER(lease_slots, 1, MAX_SLOTS), .common = true},
    {"--lease-timeout", "SECONDS", "give up waiting", SET(has_lease_timeout, true),
     READ(read_seconds, lease_timeout)},
    {"--lease-dir", "DIR", "share leases with a group", READ(read_path, lease_directory)},

    {"--plan", "N", "show the plan for N ranks", SET(action, ACTION_PLAN),
     NUMBER(plan_ranks, 1, MAX_RANKS), .heading = "Look, and run nothing", .common = true},
    {"--topo -topo", NULL, "show the node's GPUs", SET(action, ACTION_TOPO), .common = true},
    {"--json", NULL, "print it as JSON", SET(format, FORMAT_JSON)},
    {"--svg", NULL, "the plan as a picture", SET(format, FORMAT_SVG)},
    {"--save", "FILE", "describe this node in a file", SET(action, ACTION_SAVE),
     READ(read_path, save_file)},
    {"--machine", "FILE", "look at a described node, not this one", READ(read_path, machine_file)},
    {"--check", NULL, "compare the plan with what the runtime gives", SET(action, ACTION_CHECK),
     .common = true},
    {"--as-is", NULL, "with --check: judge the rank as it came", SET(as_is, true)},
    {"--audit", NULL, "judge the ranks that run here, or these PIDs", SET(action, ACTION_AUDIT),
     .common = true},
    {"--summary", NULL, "merge the ranks' JSON lines, from files or stdin",
     SET(action, ACTION_SUMMARY)},
    {"--show-config", NULL, "show each setting, and where it came from",
     SET(action, ACTION_SHOW_CONFIG)},

    {"--tune", NULL, "find the fastest options for a launch line", SET(action, ACTION_TUNE),
     .heading = "Tuning", .common = true},
    {"--try", "OPTIONS", "compare these with the default; may be repeated",
     READ(read_string, try_options)},
    {"--metric", "REGEX", "compare this number in the output, not time", READ(read_string, metric)},
    {"--lowest", NULL, "the lowest metric wins, not the highest", SET(lowest, true)},

    {"--rank", "R", "this rank's number on the node, from 0", SET(has_rank, true),
     NUMBER(rank, 0, MAX_RANKS - 1), .heading = "General"},
    {"--ranks", "N", "how many ranks the node has", NUMBER(ranks, 1, MAX_RANKS)},
    {"--wrap", "RANKS:COMMAND", "run some ranks under a debugger or profiler",
     READ(read_wrap, wrap), .common = true},
    {"--watch", NULL, "judge the rank when it has ended", SET(watch, true), .common = true},
    {"--strict", NULL, "treat warnings as errors", SET(strict, true), .common = true},
    {"-v --verbose", NULL, "say where the rank landed", SET(verbosity, VERBOSITY_RANK),
     .common = true},
    {"-vv -vvv", NULL, "say where the rank landed, and why", SET(verbosity, VERBOSITY_REASONS)},
    {"-q --quiet -s", NULL, "drop warnings", SET(verbosity, VERBOSITY_QUIET)},
    {"--help -h -help", NULL, "show the common options", SET(action, ACTION_HELP)},
    {"--help-all", NULL, "show every option", SET(action, ACTION_HELP_ALL)},
    {"--version -version", NULL, "show the version", SET(action, ACTION_VERSION)},

    {"-md", "[N]", "as --gpus-per-rank, by default 2", .heading = "The spellings of AMD's scripts",
     SET(gpus_per_rank, 2), NUMBER_OR_ALL(gpus_per_rank, MAX_GPUS_PER_RANK)},
    {"-nomask", NULL, "GPU rank mod count, without masks", .sets = {AMD_NO_MASK}},
    {"-nm -nr", NULL, "as -nomask -m", .sets = {AMD_NO_MASK, {MEMBER(memory), MEMORY_BIND}}},
    {"-numactl", NULL, "as --bind near -m",
     .sets = {{MEMBER(bind), BIND_NEAR}, {MEMBER(memory), MEMORY_BIND}}},
    {"-taskset", NULL, "near cores, and no memory policy",
     .sets = {{MEMBER(bind), BIND_NEAR}, {MEMBER(memory), MEMORY_KEEP}}},
    {"-nobind", NULL, "bind neither cores nor memory",
     .sets = {{MEMBER(bind), BIND_KEEP}, {MEMBER(memory), MEMORY_KEEP}}},
    {"-dryrun", NULL, "say where the rank would land, and run nothing",
     SET(action, ACTION_DRY_RUN)},
    {"-rocmsmi -amdsmi", NULL, "without a program, as --topo", SET(smi_named, true)},
    {0},
};

/* Those with a help text are other spellings of options. */
const struct option_row variable_rows[] = {
    {"GPURUN_VERBOSE", "N", "as -v or -vv", NUMBER(verbosity, 0, 3)},
    {"GPURUN_DEVICE_BIAS", "N", SET(biased, true), NUMBER(device_bias, 0, UINT_MAX)},
    {"GPURUN_VISIBLE_DEVICE_TYPES", "TARGETS", READ(read_path, device_types)},
    {"GPURUN_MASK_POLICY", "mutex|nomask|preset", "as -nomask", .sets = {AMD_NO_MASK},
     .read = check_word},
    {0},
};
