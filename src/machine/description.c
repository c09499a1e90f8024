/* Reading a description. hwloc trusts its input, and aborts or crashes on some damaged files, so it
 * reads them in a child process, which sends back the machine. */
#include "machine/description.h"

#include "machine/description_parts.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>

enum { MAX_MIB = 64, MAX_BYTES = MAX_MIB << 20, WRITER_WAIT_MS = 1000, PARSE_SECONDS = 30 };

static void take_allowed_sets(struct machine *machine, const struct survey *survey)
{
    const struct hwloc *hwloc = &survey->hwloc;
    const struct topology *topology = &machine->topology;
    hwloc_const_nodeset_t nodes = hwloc->hwloc_topology_get_allowed_nodeset(survey->handle);

    machine->allowed_cpus =
        survey_cpus(survey, topology, hwloc->hwloc_topology_get_allowed_cpuset(survey->handle));
    for (unsigned i = 0; i < topology->count.numas; i++)
        if (!hwloc->hwloc_bitmap_isset(nodes, topology->numas[i].os_node))
            idset_add(&machine->barred_nodes, topology->numas[i].os_node);
}

static bool read_directory(struct machine *machine, const char *root, struct error *err)
{
    if (!machine_read_gpus(machine, root, (char *[]){NULL}, err))
        return false;
    if (machine->gpu_count == 0)
        machine->unknowns = "the directory names no usable GPU in sys/class/kfd or in "
                            "proc/driver/nvidia, so it does not tell whether the node has one";
    return machine_read_details(machine, root, err);
}

static bool read_devices(struct machine *machine, const struct survey *survey, struct error *err)
{
    if (!survey_flatten(survey, &machine->topology, err))
        return false;
    if (survey->root)
        return read_directory(machine, survey->root, err);
    return (records_present(survey) ? records_read : lstopo_read)(machine, survey, err);
}

bool description_parse(struct machine *machine, struct survey *survey, struct survey_source source,
                       struct error *err)
{
    struct idset online = {0};

    source.whole = !source.root;
    if (!survey_make(survey, source, err)) {
        struct text start = text_of(source.xml);

        if (survey->handle && text_skip(&start, "<topology version=\"3"))
            return fail(err,
                        "it is in the XML format of hwloc 3, which the hwloc here cannot read; "
                        "write it with lstopo --export-xml-flags v2, or with gpurun --save");
        return survey->handle && source.xml ? fail(err, "hwloc finds its XML damaged") : false;
    }
    if (!read_devices(machine, survey, err))
        return false;
    if (!records_present(survey))
        take_allowed_sets(machine, survey);
    topology_add_cpus(&machine->topology,
                      (struct core_span){0, (uint16_t)machine->topology.count.cores}, &online);
    idset_intersect(&machine->allowed_cpus, &online);
    machine->described = true;
    return idset_count(&machine->allowed_cpus) > 0 || fail(err, "it allows none of its CPUs");
}

/* The child's answer. The machine's arrays follow it. */
struct answer {
    bool parsed;
    struct error err;
    struct machine machine; /* `unknowns` is a literal, so it is valid in the parent too */
};

static _Noreturn void answer_parent(struct survey_source source, FILE *to_parent)
{
    struct survey survey = {0}; /* the exit frees it faster */
    struct answer answer = {0};
    const struct machine *machine = &answer.machine;

    dup2(open("/dev/null", O_WRONLY), STDERR_FILENO);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    setrlimit(RLIMIT_CPU, &(struct rlimit){PARSE_SECONDS, PARSE_SECONDS});
    answer.parsed = description_parse(&answer.machine, &survey, source, &answer.err);
    fwrite(&answer, sizeof answer, 1, to_parent);
    if (answer.parsed)
        fwrite(machine->topology.block, topology_size(machine->topology.count), 1, to_parent);
    for (unsigned i = 0; i < machine->gpu_count; i++)
        fwrite(&machine->gpus[i], sizeof(struct gpu), 1, to_parent);
    for (unsigned i = 0; i < machine->nic_count; i++)
        fwrite(&machine->nics[i], sizeof(struct nic), 1, to_parent);
    _exit(fflush(to_parent) != 0);
}

