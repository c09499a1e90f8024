/* What an outer gpurun tells an inner one, so that nothing is divided twice:
 * "host:job/launcher/rank/launcher's process/ranks/GPUs/lease and its holder/boot,hash,hash.../GPUs
 * in all/CPUs/map".  The hashes are of the values that it chose for the inherited variables. */
#include "launch/launcher.h"

#include "base/kernel.h"
#include "vendor/variables.h"

enum { ORIGIN, LAUNCHER, RANK, LAUNCHER_PID, RANKS, GPUS, LEASE, HASHES, FIELD_COUNT };

struct record {
    struct text fields[FIELD_COUNT];
    struct text rest; /* what only an audit reads */
    bool same_host, same_job;
    bool entered_job; /* it ran outside a scheduler's job, and this process inside one */
};

static bool record_read(struct record *record, char *const *env)
{
    struct text rest = env_text(env, NESTING_VARIABLE), outer_host;
    unsigned job = slurm_job_id(env), outer_job = 0;

    for (size_t i = 0; i < FIELD_COUNT; i++)
        if (!text_split(&rest, '/', &record->fields[i]))
            return false;
    record->rest = rest;
    text_split(&record->fields[ORIGIN], ':', &outer_host);
    text_to_unsigned(record->fields[ORIGIN], &outer_job);
    record->same_host = text_is(outer_host, HOST_NAME());
    /* sbatch hands the variable to a new job, which may start on the same host. */
    record->same_job = job == 0 || outer_job == 0 || job == outer_job;
    record->entered_job = job != 0 && outer_job == 0;
    return true;
}

bool nesting_find(const struct reader *reader, struct launch *launch)
{
    struct nesting *outer = &launch->outer;
    struct record record;
    const struct text *fields = record.fields;
    unsigned rank, pid, ranks;

    if (!record_read(&record, reader->env) || !record.same_host || !record.same_job ||
        !text_to_unsigned(fields[RANK], &rank) || !text_to_unsigned(fields[LAUNCHER_PID], &pid) ||
        !text_to_unsigned(fields[RANKS], &ranks) || ranks > MAX_RANKS ||
        (ranks != RANKS_UNKNOWN && rank >= ranks))
        return false;
    outer->lease_holder = fields[LEASE];
    outer->leased = text_skip(&outer->lease_holder, "lease");
    /* A container between the two hides the launcher's process. */
    outer->placed = text_is(fields[LAUNCHER], launch->launcher) && rank == launch->rank &&
                    (reader->pids[0] == 0 || pid == (unsigned)reader->pids[0]) &&
                    (launch->ranks == RANKS_UNKNOWN || ranks == launch->ranks) &&
                    idset_parse_list(fields[GPUS], &outer->gpus);
    outer->narrowed = !outer->placed && !outer->leased && ranks == 1;
    if (outer->placed)
        launch->ranks = ranks;
    return outer->placed;
}

void nesting_read(const struct reader *reader, struct launch *launch, bool leases)
{
    struct nesting *outer = &launch->outer;

    outer->launcher_pid = reader->pids[0];
    if (reader->override.imagined)
        return;
    /* A new lease may lead to another GPU. */
    outer->placed = nesting_find(reader, launch) && (outer->leased || !leases);
}

bool nesting_read_placement(struct outer_placement *outer, char *const *env, const char *launcher)
{
    struct record record;
    struct text count, cpus;

    const bool found = record_read(&record, env) && record.same_host && record.same_job &&
                       (text_is(record.fields[LAUNCHER], launcher) ||
                        text_is(record.fields[LAUNCHER], "--rank")) &&
                       text_to_unsigned(record.fields[RANKS], &outer->ranks) &&
                       idset_parse_list(record.fields[GPUS], &outer->gpus) &&
                       text_split(&record.rest, '/', &count) &&
                       text_to_unsigned(count, &outer->machine_gpus) &&
                       text_split(&record.rest, '/', &cpus) && idset_parse_list(cpus, &outer->cpus);

    outer->is_mapped = found && text_is(record.rest, "map");
    return found;
}

