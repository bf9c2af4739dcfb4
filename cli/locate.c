#include "extract/locate.h"
#include "cli/sources.h"
#include "extract/source/file.h"

#include <math.h>

/* Without a map there is nothing to show, so the last diagnostic becomes the error. */
static bool report(const FcContext *context, const FcIdMap *map, FcDiagnostics *diagnostics,
                   GError **error)
{
    if (!map) {
        g_autofree char *text =
            fc_diagnostic_text(&g_array_index(diagnostics, FcDiagnostic, diagnostics->len - 1));
        fc_fail(error, NULL, 0, "%s", text);
        g_array_set_size(diagnostics, diagnostics->len - 1);
    }
    fc_console_diagnose(context->console, diagnostics);
    return map != NULL;
}

/* Each path, relative to the folder that holds them all. */
static GStrv name_files(char **paths)
{
    GStrv names = g_strdupv(paths);
    size_t shared = G_MAXSIZE;

    for (char **name = names; *name; name++) {
        g_autofree char *given = *name;
        size_t length = 0;
        *name = g_canonicalize_filename(given, NULL);
        for (size_t i = 0; (*name)[i] && (*name)[i] == names[0][i]; i++)
            length = (*name)[i] == '/' ? i + 1 : length;
        shared = MIN(shared, length);
    }
    for (char **name = names; *name; name++)
        memmove(*name, *name + shared, strlen(*name + shared) + 1);
    return names;
}

static bool show(const FcContext *context, const FcIdMap *map, char **edits, GError **error)
{
    FcSink sink = fc_output_sink(context->output);

    if (!edits[0])
        fc_locate_functions(map, sink);
    for (; *edits; edits++)
        if (!fc_locate_edits(map, *edits, sink, error))
            return false;
    return true;
}

static bool locate_in_files(const FcContext *context, FcParser *parser, char **paths, char **edits,
                            GError **error)
{
    const char *numbering = context->options->runs.numbering;
    g_auto(GStrv) names = name_files(paths);
    g_autoptr(GArray) files =
        fc_program_files_at((const char *const *)paths, (const char *const *)names);
    g_autoptr(FcDiagnostics) diagnostics = fc_diagnostics_new();

    if (!numbering)
        return fc_fail(
            error, paths[0], 0,
            "a C file does not say how GenProg numbered it\n"
            "Add --numbering gapped for GenProg 3.1 and later, or dense for 2.0 to 3.0.");
    g_autoptr(FcIdMap) map = fc_idmap_of_sources(
        files, g_str_equal(numbering, "dense") ? FC_NUMBERING_DENSE : FC_NUMBERING_GAPPED,
        FC_CIL_PATCHED, parser, diagnostics);
    return report(context, map, diagnostics, error) && show(context, map, edits, error);
}

/* The seeds of a run share one map, so the first log that names the program's files will do. */
static FcLog *read_numbered_log(const char *path, GError **error)
{
    g_autoptr(GArray) inputs = fc_run_inputs_new();

    fc_run_inputs_add(inputs, path, NULL);
    for (size_t i = 0; i < inputs->len; i++) {
        g_autoptr(FcLog) log =
            fc_run_input_read(&g_array_index(inputs, FcRunInput, i), FC_WHOLE_LOG, error);
        if (!log || !isnan(log->n_statements))
            return g_steal_pointer(&log);
    }
    fc_fail(error, path, 0,
            "GenProg has not numbered the program yet\nWait, or give the C files and --numbering.");
    return NULL;
}

static bool locate_in_run(const FcContext *context, FcParser *parser, const char *path,
                          char **edits, GError **error)
{
    g_autoptr(FcLog) log = read_numbered_log(path, error);
    if (!log)
        return false;
    if (context->options->runs.numbering &&
        !g_str_equal(context->options->runs.numbering, fc_numbering_name(fc_numbering_of(log))))
        return fc_fail(error, log->path, 0, "this run's numbering is %s\nLeave --numbering out.",
                       fc_numbering_name(fc_numbering_of(log)));

    g_autoptr(FcDiagnostics) diagnostics = fc_diagnostics_new();
    g_autoptr(GArray) files = fc_program_files(log, NULL, NULL);
    g_autoptr(FcIdMap) map = fc_idmap_of_run(log, files, parser, diagnostics);
    return report(context, map, diagnostics, error) && show(context, map, edits, error);
}

static bool is_run(const char *path)
{
    char head[FC_LOG_HEAD_SIZE];
    return g_str_equal(path, "-") || fc_is_folder(path) ||
           fc_is_run_text(fc_read_head(path, head, sizeof head)) ||
           (!fc_is_file(path) && !fc_is_c_name(path));
}

static bool run(const FcContext *context, GError **error)
{
    char **arguments = context->options->arguments, **edits = arguments + 1;
    g_autoptr(FcParser) parser = fc_open_parser(context->options);

    if (is_run(arguments[0]))
        return locate_in_run(context, parser, arguments[0], edits, error);
    while (*edits && (!fc_is_edit(*edits) || fc_is_file(*edits)))
        edits++;
    g_autofree char **paths = g_new0(char *, (size_t)(edits - arguments) + 1);
    memcpy((void *)paths, (void *)arguments, (size_t)(edits - arguments) * sizeof *paths);
    return locate_in_files(context, parser, paths, edits, error);
}

const FcCommand fc_locate_command = {
    .name = "locate",
    .summary = "Where GenProg's statement ids and edits lie in the source",
    .arguments = "RUN [EDIT...] | FILE... [EDIT...]",
    .min_arguments = 1,
    .max_arguments = G_MAXUINT,
    .help = "  fixcast locate my-run/ 'a(21,65)'\n"
            "  fixcast locate main.c parse.c --numbering gapped\n\n"
            "Gives the file, function and line of each edit or, with no edit, each function's\n"
            "range of ids. C files are numbered as one program, in the order given.",
    .options = "numbering parse-timeout format",
    .look = {.columns = (const char *const[]){"edit", "statement", "file", "function", "line",
                                              "donor_function", "donor_line", "first_id", "last_id",
                                              "statements", NULL}},
    .run = run,
};
