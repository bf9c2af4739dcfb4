#include "cli/ansible.h"
#include "cli/report/text.h"
#include "extract/ansible/findings.h"

static bool concerns(const FcAnalysis *analysis, const FcRecord *finding)
{
    bool is_covered = fc_analysis_covers(analysis, fc_json_text(finding->fields, "file"));
    const cJSON *use;

    cJSON_ArrayForEach (use, fc_json_member(finding->fields, "uses"))
        is_covered |= fc_analysis_covers(analysis, fc_json_text(use, "file"));
    return is_covered;
}

/* One line each, as editors and CI logs expect. */
static void show_finding(FcOutput *output, const FcRecord *finding)
{
    g_autofree char *text = g_strdup_printf(
        "%s:%.0f: %s [%s]", fc_json_text(finding->fields, "file"),
        fc_json_number(finding->fields, "line"), fc_json_text(finding->fields, "message"),
        fc_json_text(finding->fields, "rule"));
    g_autofree char *printable = fc_text_printable(text);
    g_autoptr(GString) line = g_string_new(printable);

    fc_destination_write(output->destination, g_string_append_c(line, '\n'));
}

static bool run(const FcContext *context, GError **error)
{
    FcSink sink = fc_output_sink(context->output);
    g_auto(FcAnalysis) analysis = {0};

    if (!fc_analyse(context, &analysis, error))
        return false;
    g_autoptr(GPtrArray) findings = fc_find_changing_values(analysis.uses);
    for (size_t i = 0; i < findings->len; i++) {
        if (!concerns(&analysis, findings->pdata[i]))
            continue;
        *context->is_negative = true;
        if (context->output->format == FC_FORMAT_TABLE)
            show_finding(context->output, findings->pdata[i]);
        else
            sink.record(sink.data, findings->pdata[i]);
    }
    return true;
}

const FcCommand fc_check_command = {
    .name = "check",
    .summary = "Ansible variables whose value changes between two uses",
    .arguments = "PATH...",
    .min_arguments = 1,
    .max_arguments = G_MAXUINT,
    .help =
        "  fixcast check .\n\n"
        "Ansible works a variable out again at each use, so one that reads the clock or draws a\n"
        "random value differs from task to task. Exits with 1 if there is such a variable.\n"
        "`# noqa: changing-value` on its definition, or in a task that uses it, excuses it.",
    .options = "format exclude",
    .run = run,
};
