#include "cli/console.h"

#include "cli/report/text.h"

#include <stdio.h>
#include <unistd.h>

enum { MAX_SHOWN_DIAGNOSTICS = 10, BAR_WIDTH = 30, BAR_INTERVAL_MICROSECONDS = 100000 };

void fc_console_hide_bar(FcConsole *console)
{
    if (console->shows_bar)
        fputs("\r\033[K", stderr);
    console->shows_bar = false;
}

/* What is wrong, and under it what to do. That follows the last newline, and may be empty. */
void fc_console_error(FcConsole *console, const char *message)
{
    const char *remedy = strrchr(message, '\n');
    g_autofree char *problem =
        g_strndup(message, remedy ? (size_t)(remedy - message) : strlen(message));
    g_autofree char *safe = fc_text_printable(problem);
    g_autoptr(GString) text = g_string_new(NULL);

    g_string_append_printf(text, "fixcast: %s\n", safe);
    if (remedy && remedy[1])
        fc_text_append_wrapped(text, remedy + 1, 2,
                               isatty(STDERR_FILENO) ? fc_text_width(STDERR_FILENO) : G_MAXINT);
    fc_console_hide_bar(console);
    fputs(text->str, stderr);
}

void fc_console_note(FcConsole *console, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);

    if (!console->is_quiet)
        fc_console_error(console, message);
}

void fc_console_diagnose(FcConsole *console, const FcDiagnostics *diagnostics)
{
    for (size_t i = 0; i < diagnostics->len && !console->hides_diagnostics; i++) {
        if (console->n_diagnostics++ >= MAX_SHOWN_DIAGNOSTICS)
            continue;
        const FcDiagnostic *diagnostic = &g_array_index(diagnostics, FcDiagnostic, i);
        g_autofree char *text = fc_diagnostic_text(diagnostic);
        fc_console_note(console, "%s%s", text, strchr(diagnostic->message, '\n') ? "" : "\n");
    }
}

/* A job that ends within the first interval shows no bar at all. */
static void draw_bar(void *data, size_t done, size_t total)
{
    FcConsole *console = data;
    gint64 now = g_get_monotonic_time();
    char bar[BAR_WIDTH + 1] = {0};

    if (done == total)
        fc_console_hide_bar(console);
    if (done == total || now < console->next_bar_time)
        return;
    for (size_t i = 0; i < BAR_WIDTH; i++)
        bar[i] = i < done * BAR_WIDTH / total ? '#' : '.';
    fprintf(stderr, "\r[%s] %zu of %zu", bar, done, total);
    console->shows_bar = true;
    console->next_bar_time = now + BAR_INTERVAL_MICROSECONDS;
}

FcProgress fc_console_progress(FcConsole *console)
{
    console->next_bar_time = g_get_monotonic_time() + BAR_INTERVAL_MICROSECONDS;
    return (FcProgress){!console->is_quiet && isatty(STDERR_FILENO) ? draw_bar : NULL, console};
}

void fc_console_finish(FcConsole *console)
{
    fc_console_hide_bar(console);
    if (console->n_diagnostics > MAX_SHOWN_DIAGNOSTICS)
        fc_console_note(console,
                        "%zu more messages are in the `diagnostics` of the JSON Lines or CSV rows",
                        console->n_diagnostics - MAX_SHOWN_DIAGNOSTICS);
    if (console->closing)
        fc_console_note(console, "%s", console->closing);
    g_clear_pointer(&console->closing, g_free);
}

bool fc_console_has_colour(int descriptor)
{
    const char *refusal = g_getenv("NO_COLOR");
    return isatty(descriptor) && !(refusal && refusal[0]) &&
           g_strcmp0(g_getenv("TERM"), "dumb") != 0;
}