/* The nth of all inherited variables, or NULL. */
static const struct inherited_variable *inherited_get(unsigned nth)
{
    static const struct inherited_variable common[] = {
        {"OMP_DEFAULT_DEVICE", EXPIRES_WITH_LIST},
        {"OMP_NUM_THREADS", EXPIRES_WITH_OMP_BIND},
        {"FI_CXI_DEVICE_NAME", EXPIRES_WITH_NIC},
        {"UCX_NET_DEVICES", EXPIRES_WITH_NIC},
        {"FI_VERBS_DEVICE_NAME", EXPIRES_WITH_NIC},
        {"JAX_LOCAL_DEVICE_IDS", EXPIRES_ALWAYS},
        {0},
    };

    for (unsigned vendor = 0; vendor <= vendor_count; vendor++) {
        const struct inherited_variable *variable =
            vendor < vendor_count ? vendors[vendor]->variables->inherited : common;

        for (; variable && variable->name; variable++)
            if (nth-- == 0)
                return variable;
    }
    return NULL;
}

static unsigned hash_of(const char *value)
{
    return (unsigned)hash_string(HASH_START, value ? value : "");
}

static bool next_hash_is(struct text *hashes, const char *value)
{
    struct text item;
    unsigned hash;

    return text_split(hashes, ',', &item) && text_to_unsigned(item, &hash) &&
           hash == hash_of(value);
}

void nesting_find_expired(struct nesting *outer, char *const *env, const struct settings *settings,
                          const char *boot_id)
{
    const struct inherited_variable *variable;
    struct record record;
    bool new_list = false;

    if (!record_read(&record, env))
        return;
    /* The boot tells the node also in a container that has a host name of its own. A job that is
     * started from outside a scheduler is bound by a lease, but not by a rank's share. */
    struct text *hashes = &record.fields[HASHES];
    bool same_share = (next_hash_is(hashes, boot_id) || record.same_host) && record.same_job &&
                      (record.fields[LEASE].length > 0 ? !outer->lease_ended : !record.entered_job);

    for (unsigned nth = 0; (variable = inherited_get(nth)); nth++) {
        if (next_hash_is(hashes, env_get(env, variable->name)))
            idset_add(&outer->inherited, nth);
        else
            new_list |= variable->expiry == IS_THE_LIST;
    }
    const bool expires[IS_THE_LIST + 1] = {[EXPIRES_ALWAYS] = true,
                                           [EXPIRES_WITH_LIST] = new_list,
                                           [EXPIRES_WITH_SHARE] = new_list || !same_share,
                                           [EXPIRES_WITH_OMP_BIND] = settings->omp_bind,
                                           [EXPIRES_WITH_NIC] = settings->nic};
    unsigned count = 0;

    IDSET_FOREACH (nth, &outer->inherited)
        if (!outer->placed && expires[inherited_get(nth)->expiry] && count < MAX_EXPIRED)
            outer->expired[count++] = inherited_get(nth)->name;
}

struct idset nesting_find_preset(char *const *env)
{
    const struct inherited_variable *variable;
    struct idset preset = {0};

    for (unsigned nth = 0; (variable = inherited_get(nth)); nth++)
        if (env_find(env, variable->name))
            idset_add(&preset, nth);
    return preset;
}

void nesting_describe(const struct launch *launch, const struct nested_program *program,
                      struct strbuf *value)
{
    const struct inherited_variable *variable;
    char *host = HOST_NAME(), list[1024];

    strbuf_add(value, "", "%s:%u/%s/%u/%d/%u/%s/%s%s/%u", host, slurm_job_id(program->env),
               launch->launcher, launch->rank, launch->outer.launcher_pid, launch->ranks,
               idset_format(&program->gpus, list, sizeof list),
               program->lease_holder ? "lease" : "",
               program->lease_holder ? program->lease_holder : "", hash_of(program->boot_id));
    for (unsigned nth = 0; (variable = inherited_get(nth)); nth++) {
        const char *now = env_get(program->env, variable->name);
        bool chosen = variable->expiry == EXPIRES_WITH_LIST ||
                      idset_has(&launch->outer.inherited, nth) || !idset_has(&program->preset, nth);

        if (variable->expiry == IS_THE_LIST || (now && chosen))
            strbuf_add(value, ",", "%u", hash_of(now));
        else
            strbuf_add(value, "", ",");
    }
    strbuf_add(value, "/", "%u/%s%s", program->machine_gpus,
               idset_format(program->cpus, list, sizeof list), program->is_mapped ? "/map" : "");
}
