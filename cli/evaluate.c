#include "forest/study/evaluate.h"
#include "cli/adviser.h"
#include "cli/contest.h"
#include "cli/sources.h"

static bool has_later_releases(const FcReleases *releases)
{
    return releases && releases->program_of[releases->n - 1] + 1 < releases->n;
}

/* Only a walk has a release being forecast, by which labels could be known. */
static bool choose_protocol(const FcContext *context, const FcDataset *dataset,
                            FcEvaluation *evaluation, GError **error)
{
    const FcLearningChoices *choices = &context->options->learning;

    if (!choices->has_protocol && has_later_releases(dataset->releases))
        evaluation->protocol = FC_FOLDS_WALK_FORWARD;
    if (!dataset->releases || evaluation->protocol == FC_FOLDS_WALK_FORWARD)
        return true;
    if (choices->has_labelling && choices->recipe.labelling == FC_LABELS_KNOWN)
        return fc_fail(error, NULL, 0,
                       "%s folds forecast no release, so they cannot have --labels known\n"
                       "Use --folds walk-forward.",
                       fc_protocol_name(evaluation->protocol));
    evaluation->recipe.labelling = FC_LABELS_HINDSIGHT;
    return true;
}

static void note_protocol(FcConsole *console, const FcDataset *dataset,
                          const FcEvaluation *evaluation)
{
    if (dataset->releases && evaluation->recipe.labelling == FC_LABELS_HINDSIGHT)
        fc_console_note(console,
                        "these training labels rest on fixes that came later, which flatters\n"
                        "--folds walk-forward --labels known shows what could have been forecast.");
    if (evaluation->protocol == FC_FOLDS_STRATIFIED && fc_table_field(dataset->table, "group"))
        fc_console_note(console,
                        "stratified folds put related rows on both sides, which flatters\n"
                        "--folds grouped tests on new bugs, and --folds program on new programs.");
    if (isnan(evaluation->generation) &&
        dataset->meaning.first_generation < dataset->meaning.last_generation)
        fc_console_note(console,
                        "these scores pool all generations, and late ones are easy to call\n"
                        "--at GENERATION scores one.");
}

static bool check_rival(const FcModel *model, const FcDataset *dataset, GError **error)
{
    if (model->meaning.is_by_trial != dataset->meaning.is_by_trial)
        return fc_fail(
            error, dataset->table->name, 0,
            "the model forecasts %s, and these rows are not\nMake them as the model's were made.",
            model->meaning.is_by_trial ? "trials" : "bugs");
    g_autoptr(GPtrArray) columns = fc_bind_columns(
        dataset->table, (const char *const *)model->features, "The model needs them.", error);
    return columns;
}

static bool evaluate(const FcContext *context, FcOutput *forecasts, GError **error)
{
    const FcOptions *options = context->options;
    g_autoptr(FcTable) table = fc_read_table(options->arguments[0], error);
    g_autoptr(FcDataset) dataset = table ? fc_choose_dataset(context, table, error) : NULL;
    g_autoptr(GPtrArray) learners = dataset ? fc_choose_learners(context, dataset, error) : NULL;
    g_autoptr(FcModel) rival = learners ? fc_load_model(options->forecast.model, error) : NULL;
    if (!rival || (options->forecast.model && !check_rival(rival, dataset, error)))
        return false;

    FcEvaluation evaluation = {learners,
                               fc_choose_recipe(context, dataset),
                               options->learning.protocol,
                               options->at == FC_AT_UNSET ? NAN : (double)options->at,
                               rival,
                               options->forecast.model ? "saved" : "built-in"};
    if (!choose_protocol(context, dataset, &evaluation, error))
        return false;
    note_protocol(context->console, dataset, &evaluation);
    g_auto(FcContest) contest = fc_contest_new(context->output, evaluation.rival_name);
    if (!fc_evaluate(dataset, &evaluation, fc_contest_sink(&contest),
                     forecasts ? fc_output_sink(forecasts) : (FcSink){0},
                     fc_console_progress(context->console), error))
        return false;
    fc_contest_finish(&contest);
    return true;
}

static bool run(const FcContext *context, GError **error)
{
    const FcOptions *options = context->options;

    if (!options->learning.wants_predictions)
        return evaluate(context, NULL, error);
    if (!options->learning.predictions || g_str_equal(options->learning.predictions, "-")) {
        if (context->output->format != FC_FORMAT_JSONL)
            return fc_fail(error, NULL, 0,
                           "forecasts and scores have different columns\nGive --predictions a "
                           "FILE, or use --format jsonl.");
        return evaluate(context, context->output, error);
    }
    FcLook look = {.columns = (const char *const[]){"id", "learner", "probability", "label", NULL}};
    g_autoptr(FcOutput) file = fc_output_open(options->learning.predictions, FC_FORMAT_USUAL, look,
                                              context->console, error);
    return file && evaluate(context, file, error) && fc_output_commit(file, error);
}

const FcCommand fc_evaluate_command = {
    .name = "evaluate",
    .summary = "Cross-validated scores, beside the baselines",
    .arguments = "TABLE",
    .min_arguments = 1,
    .max_arguments = 1,
    .help = "  fixcast evaluate history.csv --folds grouped --learner forest,logistic\n"
            "  fixcast mine . | fixcast evaluate - --learner svm --kernel rbf --balance smote\n\n"
            "Pools the held-out forecasts, and counts one above 0.5 as a yes.",
    .options = "at:scores " FC_RECIPE_OPTIONS " folds model:rival predictions format",
    .look = {.columns = (const char *const[]){"learner", "precision", "recall", "f1", "auc",
                                              "program_auc", "mcc", "folds", NULL}},
    .run = run,
};
