/* What is wrong with an input, and where.
 *
 * Every message says what is wrong and then, after a newline, what to do. A GError ends a job;
 * a diagnostic travels with the record that it concerns. */
#pragma once

#include <glib.h>
#include <stdbool.h>

#define FC_ERROR fc_error_quark()
GQuark fc_error_quark(void);

/* Sets `error` to "file:line: message". NULL and 0 leave the place out. */
void fc_set_error(GError **error, const char *file, int line, const char *format, ...)
    G_GNUC_PRINTF(4, 5);

/* The same, giving false for the caller to return. A macro, so that static analysis sees that. */
#define fc_fail(...) (fc_set_error(__VA_ARGS__), fc_false())

static inline bool fc_false(void)
{
    return false;
}

typedef struct {
    char *file;
    int line; /* 0 when the message concerns the whole file */
    char *message;
} FcDiagnostic;

typedef GArray FcDiagnostics;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FcDiagnostics, g_array_unref)

FcDiagnostics *fc_diagnostics_new(void);
void fc_diagnose(FcDiagnostics *diagnostics, const char *file, int line, const char *format, ...)
    G_GNUC_PRINTF(4, 5);

/* Keeps an error about `file` as a diagnostic, when the job can go on without that file. */
void fc_diagnose_error(FcDiagnostics *diagnostics, const char *file, const GError *error);
void fc_diagnostics_extend(FcDiagnostics *diagnostics, const FcDiagnostics *more);

/* "file:line: message", owned by the caller. */
char *fc_diagnostic_text(const FcDiagnostic *diagnostic);
