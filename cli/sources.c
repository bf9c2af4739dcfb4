#include "cli/sources.h"

#include "extract/source/file.h"

FcParser *fc_open_parser(const FcOptions *options)
{
    g_autofree char *program = g_file_read_link("/proc/self/exe", NULL);
    g_autofree char *worker = g_strconcat(program ? program : "fixcast", "-worker", NULL);
    return fc_parser_new(worker, options->project.parse_timeout);
}

FcRunOptions fc_run_options(const FcOptions *options, FcParser *parser)
{
    return (FcRunOptions){parser, options->runs.counting,
                          options->at == FC_AT_UNSET ? FC_WHOLE_LOG : options->at, FC_USUAL_MOMENT};
}

GArray *fc_find_runs(const FcOptions *options)
{
    GArray *inputs = fc_run_inputs_new();
    for (char **path = options->arguments; *path; path++)
        fc_run_inputs_add(inputs, *path, NULL);
    return inputs;
}

FcTable *fc_read_table(const char *path, GError **error)
{
    if (fc_is_folder(path)) {
        fc_fail(error, path, 0,
                "this is a folder, not a table\nPipe its rows in: `fixcast batch DIR | fixcast ... "
                "-`.");
        return NULL;
    }
    g_autoptr(GString) text = fc_read_input(path, error);
    return text ? fc_table_parse(path, text->str, text->len, error) : NULL;
}

static char *join_names(const GPtrArray *columns)
{
    GString *names = g_string_new(NULL);
    for (size_t i = 0; i < columns->len; i++)
        g_string_append_printf(names, "%s%s", i > 0 ? " " : "",
                               ((const FcColumn *)columns->pdata[i])->name);
    return g_string_free(names, false);
}

static void note_left_out(FcConsole *console, size_t n, const char *why)
{
    if (n > 0)
        fc_console_note(console, "left out %zu %s %s", n, n == 1 ? "row" : "rows", why);
}

FcDataset *fc_choose_dataset(const FcContext *context, const FcTable *table, GError **error)
{
    FcDataset *dataset = fc_dataset_new(table, context->options->learning.features, error);
    if (!dataset)
        return NULL;

    g_autofree char *used = join_names(dataset->columns),
                    *empty = join_names(dataset->empty_columns);
    fc_console_note(context->console, "using %zu rows, %zu with label 1, and %u %s\n%s",
                    dataset->view.n, dataset->n_positive, dataset->columns->len,
                    dataset->columns->len == 1 ? "feature" : "features", used);
    note_left_out(context->console, dataset->n_early,
                  "repaired inside the initial population, which gives the answer away");
    note_left_out(context->console, dataset->n_unlabelled, "with no label");
    note_left_out(context->console, dataset->n_short, "with no complete initial population");
    note_left_out(context->console, dataset->n_featureless, "with no known feature");
    if (empty[0])
        fc_console_note(context->console, "left out the features that no row has\n%s", empty);
    return dataset;
}
