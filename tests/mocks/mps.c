/* A stand-in for nvidia-cuda-mps-control, modelled on that of driver 580, and under the name
 * mps-client for a CUDA program.
 *
 * mps-client [FILE]   prints what it reached as JSON, and holds on until FILE exists
 * MOCK_MPS_JOURNAL    a file that gets a line for each event in a daemon's life
 * MOCK_MPS_FAULT      "daemon" or "server" does not start; "slow" listens late; "stubborn" ignores
 *                     SIGTERM; "terminate" cannot end a client's work
 */
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MAX_CLIENTS = 48, LINE = 1024, MAX_PAUSES = 30000 };

static struct pollfd watches[1 + MAX_CLIENTS];
static int client_pids[1 + MAX_CLIENTS];
static unsigned watch_count = 1;
static pid_t server;
static bool quitting;

static const char *variable(const char *name, const char *otherwise)
{
    const char *value = getenv(name);

    return value ? value : otherwise;
}

static const char *pipes(void)
{
    return variable("CUDA_MPS_PIPE_DIRECTORY", "/tmp/nvidia-mps");
}

static bool has_fault(const char *name)
{
    return strcmp(variable("MOCK_MPS_FAULT", ""), name) == 0;
}

static int create(const char *directory, const char *name)
{
    char path[LINE];

    snprintf(path, sizeof path, "%s/%s", directory, name);
    return open(path, O_WRONLY | O_CREAT | O_APPEND, 0666);
}

static void log_line(const char *log, const char *line)
{
    dprintf(create(variable("CUDA_MPS_LOG_DIRECTORY", "/nonexistent"), log),
            "[2025-01-01 00:00:00.000 Other %d] %s\n", getpid(), line);
}

static void journal(const char *event, int client)
{
    int fd = open(variable("MOCK_MPS_JOURNAL", "/dev/null"), O_WRONLY | O_CREAT | O_APPEND, 0666);

    dprintf(fd, "%s %d %d\n", event, getpid(), client);
    close(fd);
}

/* -1 also if the path is too long. */
static int control_socket(bool listens)
{
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    const struct sockaddr *generic = (const struct sockaddr *)&address;
    int fd = socket(AF_UNIX, SOCK_SEQPACKET, 0);

    if (snprintf(address.sun_path, sizeof address.sun_path, "%s/control", pipes()) >=
        (int)sizeof address.sun_path)
        return -1;
    if (listens)
        return bind(fd, generic, sizeof address) == 0 && listen(fd, SOMAXCONN) == 0 ? fd : -1;
    return connect(fd, generic, sizeof address) == 0 ? fd : -1;
}

/* It outlives a daemon that is killed. */
static void server_start(void)
{
    if (server)
        return;
    log_line("server.log", has_fault("server") ? "Failed to start : no device" : "Startup");
    if (has_fault("server") || (server = fork()) != 0)
        return;
    for (int fd = STDERR_FILENO + 1; fd < 2 * MAX_CLIENTS; fd++)
        close(fd);
    for (;;)
        pause();
}

static unsigned client_find(const char *pid)
{
    unsigned at = watch_count - 1;

    while (at > 0 && client_pids[at] != strtol(pid, NULL, 10))
        at--;
    return at;
}

/* Under the fault "late", this client seems to connect only once another's work has been ended. */
static bool is_oldest_client(unsigned at)
{
    for (unsigned other = 1; other < watch_count; other++)
        if (client_pids[other] < client_pids[at])
            return false;
    return true;
}

static bool terminated_any;

/* False if the connection is to stay open. */
static bool answer(int fd, const char *command)
{
    if (strncmp(command, "client ", strlen("client ")) == 0) {
        server_start();
        if (!server || quitting || watch_count > MAX_CLIENTS) {
            dprintf(fd, "\"error\": 805");
            return true;
        }
        dprintf(fd, "\"daemon\": %d, \"daemon_gpus\": \"%s\", \"daemon_percent\": %s", getpid(),
                variable("CUDA_VISIBLE_DEVICES", "all"),
                variable("CUDA_MPS_ACTIVE_THREAD_PERCENTAGE", "100"));
        client_pids[watch_count] = (int)strtol(strchr(command, ' '), NULL, 10);
        watches[watch_count++] = (struct pollfd){fd, POLLIN, 0};
        return false;
    }
    if (strstr(command, "start_server -uid ")) {
        server_start();
    } else if (strstr(command, "get_server_list")) {
        if (server)
            dprintf(fd, "%d\n", server);
    } else if (strstr(command, "get_client_list ")) {
        for (unsigned at = 1; at < watch_count; at++)
            if (terminated_any || !has_fault("late") || !is_oldest_client(at))
                dprintf(fd, "%d\n", client_pids[at]);
    } else if (strstr(command, "terminate_client ")) {
        unsigned at = has_fault("terminate") ? 0 : client_find(strrchr(command, ' '));

        if (at > 0)
            journal("terminated", client_pids[at]);
        terminated_any |= at > 0;
        dprintf(fd, "%d\n", at == 0);
    } else if (strstr(command, "quit")) {
        journal("quit", 0);
        quitting = true;
    } else {
        dprintf(fd, "Unknown command\n");
    }
    return true;
}

