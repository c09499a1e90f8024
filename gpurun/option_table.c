#include "option_table.h"

#include "base/env.h"

#include <ctype.h>
#include <string.h>

enum { MAX_SLOTS = 256, LONGEST_NAME = 32, SLIP = 2, MOST_SLIPS = 3 };

static bool refuse(struct choice choice, const char *expected, struct error *err)
{
    return fail(err, "%s is '%.*s', but must be %s", choice.name, TEXT_QUOTE(text_of(choice.value)),
                expected);
}

static bool read_number(struct choice choice, unsigned least, unsigned most, unsigned *number,
                        struct error *err)
{
    return number_parse(choice.name, text_of(choice.value), least, most, number, err);
}

/* Which of the row's words the value is. */
static bool read_word(struct choice choice, unsigned *number, struct error *err)
{
    struct text words = text_of(choice.row->value), value = text_of(choice.value);

    *number = 0;
    for (struct text word; text_split(&words, '|', &word); ++*number)
        if (word.length == value.length && strncasecmp(word.start, value.start, word.length) == 0)
            return true;
    return fail(err, "%s is '%.*s', but must be one of %s", choice.name, TEXT_QUOTE(value),
                choice.row->value);
}

static bool read_path(struct choice choice, const char **path, struct error *err)
{
    *path = choice.value;
    return *choice.value || refuse(choice, "a path", err);
}

#define SETTER(name)                                                                               \
    static bool name(struct options *options, struct choice choice, struct error *err)

/* An option whose value is one of the row's words, which are in the order of the enumeration. */
#define WORD_SETTER(name, member, first)                                                           \
    SETTER(name)                                                                                   \
    {                                                                                              \
        unsigned number;                                                                           \
        bool known = read_word(choice, &number, err);                                              \
                                                                                                   \
        options->member = (first) + number;                                                        \
        return known;                                                                              \
    }

/* An option without a value, which stores the row's constant. */
#define CONSTANT_SETTER(name, member)                                                              \
    SETTER(name)                                                                                   \
    {                                                                                              \
        (void)err;                                                                                 \
        options->member = (__typeof__(options->member))choice.row->constant;                       \
        return true;                                                                               \
    }

WORD_SETTER(set_bind, request.bind, BIND_NEAR)
WORD_SETTER(set_order, request.order, ORDER_BLOCK)
WORD_SETTER(set_visible, request.visible, VISIBLE_OWN)
WORD_SETTER(set_xnack, request.xnack, XNACK_ON)
CONSTANT_SETTER(set_no_smt, request.no_smt)
CONSTANT_SETTER(set_omp_bind, request.omp_bind)
CONSTANT_SETTER(set_memory, request.memory)
CONSTANT_SETTER(set_no_cu_mask, request.no_cu_mask)
CONSTANT_SETTER(set_zero_copy, request.zero_copy)
CONSTANT_SETTER(set_nic, request.nic)
CONSTANT_SETTER(set_strict, request.strict)
CONSTANT_SETTER(set_verbosity, verbosity)
CONSTANT_SETTER(set_smi_named, smi_named)

SETTER(set_action)
{
    enum action action = (enum action)choice.row->constant;

    if (options->action != ACTION_LAUNCH && options->action != action &&
        options->action < ACTION_HELP && action < ACTION_HELP)
        return fail(err, "%s cannot go with another of --plan, --topo, --save, --check and -dryrun",
                    choice.name);
    options->action = MAX(options->action, action);
    return true;
}

SETTER(set_format)
{
    enum format format = (enum format)choice.row->constant;

    if (options->format != FORMAT_TEXT && options->format != format)
        return fail(err, "--json cannot go with --svg");
    options->format = format;
    return true;
}

SETTER(set_plan)
{
    return read_number(choice, 1, MAX_RANKS, &options->plan_ranks, err) &&
           set_action(options, choice, err);
}

SETTER(set_save)
{
    return read_path(choice, &options->save_file, err) && set_action(options, choice, err);
}

SETTER(set_machine)
{
    return read_path(choice, &options->machine_file, err);
}

SETTER(set_rank)
{
    options->override.has_rank = true;
    return read_number(choice, 0, MAX_RANKS - 1, &options->override.rank, err);
}

SETTER(set_ranks)
{
    return read_number(choice, 1, MAX_RANKS, &options->override.ranks, err);
}

