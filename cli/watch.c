#include "cli/outlook.h"
#include "cli/report/live.h"
#include "cli/screen.h"

#include <math.h>
#include <poll.h>
#include <sys/signalfd.h>
#include <unistd.h>

enum {
    MIN_PAUSE_MS = 100,
    PAUSE_PER_WORK = 20, /* so a huge, busy log takes a twentieth of a core at most */
    RECHECK_MS = 10000,  /* a network file system gives no notice of another machine's writes */
    NEXT_SEED_MS = 1500, /* a script that runs seeds in turn starts the next within this */
};

typedef struct {
    const FcContext *context;
    FcAdviser *adviser;
    FcFollower *follower;
    FcSupervisor *supervisor; /* NULL without a command */
    FcScreen *screen;
    GPtrArray *forecasts; /* the latest */
    char **command;
    const char *path;
    int signals;             /* a descriptor */
    int interruption;        /* the last signal that asked for an end, or 0 */
    gint64 began, last_live; /* in monotonic microseconds */
    bool has_stopped;
} Watch;

static void clear_watch(Watch *watch)
{
    g_clear_pointer(&watch->forecasts, g_ptr_array_unref);
    g_clear_pointer(&watch->screen, fc_screen_free);
    g_clear_pointer(&watch->supervisor, fc_supervisor_free);
    g_clear_pointer(&watch->follower, fc_follower_free);
    g_clear_pointer(&watch->adviser, fc_adviser_free);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Watch, clear_watch)

static int milliseconds_since(gint64 time)
{
    return (int)MIN((g_get_monotonic_time() - time) / 1000, G_MAXINT / PAUSE_PER_WORK);
}

static void report_failure(void *data, const GError *error)
{
    const Watch *watch = data;
    FcSink output = fc_output_sink(watch->context->output);

    fc_screen_clear(watch->screen);
    output.failure(output.data, error);
}

static size_t count(const Watch *watch, const char *field, const char *value)
{
    size_t n = 0;

    for (size_t i = 0; i < watch->forecasts->len; i++) {
        const FcRecord *forecast = watch->forecasts->pdata[i];
        n += fc_is_run_forecast(forecast) &&
             g_strcmp0(fc_json_text(forecast->fields, field), value) == 0;
    }
    return n;
}

/* A search that has found a repair may be minimising it, and one past its last generation is
 * writing its ending. */
static bool is_hopeless(const Watch *watch)
{
    size_t n_live = count(watch, "status", "incomplete"), n_ending = 0;

    for (size_t i = 0; i < watch->forecasts->len; i++) {
        const cJSON *fields = ((const FcRecord *)watch->forecasts->pdata[i])->fields;
        n_ending += g_strcmp0(fc_json_text(fields, "verdict"), "hand-over") == 0 &&
                    fc_json_number(fields, "generations_left") == 0 &&
                    fc_json_number(fields, "seconds_left") != 0;
    }
    return n_live > n_ending && count(watch, "verdict", "hand-over") == n_live &&
           count(watch, "status", "repaired") == 0;
}

static bool refresh(Watch *watch, GError **error)
{
    g_autoptr(GPtrArray) followed = fc_follower_read(
        watch->follower, watch->supervisor, (FcSink){.failure = report_failure, .data = watch});

    watch->adviser->forecaster.limit.elapsed =
        watch->context->options->forecast.elapsed +
        (double)(g_get_monotonic_time() - watch->began) / G_USEC_PER_SEC;
    g_clear_pointer(&watch->forecasts, g_ptr_array_unref);
    watch->forecasts = fc_outlook(watch->adviser, followed, error);
    if (!watch->forecasts)
        return false;
    if (count(watch, "status", "incomplete") > 0)
        watch->last_live = g_get_monotonic_time();
    fc_screen_show(watch->screen, watch->forecasts);
    return true;
}

static void take_signal(Watch *watch)
{
    struct signalfd_siginfo signal;

    while (read(watch->signals, &signal, sizeof signal) == sizeof signal) {
        int number = (int)signal.ssi_signo;
        if (number == SIGCONT) /* the shell has written below the view */
            fc_screen_keep(watch->screen);
        if (number == SIGCHLD || number == SIGWINCH || number == SIGCONT)
            continue;
        watch->interruption = number;
        if (watch->supervisor)
            fc_supervisor_pass_on(watch->supervisor, number,
                                  signal.ssi_code == SI_KERNEL && number != SIGHUP);
    }
}

