#include "cli/destination.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/stat.h>
#include <unistd.h>

/* For the signal handler: the results, and the held-out forecasts. */
static char *volatile drafts[2];

static void remove_drafts(int signal_number)
{
    for (size_t i = 0; i < G_N_ELEMENTS(drafts); i++)
        if (drafts[i])
            unlink(drafts[i]);
    raise(signal_number);
}

static void track_draft(const char *old, char *draft)
{
    static const int signals[] = {SIGINT, SIGQUIT, SIGTERM, SIGHUP, SIGPIPE};
    struct sigaction action = {.sa_handler = remove_drafts, .sa_flags = (int)SA_RESETHAND}, before;

    drafts[drafts[0] == old ? 0 : 1] = draft;
    for (size_t i = 0; i < G_N_ELEMENTS(signals); i++)
        if (sigaction(signals[i], NULL, &before) == 0 && before.sa_handler != SIG_IGN)
            sigaction(signals[i], &action, NULL);
}

static bool cannot_write(const FcDestination *destination, int error_number, GError **error)
{
    return fc_fail(error, destination->path ? destination->path : "standard output", 0,
                   "cannot be written: %s\nCheck the folder, its permissions and its free space.",
                   g_strerror(error_number));
}

/* The draft lies beside the file that a link leads to, and takes that file's permissions. */
static int open_draft(FcDestination *destination, const struct stat *existing)
{
    destination->target =
        existing ? realpath(destination->path, NULL) : g_strdup(destination->path);
    if (!destination->target)
        return -1;
    destination->draft = g_strconcat(destination->target, ".XXXXXX", NULL);
    track_draft(NULL, destination->draft); /* a signal may come as the file is made */
    int descriptor = g_mkstemp_full(destination->draft, O_WRONLY | O_CLOEXEC, 0666);
    if (descriptor >= 0 && existing)
        fchmod(descriptor, existing->st_mode & 0777);
    return descriptor;
}

FcDestination *fc_destination_open(const char *path, GError **error)
{
    g_autoptr(FcDestination) destination = g_new0(FcDestination, 1);
    struct stat status;

    if (!path || g_str_equal(path, "-") || g_str_equal(path, "/dev/stdout")) {
        static char buffer[sizeof destination->buffer]; /* the stream outlives the destination */
        if (!isatty(STDOUT_FILENO))
            setvbuf(stdout, buffer, _IOFBF, sizeof buffer);
        destination->stream = stdout;
        return g_steal_pointer(&destination);
    }
    destination->path = g_strdup(path);
    bool exists = stat(path, &status) == 0;
    int descriptor = exists && !S_ISREG(status.st_mode)
                         ? open(path, O_WRONLY | O_CLOEXEC)
                         : open_draft(destination, exists ? &status : NULL);
    destination->stream = descriptor >= 0 ? fdopen(descriptor, "w") : NULL;
    if (!destination->stream) {
        cannot_write(destination, errno, error);
        return NULL;
    }
    setvbuf(destination->stream, destination->buffer, isatty(descriptor) ? _IOLBF : _IOFBF,
            sizeof destination->buffer);
    return g_steal_pointer(&destination);
}

void fc_destination_write(FcDestination *destination, const GString *text)
{
    if (!destination->error_number &&
        fwrite(text->str, 1, text->len, destination->stream) < text->len)
        destination->error_number = errno;
}

static void forget_draft(FcDestination *destination)
{
    track_draft(destination->draft, NULL);
    g_clear_pointer(&destination->draft, g_free);
}

bool fc_destination_commit(FcDestination *destination, GError **error)
{
    if (destination->error_number)
        return cannot_write(destination, destination->error_number, error);
    if (fflush(destination->stream) != 0)
        return cannot_write(destination, errno, error);
    if (!destination->draft)
        return true;
    if (fsync(fileno(destination->stream)) != 0 ||
        rename(destination->draft, destination->target) != 0)
        return cannot_write(destination, errno, error);
    forget_draft(destination);
    return true;
}

void fc_destination_free(FcDestination *destination)
{
    if (destination->stream && destination->stream != stdout)
        fclose(destination->stream);
    if (destination->draft) {
        unlink(destination->draft);
        forget_draft(destination);
    }
    g_free(destination->target);
    g_free(destination->path);
    g_free(destination);
}