SETTER(set_cpus)
{
    struct idset *cpus = &options->request.cpus;

    return (idset_parse_list(text_of(choice.value), cpus) && idset_count(cpus) > 0) ||
           refuse(choice, "a list of CPUs below 8192, such as 0-7,16", err);
}

SETTER(set_gpus_per_rank)
{
    unsigned *count = &options->request.gpus_per_rank;

    *count = choice.value ? ALL_GPUS : 2; /* as -md alone in AMD's Python script */
    return !choice.value || text_is(text_of(choice.value), "all") ||
           read_number(choice, 1, MAX_GPUS, count, err) ||
           refuse(choice, "a number from 1 to 256, or all", err);
}

SETTER(set_cu_shares)
{
    struct request *request = &options->request;
    struct text rest = text_of(choice.value);
    unsigned part;

    request->share_count = 0;
    for (struct text item; text_split(&rest, ',', &item);) {
        if (item.length == 0 && !rest.start && request->share_count > 0)
            break;
        if (request->share_count == MAX_SHARES || !text_to_unsigned(item, &part) || part == 0 ||
            part > MAX_SHARE)
            return refuse(choice, "up to 64 whole numbers from 1 to 10000, such as 4,1,1", err);
        request->shares[request->share_count++] = part;
    }
    return true;
}

SETTER(set_lease)
{
    options->request.slots_per_gpu = 1;
    return !choice.value || read_number(choice, 1, MAX_SLOTS, &options->request.slots_per_gpu, err);
}

SETTER(set_lease_dir)
{
    return read_path(choice, &options->lease.directory, err);
}

SETTER(set_lease_timeout)
{
    char *end;
    double seconds = strtod(choice.value, &end);

    options->lease.has_timeout = true;
    options->lease.timeout = seconds;
    return (end > choice.value && text_of(end).length == 0 && seconds >= 0 && seconds <= 1e9) ||
           refuse(choice, "a number of seconds", err);
}

/* AMD's scripts deal GPUs in turn whenever they make no masks. */
SETTER(set_no_mask)
{
    options->request.no_cu_mask = true;
    options->request.order = ORDER_MODULO;
    return choice.row->constant == MEMORY_KEEP || set_memory(options, choice, err);
}

SETTER(set_binding_tool)
{
    options->request.bind = strcmp(choice.name, "-nobind") == 0 ? BIND_KEEP : BIND_NEAR;
    return set_memory(options, choice, err);
}

const struct option_row option_rows[] = {
    {"--bind", "near|all|keep", set_bind, 0, "cores near the GPU; all of the pool; as they are",
     "Cores and memory"},
    {"--cpus", "LIST", set_cpus, 0, "use only these CPUs", NULL},
    {"--no-smt", NULL, set_no_smt, true, "one hardware thread of each core", NULL},
    {"--omp-bind", NULL, set_omp_bind, true, "pin one OpenMP thread to each core", NULL},
    {"-m", NULL, set_memory, MEMORY_BIND, "take memory only from the near NUMA nodes", NULL},
    {"-l", NULL, set_memory, MEMORY_LOCAL, "take local memory first, and spill over", NULL},
    {"--nic", NULL, set_nic, true, "name the nearest network card to MPI", NULL},

    {"--order", "block|cyclic", set_order, 0, "neighbours share a GPU, or ranks take turns",
     "GPUs"},
    {"--visible", "own|all|first|hip", set_visible, 0, "which GPUs the program sees", NULL},
    {"--gpus-per-rank", "N|all", set_gpus_per_rank, 0, "several GPUs, close to each other", NULL},
    {"--cu-shares", "4,1,1", set_cu_shares, 0, "unequal parts for the ranks of a GPU", NULL},
    {"--no-cu-mask", NULL, set_no_cu_mask, true, "share a GPU without dividing it", NULL},
    {"--xnack", "on|off", set_xnack, 0, "let the GPU fault in host memory, or not", NULL},
    {"--zero-copy", NULL, set_zero_copy, true, "make OpenMP's map copy nothing", NULL},
    {"--lease", "[=N]", set_lease, 0, "wait for one of N slots per GPU (default 1)", NULL},
    {"--lease-timeout", "SECONDS", set_lease_timeout, 0, "give up waiting", NULL},
    {"--lease-dir", "DIR", set_lease_dir, 0, "share leases with a group", NULL},

    {"--plan", "N", set_plan, ACTION_PLAN, "show the plan for N ranks", "Look, and run nothing"},
    {"--topo -topo", NULL, set_action, ACTION_TOPO, "show the node's GPUs", NULL},
    {"--json", NULL, set_format, FORMAT_JSON, "either of them as JSON", NULL},
    {"--svg", NULL, set_format, FORMAT_SVG, "the plan as a picture", NULL},
    {"--save", "FILE", set_save, ACTION_SAVE, "describe this node in a file", NULL},
    {"--machine", "FILE", set_machine, 0, "look at a described node, not this one", NULL},
    {"--check", NULL, set_action, ACTION_CHECK, "compare the plan with what the runtime gives",
     NULL},

    {"--rank", "R", set_rank, 0, "this rank's number on the node, from 0", "General"},
    {"--ranks", "N", set_ranks, 0, "how many ranks the node has", NULL},
    {"--strict", NULL, set_strict, true, "treat warnings as errors", NULL},
    {"-v", NULL, set_verbosity, VERBOSITY_RANK, "say where the rank landed", NULL},
    {"-vv -vvv", NULL, set_verbosity, VERBOSITY_REASONS, "and why", NULL},
    {"-q --quiet -s", NULL, set_verbosity, VERBOSITY_QUIET, "drop warnings", NULL},
    {"--help -h -help", NULL, set_action, ACTION_HELP, "show this text", NULL},
    {"--version -version", NULL, set_action, ACTION_VERSION, "show the version", NULL},

    {"-md", "[N]", set_gpus_per_rank, 0, NULL, NULL},
    {"-nomask", NULL, set_no_mask, MEMORY_KEEP, NULL, NULL},
    {"-nm -nr", NULL, set_no_mask, MEMORY_BIND, NULL, NULL},
    {"-numactl", NULL, set_binding_tool, MEMORY_BIND, NULL, NULL},
    {"-taskset -nobind", NULL, set_binding_tool, MEMORY_KEEP, NULL, NULL},
    {"-dryrun", NULL, set_action, ACTION_DRY_RUN, NULL, NULL},
    {"-rocmsmi -amdsmi", NULL, set_smi_named, true, NULL, NULL},
};