/* Sleeps for at least `pause` and at most `patience`, in milliseconds, unless a signal comes. */
static void await_change(Watch *watch, int pause, int patience)
{
    struct pollfd sources[] = {{watch->signals, POLLIN, 0},
                               {fc_follower_descriptor(watch->follower), POLLIN, 0}};

    if (poll(sources, 1, pause) == 0)
        poll(sources, G_N_ELEMENTS(sources), MAX(patience - pause, 0));
    take_signal(watch);
}

/* How long nothing can be expected to change by itself, or -1 if the watch is over. */
static int choose_patience(const Watch *watch)
{
    double patience = RECHECK_MS;

    for (size_t i = 0; i < watch->forecasts->len; i++) {
        const FcRecord *forecast = watch->forecasts->pdata[i];
        double left = fc_json_number(forecast->fields, "seconds_left");
        patience = left > 0 ? fmin(patience, 1000 * left / 2) : patience;
    }
    if (watch->supervisor)
        return (int)patience;
    if (watch->interruption)
        return -1;
    if (watch->forecasts->len == 0)
        return watch->context->output->n_failures > 0 ? -1 : RECHECK_MS;
    if (count(watch, "status", "incomplete") > 0)
        return (int)patience;
    bool expects_more = watch->last_live > 0 && count(watch, "status", "repaired") == 0 &&
                        g_file_test(watch->path, G_FILE_TEST_IS_DIR);
    return expects_more ? MAX(NEXT_SEED_MS - milliseconds_since(watch->last_live), -1) : -1;
}

static bool follow(Watch *watch, GError **error)
{
    for (bool is_first = true;; is_first = false) {
        gint64 start = g_get_monotonic_time();
        bool has_exited = watch->supervisor && fc_supervisor_status(watch->supervisor) >= 0;

        if (!refresh(watch, error))
            return false;
        int patience = choose_patience(watch);
        if (has_exited || patience < 0)
            return true;
        if (is_first && watch->forecasts->len == 0 && !watch->supervisor)
            fc_console_note(watch->context->console, "%s: waiting for GenProg's log", watch->path);
        if (watch->context->options->forecast.stops && is_hopeless(watch)) {
            fc_supervisor_stop(watch->supervisor);
            return watch->has_stopped = true;
        }
        if (fc_follower_descriptor(watch->follower) >= 0)
            await_change(watch, MAX(MIN_PAUSE_MS, PAUSE_PER_WORK * milliseconds_since(start)),
                         patience);
        else if (!fc_follower_listen(watch->follower, error))
            return false;
    }
}

static bool is_out_of_time(const Watch *watch)
{
    for (size_t i = 0; i < watch->forecasts->len; i++)
        if (fc_json_number(((const FcRecord *)watch->forecasts->pdata[i])->fields, "seconds_left") >
            0)
            return false;
    return !isnan(watch->context->options->forecast.budget);
}

static void report_command(Watch *watch)
{
    int status = fc_supervisor_status(watch->supervisor);
    /* The log gives the cause of an abort, and GenProg's last words are then its timings. */
    g_autofree char *words =
        count(watch, "status", "aborted") > 0 ? NULL : fc_supervisor_last_words(watch->supervisor);
    g_autofree char *ending = g_strdup_printf("ended with status %d%s%s", status,
                                              words ? " after: " : "", words ? words : "");
    g_autoptr(GError) failure = NULL;
    bool has_live = count(watch, "status", "incomplete") > 0;
    bool is_settled = count(watch, "status", "repaired") > 0 ||
                      (!has_live && count(watch, "status", "not-repaired") > 0);

    fc_screen_keep(watch->screen);
    if (watch->has_stopped)
        fc_console_note(watch->context->console, "stopped the search, since %s",
                        is_out_of_time(watch) ? "its budget is spent" : "it is hopeless");
    else if (watch->forecasts->len == 0)
        fc_fail(&failure, watch->command[0], 0,
                "%s, and left no log in %s\nIf GenProg runs elsewhere, give that folder before "
                "the `--`.",
                ending, watch->path);
    else if (status != 0 && !is_settled)
        fc_fail(&failure, watch->command[0], 0, "%s\nThe search did not run to its end.", ending);
    else if (has_live && !is_settled && !watch->interruption)
        fc_console_note(watch->context->console,
                        "%s: has ended, but the search has not\nIt was killed, or it runs on in "
                        "the background.",
                        watch->command[0]);
    if (failure && !watch->interruption)
        report_failure(watch, failure);
}

