#include "cli/sources.h"

#include "extract/source/file.h"
#include "forest/learners/parameters.h"

char *fc_worker_path(void)
{
    g_autofree char *program = g_file_read_link("/proc/self/exe", NULL);
    return g_strconcat(program ? program : "fixcast", "-worker", NULL);
}

FcParser *fc_open_parser(const FcOptions *options)
{
    g_autofree char *worker = fc_worker_path();
    return fc_parser_new(worker, options->project.settings.parse_timeout);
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
    return fc_table_read(path, error);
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

static bool check_parameters(const FcRecipe *recipe, GPtrArray *learners, GError **error)
{
    const FcLearner *first = learners->pdata[0];

    if (learners->len == 1 && first->fit_rows &&
        (recipe->selects || recipe->n_draws > 0 || recipe->scaling > FC_SCALING_NONE ||
         recipe->balance > FC_BALANCE_NONE))
        return fc_fail(error, NULL, 0,
                       "%s cannot scale, resample, select or tune\nLeave that option out, or "
                       "choose another --learner.",
                       first->name);
    if (recipe->kernel && !g_ptr_array_find(learners, &fc_svm_learner, NULL))
        return fc_fail(error, NULL, 0, "only svm has a kernel\nAdd --learner svm.");
    for (const FcParameter *parameter = fc_parameters; parameter->name; parameter++)
        if (fc_parameter_get(parameter, recipe) > 0 &&
            !g_ptr_array_find(learners, parameter->learners[0], NULL) &&
            !g_ptr_array_find(learners, parameter->learners[1], NULL))
            return fc_fail(
                error, NULL, 0,
                "no chosen learner has the parameter `%s`\nLeave it out, or add --learner %s.",
                parameter->name, parameter->learners[0]->name);
    return true;
}

GPtrArray *fc_choose_learners(const FcContext *context, const FcDataset *dataset, GError **error)
{
    const FcLearningChoices *choices = &context->options->learning;
    g_auto(GStrv) words =
        g_strsplit(choices->learner ? choices->learner : fc_usual_learner(dataset)->name, ",", -1);
    g_autoptr(GPtrArray) learners = g_ptr_array_new();

    for (char **word = words; *word; word++) {
        const FcLearner *learner = fc_learner_named(g_strstrip(*word), error);
        if (!learner)
            return NULL;
        g_ptr_array_add(learners, (void *)learner);
    }
    return check_parameters(&choices->recipe, learners, error) ? g_steal_pointer(&learners) : NULL;
}

FcRecipe fc_choose_recipe(const FcContext *context, const FcDataset *dataset)
{
    FcRecipe recipe = context->options->learning.recipe;

    if (dataset->releases && !dataset->releases->has_known_release &&
        !context->options->learning.has_labelling) {
        fc_console_note(context->console,
                        "the table has no `known_release`, so its labels count as hindsight");
        recipe.labelling = FC_LABELS_HINDSIGHT;
    }
    return recipe;
}