static int daemon_serve(void)
{
    while (!quitting || watch_count > 1) {
        char command[LINE] = "";

        poll(watches, watch_count, -1);
        for (unsigned at = watch_count - 1; at > 0; at--)
            if (watches[at].revents) {
                close(watches[at].fd);
                watches[at] = watches[--watch_count];
                client_pids[at] = client_pids[watch_count];
            }
        int fd = watches[0].revents ? accept(watches[0].fd, NULL, NULL) : -1;

        if (fd >= 0 && (recv(fd, command, sizeof command - 1, 0) <= 0 || answer(fd, command)))
            close(fd);
    }
    if (server && kill(server, SIGKILL) == 0)
        waitpid(server, NULL, 0);
    return 0;
}

/* It keeps the caller's output open, which is the worst that a daemon can do to a launcher. */
static int daemon_start(void)
{
    if (fork() != 0)
        return 0;
    setsid();
    signal(SIGPIPE, SIG_IGN);
    if (has_fault("stubborn"))
        signal(SIGTERM, SIG_IGN);
    if (has_fault("slow"))
        poll(NULL, 0, 100);
    if (has_fault("daemon") ||
        fcntl(create(pipes(), "control_lock"), F_SETLK, &(struct flock){.l_type = F_WRLCK}) != 0 ||
        (watches[0] = (struct pollfd){control_socket(true), POLLIN, 0}).fd < 0) {
        log_line("control.log", "An instance of this daemon is already running");
        return 1;
    }
    dprintf(create(pipes(), "nvidia-cuda-mps-control.pid"), "%d", getpid());
    dprintf(create(pipes(), "list"), "%s", variable("CUDA_VISIBLE_DEVICES", "")); /* for nvidia.c */
    log_line("control.log", "Starting control daemon");
    journal("started", 0);
    return daemon_serve();
}

static int command_send(void)
{
    char line[LINE];
    int fd = control_socket(false);

    if (fd < 0) {
        fputs("Cannot find MPS control daemon process\n", stderr);
        return 1;
    }
    if (fgets(line, sizeof line, stdin))
        dprintf(fd, "%s", line);
    for (ssize_t got; (got = recv(fd, line, sizeof line, 0)) > 0;)
        printf("%.*s", (int)got, line);
    return 0;
}

/* Like CUDA, it says nothing of a daemon that it cannot reach. */
static int client_run(const char *awaited)
{
    char reached[LINE] = "\"daemon\": null";
    struct pollfd daemon = {control_socket(false), POLLIN, 0};

    open("/dev/nvidiactl", O_RDONLY);
    if (daemon.fd >= 0) {
        memset(reached, 0, sizeof reached);
        dprintf(daemon.fd, "client %d", getpid());
        recv(daemon.fd, reached, sizeof reached - 1, 0);
    }
    printf("{\"pid\": %d, %s, \"pipes\": \"%s\", \"gpus\": \"%s\", \"percent\": %s}\n", getpid(),
           reached, pipes(), variable("CUDA_VISIBLE_DEVICES", "all"),
           variable("CUDA_MPS_ACTIVE_THREAD_PERCENTAGE", "null"));
    fflush(stdout);
    for (int i = 0; i < MAX_PAUSES && awaited && access(awaited, F_OK) != 0; i++)
        poll(NULL, 0, 5);
    if (poll(&daemon, 1, 0) == 0)
        return 0;
    fputs("mps-client: lost its daemon\n", stderr);
    return 1;
}

int main(int argc, char **argv)
{
    if (strstr(argv[0], "mps-client"))
        return client_run(argv[1]);
    return argc == 2 && strcmp(argv[1], "-d") == 0 ? daemon_start() : command_send();
}