const size_t option_row_count = LENGTH(option_rows);

const struct option_row *option_find(struct text name)
{
    for (const struct option_row *row = option_rows; row < option_rows + option_row_count; row++) {
        struct text names = text_of(row->names);

        for (struct text known; text_split(&names, ' ', &known);)
            if (known.length == name.length && memcmp(known.start, name.start, name.length) == 0)
                return row;
    }
    return NULL;
}

static struct text undashed(struct text name)
{
    while (text_skip(&name, "-"))
        ;
    return (struct text){name.start, MIN(name.length, LONGEST_NAME)};
}

/* How many letters must be added, dropped, changed or swapped with their neighbours. */
static size_t count_slips(struct text typed, struct text known)
{
    size_t slips[LONGEST_NAME + 1][LONGEST_NAME + 1];

    for (size_t i = 0; i <= typed.length; i++)
        for (size_t j = 0; j <= known.length; j++) {
            if (i == 0 || j == 0) {
                slips[i][j] = i + j;
                continue;
            }
            const char *last = &typed.start[i - 1], *last_known = &known.start[j - 1];
            bool changed = tolower((unsigned char)*last) != *last_known;

            slips[i][j] =
                MIN(slips[i - 1][j - 1] + changed, MIN(slips[i - 1][j], slips[i][j - 1]) + 1);
            if (i > 1 && j > 1 && last[-1] == *last_known && *last == last_known[-1])
                slips[i][j] = MIN(slips[i][j], slips[i - 2][j - 2] + 1);
        }
    return slips[typed.length][known.length];
}

/* A name that was only cut short is nearer than one with a slip: --gpus does not mean --cpus. */
static size_t name_distance(struct text typed, struct text known)
{
    bool cut_short = typed.length > 2 && typed.length < known.length &&
                     strncasecmp(typed.start, known.start, typed.length) == 0;

    return cut_short ? 1 : SLIP * count_slips(typed, known);
}

struct text option_nearest(struct text name)
{
    struct text typed = undashed(name), nearest = {0};
    size_t least = SLIP * MIN(typed.length / 3, MOST_SLIPS) + 1;

    for (const struct option_row *row = option_rows; row < option_rows + option_row_count; row++) {
        struct text names = text_of(row->names);

        for (struct text known; text_split(&names, ' ', &known);) {
            size_t distance = name_distance(typed, undashed(known));

            if (distance < least) {
                least = distance;
                nearest = known;
            }
        }
    }
    return nearest;
}
