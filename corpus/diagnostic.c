#include "corpus/diagnostic.h"

G_DEFINE_QUARK(fixcast, fc_error)

static char *place_message(const char *file, int line, const char *message)
{
    if (!file)
        return g_strdup(message);
    if (line <= 0)
        return g_strdup_printf("%s: %s", file, message);
    return g_strdup_printf("%s:%d: %s", file, line, message);
}

void fc_set_error(GError **error, const char *file, int line, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);

    g_autofree char *text = place_message(file, line, message);
    g_set_error_literal(error, FC_ERROR, 0, text);
}

static void clear_diagnostic(void *data)
{
    FcDiagnostic *diagnostic = data;
    g_free(diagnostic->file);
    g_free(diagnostic->message);
}

FcDiagnostics *fc_diagnostics_new(void)
{
    GArray *diagnostics = g_array_new(false, false, sizeof(FcDiagnostic));
    g_array_set_clear_func(diagnostics, clear_diagnostic);
    return diagnostics;
}

void fc_diagnose(FcDiagnostics *diagnostics, const char *file, int line, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    FcDiagnostic diagnostic = {g_strdup(file), line, g_strdup_vprintf(format, arguments)};
    va_end(arguments);
    g_array_append_val(diagnostics, diagnostic);
}

void fc_diagnose_error(FcDiagnostics *diagnostics, const char *file, const GError *error)
{
    g_autofree char *place = place_message(file, 0, "");
    size_t skipped = g_str_has_prefix(error->message, place) ? strlen(place) : 0;
    fc_diagnose(diagnostics, file, 0, "%s", error->message + skipped);
}

void fc_diagnostics_extend(FcDiagnostics *diagnostics, const FcDiagnostics *more)
{
    for (size_t i = 0; i < more->len; i++) {
        const FcDiagnostic *one = &g_array_index(more, FcDiagnostic, i);
        fc_diagnose(diagnostics, one->file, one->line, "%s", one->message);
    }
}

char *fc_diagnostic_text(const FcDiagnostic *diagnostic)
{
    return place_message(diagnostic->file, diagnostic->line, diagnostic->message);
}
