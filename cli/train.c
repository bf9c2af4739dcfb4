#include "cli/sources.h"
#include "forest/study/familiar.h"
#include "forest/study/stop_rule.h"

#include <unistd.h>

static void note_choices(FcConsole *console, const FcModel *model, const FcDataset *dataset,
                         const FcRecipe *recipe)
{
    g_autofree char *kept = g_strjoinv(" ", model->features);

    if (recipe->selects)
        fc_console_note(console, "kept %u of %u features\n%s", g_strv_length(model->features),
                        dataset->columns->len, kept);
    if (recipe->n_draws > 0)
        fc_console_note(console, "chose these options\n%s", model->options);
}

static bool run(const FcContext *context, GError **error)
{
    const FcOptions *options = context->options;
    FcDestination *destination = context->output->destination;

    if (isatty(fileno(destination->stream)))
        return fc_fail(error, NULL, 0, "train needs a file for the model\nAdd -o MODEL.");
    g_autoptr(FcTable) table = fc_read_table(options->arguments[0], error);
    g_autoptr(FcDataset) dataset = table ? fc_choose_dataset(context, table, error) : NULL;
    g_autoptr(GPtrArray) learners = dataset ? fc_choose_learners(context, dataset, error) : NULL;
    if (!learners)
        return false;
    if (learners->len > 1)
        return fc_fail(error, NULL, 0,
                       "a model has one learner\nCompare several with `fixcast evaluate`.");

    FcRecipe recipe = fc_choose_recipe(context, dataset);
    recipe.learner = learners->pdata[0];
    g_autoptr(FcModel) model =
        fc_model_fit(dataset, &recipe, fc_console_progress(context->console), error);
    if (!model ||
        !fc_stop_rule_fit(model, dataset, &recipe, fc_console_progress(context->console), error))
        return false;
    fc_note_ranges(model, dataset);
    note_choices(context->console, model, dataset, &recipe);

    g_autoptr(GString) text = g_string_new(NULL);
    if (!fc_model_write(model, text, error))
        return false;
    fc_destination_write(destination, text);
    return true;
}

const FcCommand fc_train_command = {
    .name = "train",
    .summary = "A model from labelled rows",
    .arguments = "TABLE",
    .min_arguments = 1,
    .max_arguments = 1,
    .help = "  fixcast train history.csv -o model.json\n\n"
            "TABLE is JSON Lines, CSV or ARFF with a `label` column, or - for standard input.",
    .options = FC_RECIPE_OPTIONS,
    .run = run,
};
