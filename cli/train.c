#include "cli/sources.h"
#include "forest/study/stop_rule.h"

#include <unistd.h>

static bool run(const FcContext *context, GError **error)
{
    const FcOptions *options = context->options;
    FcDestination *destination = context->output->destination;

    if (isatty(fileno(destination->stream)))
        return fc_fail(error, NULL, 0, "train needs a file for the model\nAdd -o MODEL.");
    g_autoptr(FcTable) table = fc_read_table(options->arguments[0], error);
    g_autoptr(FcDataset) dataset = table ? fc_choose_dataset(context, table, error) : NULL;
    if (!dataset)
        return false;

    FcRecipe recipe = options->learning.recipe;
    recipe.learner = options->learning.learner ? fc_learner_named(options->learning.learner, error)
                                               : fc_usual_learner(dataset);
    g_autoptr(FcModel) model = recipe.learner ? fc_model_fit(dataset, &recipe, error) : NULL;
    if (!model ||
        !fc_stop_rule_fit(model, dataset, &recipe, fc_console_progress(context->console), error))
        return false;

    g_autoptr(GString) text = g_string_new(NULL);
    fc_model_write(model, text);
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
            "TABLE is JSON Lines or CSV with a `label` column, or - for standard input.",
    .options = "learner features trees balance",
    .run = run,
};
