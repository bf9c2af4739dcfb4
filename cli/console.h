/* Standard error: messages, and a progress bar on a terminal. */
#pragma once

#include "corpus/diagnostic.h"
#include "corpus/progress.h"

typedef struct {
    bool is_quiet;
    size_t n_diagnostics;
    gint64 next_bar_time;
    bool shows_bar;
    bool hides_diagnostics;
    char *closing; /* the last line, if any; owned */
} FcConsole;

void fc_console_error(FcConsole *console, const char *message);

/* These are left out under --quiet. */
void fc_console_note(FcConsole *console, const char *format, ...) G_GNUC_PRINTF(2, 3);
void fc_console_diagnose(FcConsole *console, const FcDiagnostics *diagnostics);

FcProgress fc_console_progress(FcConsole *console);
void fc_console_hide_bar(FcConsole *console);

/* Whether that is a terminal, and NO_COLOR is not set. */
bool fc_console_has_colour(int descriptor);

/* Says how many diagnostics were not shown, and then the closing line. */
void fc_console_finish(FcConsole *console);
