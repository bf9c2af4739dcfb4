/* The command runs below a keeper, a process that adopts its orphans. So the keeper's descendants
 * are exactly the command's processes, even those that have left its process group, as `timeout`
 * and many test scripts do. */
#include "cli/supervisor.h"

#include "extract/source/file.h"

#include <errno.h>
#include <glob.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum { GRACE_MS = 2000, KILL_MS = 5000, CHECK_MS = 20, LAST_WORDS_SIZE = 400, NOT_STARTED = 127 };

struct FcSupervisor {
    pid_t keeper;
    int status;
    FILE *output; /* NULL unless it is kept aside */
};

static int shell_status(int wait_status)
{
    return WIFSIGNALED(wait_status) ? 128 + WTERMSIG(wait_status) : WEXITSTATUS(wait_status);
}

static G_NORETURN void keep(const char *program, char **command, const sigset_t *mask, int output)
{
    int status = 0;

    prctl(PR_SET_CHILD_SUBREAPER, 1);
    dup2(output, STDOUT_FILENO);
    dup2(output, STDERR_FILENO);
    pid_t child = fork();
    if (child == 0) {
        sigprocmask(SIG_SETMASK, mask, NULL);
        execvp(program, command);
    }
    if (child <= 0) {
        perror(program);
        _exit(NOT_STARTED);
    }
    while (wait(&status) != child)
        continue;
    while (waitpid(-1, NULL, WNOHANG) > 0)
        continue;
    _exit(shell_status(status));
}

FcSupervisor *fc_supervisor_start(char **command, const sigset_t *mask, GError **error)
{
    g_autofree char *program = g_find_program_in_path(command[0]);
    g_autoptr(FcSupervisor) supervisor = g_new0(FcSupervisor, 1);

    if (!program && fc_is_file(command[0])) {
        fc_fail(error, command[0], 0,
                "is not executable, or not on PATH\nRun `chmod +x` on it, and give it with its "
                "folder, as in ./run.sh.");
        return NULL;
    }
    if (!program) {
        fc_fail(error, command[0], 0,
                "there is no such program\nGive the command that starts GenProg, as in "
                "`fixcast watch -- repair configuration`.");
        return NULL;
    }
    signal(SIGCHLD, SIG_DFL); /* an inherited SIG_IGN would discard the exit statuses */
    supervisor->status = -1;
    supervisor->output = isatty(STDERR_FILENO) ? tmpfile() : NULL;
    supervisor->keeper = fork();
    if (supervisor->keeper == 0)
        keep(program, command, mask,
             supervisor->output ? fileno(supervisor->output) : STDERR_FILENO);
    if (supervisor->keeper > 0)
        return g_steal_pointer(&supervisor);
    fc_fail(error, command[0], 0, "cannot be started: %s\nCheck the limit on processes.",
            g_strerror(errno));
    return NULL;
}

void fc_supervisor_free(FcSupervisor *supervisor)
{
    if (supervisor->output)
        fclose(supervisor->output);
    g_free(supervisor);
}

static void reap_keeper(FcSupervisor *supervisor, int flags)
{
    int status = 0;
    if (supervisor->status < 0 && waitpid(supervisor->keeper, &status, flags) > 0)
        supervisor->status = shell_status(status);
}

int fc_supervisor_status(FcSupervisor *supervisor)
{
    reap_keeper(supervisor, WNOHANG);
    return supervisor->status;
}

/* 0 for a process that has ended, whether or not it has been reaped. */
static pid_t parent_of(pid_t process)
{
    g_autofree char *path = g_strdup_printf("/proc/%d/stat", process);
    char buffer[256];
    FcSpan text = fc_read_head(path, buffer, sizeof buffer);
    int parent = 0;

    /* PID (NAME) STATE PARENT, where NAME may hold anything. */
    text.start = memrchr(buffer, ')', fc_span_length(text));
    if (!text.start || !fc_span_skip(&text, ")") || fc_span_is(fc_span_take_word(&text), "Z"))
        return 0;
    fc_span_skip_blanks(&text);
    return fc_span_take_int(&text, &parent) ? parent : 0;
}