static bool receive(void *value, size_t size, FILE *from_child, struct error *err)
{
    return fread(value, size, 1, from_child) == 1 ||
           fail(err, "it is damaged: hwloc did not survive reading it");
}

static bool receive_machine(struct machine *machine, FILE *from_child, struct error *err)
{
    struct answer answer;
    struct gpu gpu;
    struct nic nic;

    if (!receive(&answer, sizeof answer, from_child, err))
        return false;
    if (!answer.parsed)
        return fail(err, "%s", answer.err.text);
    *machine = answer.machine;
    machine->topology = (struct topology){0};
    machine->gpus = NULL;
    machine->nics = NULL;
    machine->gpu_count = machine->nic_count = 0;
    bool whole =
        topology_allocate(&machine->topology, answer.machine.topology.count, err) &&
        receive(machine->topology.block, topology_size(machine->topology.count), from_child, err);

    for (unsigned i = 0; whole && i < answer.machine.gpu_count; i++)
        whole = receive(&gpu, sizeof gpu, from_child, err) && machine_add_gpu(machine, &gpu, err);
    for (unsigned i = 0; whole && i < answer.machine.nic_count; i++)
        whole = receive(&nic, sizeof nic, from_child, err) && machine_add_nic(machine, &nic, err);
    return whole;
}

static bool parse_in_child(struct machine *machine, struct survey_source source, struct error *err)
{
    int ends[2];

    if (pipe2(ends, O_CLOEXEC) != 0)
        return fail(err, "cannot make a pipe: %s", strerror(errno));
    pid_t child = fork();
    FILE *stream = child < 0 ? NULL : child == 0 ? fdopen(ends[1], "w") : fdopen(ends[0], "r");
    int error = errno;

    close(ends[child != 0]);
    if (child == 0 && stream)
        answer_parent(source, stream);
    if (child == 0)
        _exit(EXIT_FAILURE);
    bool received = stream ? receive_machine(machine, stream, err)
                           : fail(err, "cannot start a process to read it: %s", strerror(error));

    if (stream)
        fclose(stream);
    else
        close(ends[0]);
    if (child > 0)
        TEMP_FAILURE_RETRY(waitpid(child, NULL, 0));
    return received;
}

/* Reads into a buffer of MAX_BYTES + 1, of which only what is used costs memory. */
static bool read_text(int fd, char *text, size_t *length, struct error *err)
{
    ssize_t got = 1;

    /* A FIFO that nobody opens for writing reads as empty; a slow writer is waited for. */
    poll(&(struct pollfd){fd, POLLIN, 0}, 1, WRITER_WAIT_MS);
    fcntl(fd, F_SETFL, 0);
    for (*length = 0; got > 0 && *length <= MAX_BYTES; *length += (size_t)got)
        if ((got = TEMP_FAILURE_RETRY(read(fd, text + *length, MAX_BYTES + 1 - *length))) < 0)
            return fail(err, "%s", strerror(errno));
    return true;
}

static bool load(struct machine *machine, const char *path, struct error *err)
{
    AUTO_CLOSE int fd = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC | O_NOCTTY);
    struct stat status;

    if (fd < 0 || fstat(fd, &status) != 0)
        return fail(err, "%s", strerror(errno));
    if (S_ISDIR(status.st_mode))
        return faccessat(fd, "sys/devices/system/cpu", R_OK, 0) == 0
                   ? parse_in_child(machine, (struct survey_source){.root = path}, err)
                   : fail(err, "it is a directory without sys/devices/system/cpu");
    AUTO_FREE char *text = malloc(MAX_BYTES + 1);
    size_t length = (size_t)status.st_size;

    if (!text)
        return fail_memory(err);
    if (length <= MAX_BYTES && !read_text(fd, text, &length, err))
        return false;
    if (length > MAX_BYTES)
        return fail(err, "it is larger than the limit of %d MiB", MAX_MIB);
    text[length] = '\0';
    return description_tidy(text, length, err) &&
           parse_in_child(machine, (struct survey_source){.xml = text}, err);
}

bool description_load(struct machine *machine, const char *path, struct error *err)
{
    struct error cause;

    return load(machine, path, &cause) ||
           fail(err, "cannot use the machine file %.250s: %s", path, cause.text);
}
