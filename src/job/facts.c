#include "job/facts.h"

#include "base/env.h"
#include "process/lease/lease.h"

static bool shows_node(const struct settings *settings)
{
    return settings->action == ACTION_PLAN || settings->action == ACTION_TOPO ||
           settings->action == ACTION_SAVE || settings->action == ACTION_SHOW_CONFIG;
}

static bool read_details(struct machine *machine, const struct settings *settings,
                         struct error *err)
{
    if (machine->described)
        return true;
    /* Each of these costs about a fifth of a launch. */
    if (shows_node(settings) || settings->verbosity >= VERBOSITY_REASONS)
        return machine_read_details(machine, "", err);
    if (settings->memory == MEMORY_BIND)
        machine_read_barred_nodes(machine);
    return !settings->nic || nic_read(machine, "", err);
}

/* A job of one program, whose first node the described one is. */
static bool imagine_launch(struct launch *launch, const struct machine *machine,
                           struct launch_override override, struct error *err)
{
    *launch = (struct launch){
        .launcher = "none",
        .rank = override.rank,
        .ranks = override.ranks,
        .job_ranks = calloc(override.ranks + 1, sizeof *launch->job_ranks),
        .runs_alike = true,
        .own_cpus = machine->allowed_cpus,
        .job_cpus = machine->allowed_cpus,
        .cpus_source = "the machine's description",
        .threads_are_common = true,
    };
    for (unsigned rank = 0; launch->job_ranks && rank < launch->ranks; rank++)
        launch->job_ranks[rank] = rank;
    return launch->job_ranks || fail_memory(err);
}

static bool read_launch(struct facts *facts, bool for_library, struct error *err)
{
    const struct settings *settings = facts->settings;
    struct launch *launch = &facts->launch;
    struct launch_override override = {settings->has_rank, settings->rank, settings->ranks,
                                       .only_counts = for_library};

    if (shows_node(settings))
        override =
            (struct launch_override){true, 0, MAX(settings->plan_ranks, 1), .imagined = true};
    if (facts->machine && facts->machine->described)
        return imagine_launch(launch, facts->machine, override, err);
    if (!launch_read(launch, facts->env, settings, override, err))
        return false;
    if (override.imagined)
        return true;
    struct nesting *outer = &launch->outer;

    /* A child that has closed the lease's descriptor can outlive it. */
    outer->lease_ended = settings->lease_slots && outer->leased && outer->lease_holder.length > 0 &&
                         !lease_is_held(settings, outer->lease_holder);
    if (outer->lease_ended)
        outer->leased = outer->placed = false;
    /* A lease that is held already covers this process too, as does a grant of CTest's. */
    if (launch->outer.leased || idset_count(&launch->granted_gpus) > 0)
        facts->lease_slots = 0;
    return !facts->lease_slots || launch->ranks == 1 ||
           fail(err,
                "--lease cannot go with several ranks, since two jobs could each hold half of "
                "what both need; lease for the whole job: gpurun --lease mpirun -np %u gpurun "
                "%.100s",
                MAX(launch->ranks, 2), *settings->argv ? *settings->argv : "./test");
}

bool facts_read(struct facts *facts, struct settings *settings, const struct machine *machine,
                struct error *err)
{
    struct error cause;
    struct machine *own = &facts->read_machine;

    *facts = (struct facts){settings, machine, .env = env_copy(environ)};
    if (!facts->env)
        return fail_memory(err);
    facts->command = command_find(settings->argv, env_get(facts->env, "PATH"));
    if (!machine && (settings->machine_file ? machine_file_load(own, settings->machine_file, &cause)
                                            : machine_read(own, facts->env, &cause))) {
        facts->machine = own;
        if (!settings_match_gpus(settings, own, err) || !read_details(own, settings, err))
            return false;
    }
    facts->lease_slots = settings->lease_slots;
    if (settings->action != ACTION_TOPO && settings->action != ACTION_SHOW_CONFIG &&
        !read_launch(facts, machine, err))
        return false;
    facts->lacks_machine = !facts->machine;
    if (facts->lacks_machine)
        return fail(err, "%s", cause.text);
    if (!facts->machine->described)
        nesting_find_expired(&facts->launch.outer, facts->env, settings, facts->machine->boot_id);
    for (const char *const *name = facts->launch.outer.expired; *name; name++)
        env_remove(facts->env, *name);
    if (machine && !machine->described)
        program_read(&facts->program, "/proc/self/exe", NULL);
    else if (*settings->argv)
        program_read(&facts->program, *facts->command.argv, facts->command.path);
    return true;
}

void facts_free(struct facts *facts)
{
    machine_free(&facts->read_machine);
    launch_free(&facts->launch);
    free(facts->env);
}
