/* Reads a launch from variables, and plans it. The input's lines are the environment, in which
 * these stand for what a launch learns elsewhere:
 *
 *     FUZZ_ABSENT    a number whose bits take GPUs out of the node
 *     FUZZ_COMMAND   the launcher's command line
 *     FUZZ_CPUS      the process's affinity
 *     FUZZ_TARGET    the program's AMD code
 *     FUZZ_TASKMAP   Flux's answer */
#include "fuzz.h"

#include "launch/launcher.h"

#include <sched.h>
#include <sys/socket.h>

/* These replace libc's, so that the process is on the small node and has no ancestors. Their
 * parameters have reserved names there. */
/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name,readability-non-const-parameter)
 */
static _Thread_local struct idset affinity;

int sched_getaffinity(pid_t pid, size_t size, cpu_set_t *cpus)
{
    (void)pid;
    memcpy(cpus, &affinity, MIN(size, sizeof affinity));
    return 0;
}

int sched_setaffinity(pid_t pid, size_t size, const cpu_set_t *cpus)
{
    struct idset asked = {0};

    (void)pid;
    memcpy(&asked, cpus, MIN(size, sizeof asked));
    affinity = (struct idset){0};
    idset_add_range(&affinity, 0, NODE_CPUS);
    idset_intersect(&affinity, &asked);
    return 0;
}

pid_t getppid(void)
{
    return 0;
}

int gethostname(char *name, size_t size)
{
    text_copy(name, size, text_of("node"));
    return 0;
}

/* No input may reach a socket or start a program, should blank_outward() come to miss a way. */
ssize_t send(int fd, const void *bytes, size_t size, int flags)
{
    (void)fd, (void)bytes, (void)size, (void)flags;
    abort();
}

int pipe2(int ends[2], int flags)
{
    (void)ends, (void)flags;
    abort();
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name,readability-non-const-parameter) */

/* These variables name a descriptor, a job and a directory that are not the fuzzer's. */
static void blank_outward(char **env)
{
    for (; *env; env++)
        if (text_matches(text_of(*env), "PMI_FD=* FLUX_JOB_ID=* FLUX_JOB_TMPDIR=*"))
            **env = '\0';
}

static void start_on(struct text list)
{
    struct idset cpus;

    if (!idset_parse_list(list, &cpus) || idset_next(&cpus, 0) >= NODE_CPUS)
        idset_add_range(&cpus, 0, NODE_CPUS);
    sched_setaffinity(0, sizeof cpus, (const cpu_set_t *)&cpus);
}

extern const struct launcher open_mpi_launcher;

/* Reads the words as those of Open MPI's process. */
static void read_command(char *const *env, const char *line)
{
    AUTO_FREE char *text = strdup(line);
    struct launch launch = {0};

    assert(text);
    for (char *blank = text; (blank = strchr(blank, ' '));)
        *blank = '\n';
    AUTO(lines) words = lines_split((const uint8_t *)text, strlen(text));
    struct reader reader = {env, .launcher = &open_mpi_launcher, .commands = {words.at},
                            .environments = {words.at}};

    idset_add(&launch.own_cpus, 0);
    open_mpi_launcher.read_requests(&reader, &launch);
    assert(launch.cores_per_rank <= IDSET_LIMIT);
}

static struct program imagine_program(struct text target)
{
    struct program program = {.target_count = target.length > 0};

    text_copy(program.targets[0].id, sizeof program.targets[0].id, target);
    return program;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    AUTO(lines) env = lines_split(data, size);
    AUTO(settings) settings = {0};
    AUTO(machine) machine = {0};
    struct facts facts = {&settings, &machine, env.at,
                          .program = imagine_program(env_text(env.at, "FUZZ_TARGET"))};
    AUTO(launch) launch = {0};
    const char *taskmap = env_get(env.at, "FUZZ_TASKMAP");
    const char *command = env_get(env.at, "FUZZ_COMMAND");
    struct error err = {0};

    blank_outward(env.at);
    if (taskmap)
        assert(flux_count_neighbours(taskmap, env_number(env.at, "FLUX_TASK_RANK"), NULL) <=
               MAX_RANKS);
    if (command)
        read_command(env.at, command);
    start_on(env_text(env.at, "FUZZ_CPUS"));
    const struct idset started_on = affinity;
    bool read = settings_read(&settings, (char *[]){NULL}, env.at, &err) &&
                launch_read(&launch, env.at, &settings,
                            (struct launch_override){settings.has_rank, settings.rank,
                                                     .ranks = settings.ranks},
                            &err);

    assert(idset_equal(&affinity, &started_on));
    if (!read) {
        assert(*err.text);
        return 0;
    }
    assert(launch.ranks <= MAX_RANKS &&
           (launch.ranks == RANKS_UNKNOWN || launch.rank < launch.ranks));
    if (settings.lease_slots && launch.ranks != 1) /* a launch refuses this */
        return 0;
    node_make(&machine, env_number(env.at, "FUZZ_ABSENT"));
    nesting_find_expired(&launch.outer, env.at, &settings, "");
    facts.launch = launch;
    facts.lease_slots = launch.outer.leased ? 0 : settings.lease_slots;
    plan_verify(&facts);
    return 0;
}
