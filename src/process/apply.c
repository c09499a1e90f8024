#include "process/apply.h"

#include "base/kernel.h"
#include "process/lease/lease.h"

#include <errno.h>
#include <numaif.h>
#include <string.h>

/* Each returns 0 or the errno of the refusal. */
static int bind_cpus(const struct placement *placement, const struct facts *facts)
{
    if (idset_equal(&placement->cpus, &facts->launch.own_cpus))
        return facts->settings->bind == BIND_KEEP ? 0 : facts->launch.affinity_error;
    return kernel_set_cpus(0, &placement->cpus) ? 0 : errno;
}

static int bind_memory(const struct placement *placement, enum memory memory)
{
    if (memory == MEMORY_BIND)
        return kernel_set_memory_policy(MPOL_BIND, &placement->nodes) ? 0 : errno;
    if (memory == MEMORY_LOCAL)
        return kernel_set_memory_policy(MPOL_LOCAL, &(struct idset){0}) ? 0 : errno;
    return 0;
}

static void describe_refusal(int cpu_error, int memory_error, struct error *refusal)
{
    int error = cpu_error ? cpu_error : memory_error;

    refusal->text[0] = '\0';
    if (error)
        error_set(refusal, "cannot set the %s%s%s: %s", cpu_error ? "CPU affinity" : "",
                  cpu_error && memory_error ? " or the " : "", memory_error ? "memory policy" : "",
                  error == ELIBACC ? "libnuma is not installed" : strerror(error));
}

static bool set_variables(const struct placement *placement, const struct facts *facts)
{
    const struct launch *launch = &facts->launch;
    struct nested_program program = {
        .gpus = gpu_list_members(&placement->gpus),
        .machine_gpus = facts->machine->gpu_count,
        .cpus = &placement->cpus,
        .boot_id = facts->machine->boot_id,
        .is_mapped = facts->settings->gpu_map.length > 0,
        .preset = nesting_find_preset(environ ? environ : facts->env),
    };
    struct strbuf value = STRBUF(2048);
    char holder[LEASE_HOLDER_SIZE];

    text_copy(holder, sizeof holder, launch->outer.lease_holder);
    if (facts->lease_slots)
        program.lease_holder = lease_name_holder(holder);
    else if (launch->outer.leased || idset_count(&launch->granted_gpus) > 0)
        program.lease_holder = holder;
    for (unsigned i = 0; i < placement->variable_count; i++) {
        const struct variable *variable = &placement->variables[i];

        if (variable->value ? setenv(variable->name, variable->value, 1) : unsetenv(variable->name))
            return false;
    }
    program.env = environ ? environ : facts->env;
    nesting_describe(launch, &program, &value);
    return setenv(NESTING_VARIABLE, value.text, 1) == 0;
}

bool apply_placement(const struct placement *placement, const struct facts *facts,
                     struct error *refusal, struct error *err)
{
    const struct settings *settings = facts->settings;
    int cpu_error = bind_cpus(placement, facts);
    int memory_error = cpu_error && settings->strict ? 0 : bind_memory(placement, settings->memory);

    describe_refusal(cpu_error, memory_error, refusal);
    if (*refusal->text && settings->strict) {
        kernel_set_cpus(0, &facts->launch.own_cpus);
        return fail(err, "%s", refusal->text);
    }
    return set_variables(placement, facts) || fail_memory(err);
}
