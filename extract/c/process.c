#include "extract/c/process.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

struct FcProcess {
    GPid pid;
    int socket; /* not a pipe, so that writing to a dead worker raises no SIGPIPE */
    bool is_busy, has_died;
};

FcProcess *fc_process_start(const char *path, GError **error)
{
    g_autoptr(GError) cause = NULL;
    const char *arguments[] = {path, NULL};
    int ends[2];
    GPid pid = 0;

    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) {
        fc_fail(error, NULL, 0, "cannot start the C parser: %s\nTry fewer --jobs.",
                g_strerror(errno));
        return NULL;
    }
    /* Leaving descriptors open lets GLib use posix_spawn. Ours all close on exec. */
    GSpawnFlags flags =
        G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_LEAVE_DESCRIPTORS_OPEN | G_SPAWN_STDERR_TO_DEV_NULL;
    bool has_started = g_spawn_async_with_fds(NULL, (char **)arguments, NULL, flags, NULL, NULL,
                                              &pid, ends[1], ends[1], -1, &cause);
    close(ends[1]);
    if (!has_started) {
        close(ends[0]);
        fc_fail(error, NULL, 0,
                "cannot start the C parser: %s\nKeep fixcast-worker beside fixcast.",
                cause->message);
        return NULL;
    }
    FcProcess *process = g_new(FcProcess, 1);
    *process = (FcProcess){.pid = pid, .socket = ends[0]};
    return process;
}

typedef enum { ANSWERED, DIED, OVERRAN } Outcome;

/* Time is counted in slices, not by the clock, which runs on while Ctrl-Z holds the job. */
static Outcome receive_line(const FcProcess *process, GString *line, double seconds)
{
    const double slice_ms = 100;
    double left = seconds * 1000;

    while (line->len == 0 || line->str[line->len - 1] != '\n') {
        struct pollfd watched = {.fd = process->socket, .events = POLLIN};
        int slice = (int)MIN(left, slice_ms);
        char chunk[16384];

        if (slice == 0)
            return OVERRAN;
        if (poll(&watched, 1, slice) <= 0) {
            left -= slice;
            continue;
        }
        ssize_t n = read(process->socket, chunk, sizeof chunk);
        if (n <= 0)
            return DIED;
        g_string_append_len(line, chunk, n);
    }
    return ANSWERED;
}

cJSON *fc_process_ask(FcProcess *process, const cJSON *request, double seconds, GError **error)
{
    g_autoptr(GString) line = g_string_new(NULL);

    fc_json_append(line, request);
    g_string_append_c(line, '\n');
    bool is_sent = send(process->socket, line->str, line->len, MSG_NOSIGNAL) == (ssize_t)line->len;
    Outcome outcome = is_sent ? receive_line(process, g_string_truncate(line, 0), seconds) : DIED;
    cJSON *reply = outcome == ANSWERED ? fc_json_parse(line->str, line->len, NULL) : NULL;

    process->is_busy = !reply;
    process->has_died = outcome == DIED;
    if (outcome == OVERRAN)
        fc_fail(
            error, NULL, 0,
            "the C parser did not finish within %g s\nIf the file is sound, raise --parse-timeout.",
            seconds);
    else if (!reply)
        fc_fail(error, NULL, 0,
                "the C parser crashed, or needed more than %d GiB\n"
                "Check that `clang -fsyntax-only` can read the file.",
                FC_WORKER_MEMORY_GIB);
    return reply;
}

void fc_process_dismiss(FcProcess *process)
{
    shutdown(process->socket, SHUT_WR); /* an idle worker ends when its input does */
}

bool fc_process_has_died(const FcProcess *process)
{
    return process->has_died;
}

void fc_process_free(FcProcess *process)
{
    close(process->socket);
    if (process->is_busy)
        kill(process->pid, SIGKILL);
    waitpid(process->pid, NULL, 0);
    g_free(process);
}