static bool read_arguments(Watch *watch, GError **error)
{
    const FcOptions *options = watch->context->options;
    guint n_paths = g_strv_length(options->arguments) - options->n_after_dashes;

    watch->path = n_paths > 0 ? options->arguments[0] : ".";
    watch->command = options->n_after_dashes > 0 ? options->arguments + n_paths : NULL;
    if (n_paths > 1)
        return fc_fail(error, NULL, 0,
                       "watch follows one log or one folder\nTo start a command, put `--` before "
                       "it.");
    return watch->command || !options->forecast.stops ||
           fc_fail(error, NULL, 0,
                   "--stop ends only a search that watch has started\nGive its command, as in "
                   "`fixcast watch --stop -- repair configuration`.");
}

/* A signal that was ignored, as under nohup, stays so. */
static sigset_t choose_signals(void)
{
    static const int passed[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGUSR1, SIGUSR2};
    struct sigaction action;
    sigset_t signals;

    sigemptyset(&signals);
    sigaddset(&signals, SIGCHLD);
    sigaddset(&signals, SIGWINCH);
    sigaddset(&signals, SIGCONT);
    for (size_t i = 0; i < G_N_ELEMENTS(passed); i++)
        if (sigaction(passed[i], NULL, &action) == 0 && action.sa_handler != SIG_IGN)
            sigaddset(&signals, passed[i]);
    return signals;
}

/* Ends as the signal would have ended it, so that a shell's loop ends too. */
static bool yield_to_signal(const Watch *watch, const sigset_t *mask, GError **error)
{
    if (!watch->interruption || watch->has_stopped ||
        (watch->supervisor && fc_supervisor_status(watch->supervisor) == 0))
        return true;
    if (!fc_output_commit(watch->context->output, error))
        return false;
    sigprocmask(SIG_SETMASK, mask, NULL);
    return raise(watch->interruption) == 0;
}

static bool run(const FcContext *context, GError **error)
{
    g_auto(Watch) watch = {context, .began = g_get_monotonic_time()};
    sigset_t signals = choose_signals(), mask;

    watch.adviser = read_arguments(&watch, error) ? fc_adviser_new(context, error) : NULL;
    watch.follower = watch.adviser ? fc_follower_new(watch.path, watch.command, error) : NULL;
    if (!watch.follower)
        return false;
    sigprocmask(SIG_BLOCK, &signals, &mask);
    watch.signals = signalfd(-1, &signals, SFD_NONBLOCK | SFD_CLOEXEC);
    watch.screen = fc_screen_new(context->output);
    if (watch.command) {
        watch.supervisor = fc_supervisor_start(watch.command, &mask, error);
        if (!watch.supervisor)
            return false;
    }
    if (!follow(&watch, error))
        return false;
    if (watch.supervisor)
        report_command(&watch);
    return yield_to_signal(&watch, &mask, error);
}

const FcCommand fc_watch_command = {
    .name = "watch",
    .summary = "A live forecast of a running search",
    .arguments = "RUN | [RUN] -- COMMAND...",
    .min_arguments = 1,
    .max_arguments = G_MAXUINT,
    .lacking = "Give the folder where GenProg runs, or start it with "
               "`fixcast watch -- repair configuration`.",
    .help = "  fixcast watch my-run/\n"
            "  fixcast watch --stop -- repair configuration --seed 1\n\n"
            "Follows a log, or all the seeds in a folder, until the search ends. With a COMMAND,\n"
            "it starts the search, and RUN is the current folder unless it is given.",
    .options = "parse-timeout model max-loss budget:forecast elapsed stop explain format",
    .look = {.show = fc_show_change},
    .run = run,
};
