#include "cli/ansible.h"
#include "cli/report/text.h"
#include "extract/ansible/findings.h"
#include "extract/source/file.h"

#include <stdlib.h>

static bool covers(const void *analysis, const char *path)
{
    return fc_analysis_covers(analysis, path);
}

static char *name_in_project(G_GNUC_UNUSED const void *analysis, const char *path)
{
    return g_strdup(path);
}

/* So that an editor or a terminal can open it from where the command ran. */
static char *name_from_here(const void *analysis, const char *path)
{
    const char *top = ((const FcAnalysis *)analysis)->tree->folder;
    g_autofree char *here = realpath(".", NULL);
    g_autofree char *whole = top ? g_build_filename(top, path, NULL) : g_strdup(path);
    const char *inner = here ? fc_path_under(whole, here) : NULL;

    return g_strdup(inner ? inner : whole);
}

/* One line each, as editors and CI logs expect. */
static void show_finding(FcOutput *output, const FcAnalysis *analysis, const FcRecord *finding)
{
    g_autofree char *file = name_from_here(analysis, fc_json_text(finding->fields, "file"));
    g_autofree char *text = g_strdup_printf(
        "%s:%.0f: %s [%s]", file, fc_json_number(finding->fields, "line"),
        fc_json_text(finding->fields, "message"), fc_json_text(finding->fields, "rule"));
    g_autofree char *printable = fc_text_printable(text);
    g_autoptr(GString) line = g_string_new(printable);

    fc_destination_write(output->destination, g_string_append_c(line, '\n'));
}

static bool run(const FcContext *context, GError **error)
{
    FcSink sink = fc_output_sink(context->output);
    bool is_shown = context->output->format == FC_FORMAT_TABLE;
    g_autoptr(GArray) uses = g_array_new(false, false, sizeof(FcUse));
    g_auto(FcAnalysis) analysis = {0};

    if (!fc_analyse(context, &analysis, uses, error))
        return false;
    g_autoptr(GPtrArray) findings = fc_find_changing_values(
        uses, (FcAudience){covers, is_shown ? name_from_here : name_in_project, &analysis});
    *context->is_negative = findings->len > 0;
    for (size_t i = 0; i < findings->len; i++) {
        if (is_shown)
            show_finding(context->output, &analysis, findings->pdata[i]);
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
