#include "cli/gate.h"

#include "cli/report/text.h"
#include "corpus/features.h"

#include <math.h>

static void report(const FcContext *context, const FcRecord *change, const char *format, ...)
    G_GNUC_PRINTF(3, 4);

static void report(const FcContext *context, const FcRecord *change, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);

    const char *function = fc_json_text(change->fields, "function");
    g_autoptr(GError) error = NULL;
    fc_fail(&error, fc_json_text(change->fields, "file"),
            function ? (int)fc_json_number(change->fields, "line") : 0, "%s%s%s",
            function ? function : "", function ? ": " : "", message);
    fc_console_error(context->console, error->message);
}

/* A row that was beyond the limit already fails only by going further. */
static void judge(const FcContext *context, const FcRecord *change, FcLimit limit)
{
    const cJSON *later = fc_json_member(change->fields, "after");
    double before = fc_json_number(fc_json_member(change->fields, "before"), limit.feature);
    double after = fc_json_number(later, limit.feature),
           excess = limit.sign * (after - limit.limit);

    if (!fc_json_member(later, limit.feature))
        return;
    if (isnan(after)) {
        report(context, change, "its %s is unknown, so '%s' cannot be checked", limit.feature,
               limit.text);
        context->output->n_failures++;
    } else if ((excess > 0 || (excess == 0 && limit.fails_at_limit)) &&
               !(limit.sign * (after - before) <= 0)) {
        g_autofree char *now = fc_text_of_number(after), *then = fc_text_of_number(before);
        report(context, change, "%s is %s%s%s, which fails '%s'", limit.feature, now,
               isnan(before) ? "" : ", from ", isnan(before) ? "" : then, limit.text);
        *context->is_negative = true;
    }
}

void fc_gate_apply(const FcContext *context, const GPtrArray *changes, const FcDiagnostics *unseen)
{
    const FcProjectChoices *choices = &context->options->project;

    *context->is_negative = choices->gives_exit_code && changes->len > 0;
    for (size_t i = 0; i < changes->len; i++)
        for (size_t k = 0; k < choices->limits->len; k++)
            judge(context, changes->pdata[i], g_array_index(choices->limits, FcLimit, k));
    if (choices->limits->len == 0)
        fc_console_diagnose(context->console, unseen);
    for (size_t i = 0; choices->limits->len > 0 && i < unseen->len; i++) {
        g_autofree char *text = fc_diagnostic_text(&g_array_index(unseen, FcDiagnostic, i));
        fc_console_error(context->console, text);
        context->output->n_failures++;
    }
}

bool fc_gate_check(const FcProjectChoices *choices, GError **error)
{
    for (size_t i = 0; i < choices->limits->len; i++) {
        FcLimit limit = g_array_index(choices->limits, FcLimit, i);
        const FcFeature *feature = fc_feature_named(limit.feature);
        bool is_of_files = g_str_equal(feature->name, fc_measure_name(FC_FUNCTIONS));
        if ((is_of_files && !choices->settings.is_by_file) ||
            !(fc_feature_is_counted(feature) ||
              g_strv_contains((const char *const[]){"c", "pdg", "ico", NULL}, feature->set)))
            return fc_fail(
                error, NULL, 0,
                "these rows have no %s\n`fixcast features` lists the sets c, pdg and ico.",
                limit.feature);
    }
    return true;
}