static bool is_kept(const FcSupervisor *supervisor, pid_t process)
{
    do
        process = parent_of(process);
    while (process > 0 && process != supervisor->keeper);
    return process > 0;
}

static pid_t process_in(const char *proc_path)
{
    return (pid_t)strtol(proc_path + strlen("/proc/"), NULL, 10);
}

/* Signals the command's live processes outside one process group, and counts them. */
static int signal_all(const FcSupervisor *supervisor, int signal_number, pid_t spared_group)
{
    g_autoptr(GArray) kept = g_array_new(false, false, sizeof(pid_t));
    glob_t found = {0};

    if (supervisor->status < 0) /* after that, the keeper's id may be another's */
        glob("/proc/[0-9]*", GLOB_NOSORT, NULL, &found);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        pid_t process = process_in(found.gl_pathv[i]);
        if (is_kept(supervisor, process) && getpgid(process) != spared_group)
            g_array_append_val(kept, process);
    }
    globfree(&found);
    for (size_t i = 0; i < kept->len; i++)
        kill(g_array_index(kept, pid_t, i), signal_number);
    return (int)kept->len;
}

void fc_supervisor_pass_on(const FcSupervisor *supervisor, int signal_number, bool is_terminals)
{
    signal_all(supervisor, signal_number, is_terminals ? getpgrp() : 0);
}

static void signal_until_gone(const FcSupervisor *supervisor, int signal_number, int milliseconds)
{
    for (; milliseconds > 0 && signal_all(supervisor, signal_number, 0) > 0;
         milliseconds -= CHECK_MS)
        g_usleep(CHECK_MS * G_TIME_SPAN_MILLISECOND);
}

void fc_supervisor_stop(FcSupervisor *supervisor)
{
    siginfo_t ignored;

    if (fc_supervisor_status(supervisor) >= 0)
        return;
    /* Paused, the keeper outlives the command, and so no orphan slips away. */
    kill(supervisor->keeper, SIGSTOP);
    waitid(P_PID, (id_t)supervisor->keeper, &ignored, WSTOPPED | WEXITED | WNOWAIT);
    signal_all(supervisor, SIGTERM, 0);
    signal_until_gone(supervisor, 0, GRACE_MS);
    signal_until_gone(supervisor, SIGKILL, KILL_MS);
    kill(supervisor->keeper, SIGCONT);
    reap_keeper(supervisor, 0);
}

bool fc_supervisor_has_rival(const FcSupervisor *supervisor, const char *path)
{
    char *wanted = realpath(path, NULL);
    glob_t found = {0};
    bool has_rival = false;

    glob("/proc/[0-9]*/fd/*", GLOB_NOSORT, NULL, &found);
    for (size_t i = 0; i < found.gl_pathc && !has_rival; i++) {
        const char *descriptor = found.gl_pathv[i];
        g_autofree char *target = g_file_read_link(descriptor, NULL);
        struct stat link; /* its permissions say how the file was opened */

        has_rival = target && g_strcmp0(target, wanted) == 0 && lstat(descriptor, &link) == 0 &&
                    (link.st_mode & S_IWUSR) && !is_kept(supervisor, process_in(descriptor)) &&
                    parent_of(process_in(descriptor)) > 0;
    }
    globfree(&found);
    free(wanted);
    return has_rival;
}

char *fc_supervisor_last_words(const FcSupervisor *supervisor)
{
    char buffer[LAST_WORDS_SIZE];
    struct stat file;

    if (!supervisor->output || fstat(fileno(supervisor->output), &file) != 0)
        return NULL;
    ssize_t length = pread(fileno(supervisor->output), buffer, sizeof buffer,
                           MAX(file.st_size - LAST_WORDS_SIZE, 0));
    FcSpan text = fc_span_trim((FcSpan){buffer, buffer + MAX(length, 0)});
    const char *newline = memrchr(text.start, '\n', fc_span_length(text));

    text.start = newline ? newline + 1 : text.start;
    return fc_span_length(text) > 0 ? fc_span_copy(text) : NULL;
}
