#include "forest/study/evaluate.h"

#include "corpus/features.h"
#include "corpus/number.h"
#include "forest/learners/scores.h"
#include "forest/learners/walk.h"
#include "forest/study/replay.h"
#include "forest/study/stop_rule.h"

typedef struct {
    const FcDataset *dataset;
    const FcEvaluation *evaluation;
    FcPartition folds, programs; /* in a walk, a fold is a split, and first releases have none */
    FcWalk walk;
    GArray *scored;    /* of size_t: positions in the dataset's view */
    double n_positive; /* among those */
    FcSink sink;
} Bench;

static void clear_bench(Bench *bench)
{
    fc_partition_clear(&bench->folds);
    fc_partition_clear(&bench->programs);
    fc_walk_clear(&bench->walk);
    g_array_unref(bench->scored);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Bench, clear_bench)

static bool label_at(const Bench *bench, size_t position)
{
    return fc_dataset_label(bench->dataset, bench->dataset->view.rows[position]);
}

static bool make_folds(Bench *bench, GError **error)
{
    const FcDataset *dataset = bench->dataset;
    const FcEvaluation *evaluation = bench->evaluation;

    if (evaluation->protocol != FC_FOLDS_WALK_FORWARD)
        return fc_make_folds(dataset, evaluation->protocol, evaluation->recipe.seed, &bench->folds,
                             error);
    if (!fc_make_walk(dataset, evaluation->recipe.labelling, &bench->walk, error))
        return false;
    bench->folds = fc_walk_folds(dataset, &bench->walk);
    return true;
}

static bool choose_scored(Bench *bench, GError **error)
{
    const FcDataset *dataset = bench->dataset;
    const FcColumn *generations = fc_table_field(dataset->table, "generation");
    double wanted = bench->evaluation->generation;

    for (size_t i = 0; i < dataset->view.n; i++) {
        if (bench->folds.part_of[i] != FC_NO_PART &&
            (isnan(wanted) || fc_column_number(generations, dataset->view.rows[i]) == wanted)) {
            g_array_append_val(bench->scored, i);
            bench->n_positive += label_at(bench, i);
        }
    }
    return bench->scored->len > 0 ||
           fc_fail(error, dataset->table->name, 0,
                   "no usable row has generation %g\nMake such rows with `fixcast batch --at`.",
                   wanted);
}

static void report(const Bench *bench, const char *name, bool is_baseline,
                   double scores[FC_N_SCORES])
{
    g_autoptr(FcRecord) record = fc_record_new("score");

    if (bench->programs.n_parts == 0)
        scores[FC_PROGRAM_AUC] = NAN;
    fc_json_add_text(record->fields, "learner", name);
    for (size_t i = 0; i < FC_N_SCORES; i++)
        fc_json_add_number(record->fields, fc_score_names[i], fc_number_round(scores[i]));
    cJSON_AddBoolToObject(record->fields, "baseline", is_baseline);
    fc_json_add_text(record->fields, "folds", fc_protocol_name(bench->evaluation->protocol));
    if (bench->dataset->releases)
        fc_json_add_text(record->fields, "labels",
                         fc_labelling_names[bench->evaluation->recipe.labelling]);
    fc_json_add_number(record->fields, "generation", bench->evaluation->generation);
    fc_json_add_number(record->fields, "rows", bench->scored->len);
    fc_json_add_number(record->fields, "positives", bench->n_positive);
    bench->sink.record(bench->sink.data, record);
}

/* `values` has one for each row of the view. NULL means 1 for all. */
static void score_values(const Bench *bench, const double *values, double cut,
                         double scores[FC_N_SCORES])
{
    g_autofree FcGuess *guesses = g_new(FcGuess, bench->scored->len);

    for (size_t i = 0; i < bench->scored->len; i++) {
        size_t position = g_array_index(bench->scored, size_t, i);
        guesses[i] = (FcGuess){values ? values[position] : 1, label_at(bench, position),
                               bench->programs.n_parts > 0 ? bench->programs.part_of[position] : 0};
    }
    fc_score(guesses, bench->scored->len, cut, scores);
}

static void add_release(FcRecord *record, const FcTable *table, size_t row)
{
    const FcColumn *releases = fc_table_field(table, "release");

    fc_json_add_text(record->fields, "file", fc_column_text(fc_table_field(table, "file"), row));
    if (fc_is_whole_number(releases->texts[row]))
        fc_json_add_number(record->fields, "release", releases->numbers[row]);
    else
        fc_json_add_text(record->fields, "release", releases->texts[row]);
}

static int by_row(const void *first, const void *second, void *rows)
{
    size_t a = ((const size_t *)rows)[*(const size_t *)first],
           b = ((const size_t *)rows)[*(const size_t *)second];
    return (a > b) - (a < b);
}

/* In the table's order. */
static void report_forecasts(const Bench *bench, const char *learner, const double *probabilities,
                             FcSink sink)
{
    const FcTable *table = bench->dataset->table;
    const FcColumn *ids = fc_table_field(table, "id"), *programs = fc_table_field(table, "program");
    const FcColumn *generations = fc_table_field(table, "generation");
    g_autoptr(GArray) positions = g_array_copy(bench->scored);

    g_array_sort_with_data(positions, by_row, (void *)bench->dataset->view.rows);
    for (size_t i = 0; i < positions->len; i++) {
        size_t position = g_array_index(positions, size_t, i),
               row = bench->dataset->view.rows[position];
        g_autoptr(FcRecord) record = fc_record_new("forecast");

        fc_json_add_text(record->fields, "id", fc_column_text(ids, row));
        fc_json_add_text(record->fields, "learner", learner);
        fc_json_add_number(record->fields, "probability", probabilities[position]);
        fc_json_add_number(record->fields, "label", label_at(bench, position));
        fc_json_add_number(record->fields, "fold_number", bench->folds.part_of[position] + 1);
        fc_json_add_text(record->fields, "program", fc_column_text(programs, row));
        fc_json_add_number(record->fields, "generation", fc_column_number(generations, row));
        if (bench->dataset->releases)
            add_release(record, table, row);
        sink.record(sink.data, record);
    }
}

/* As --predictions shows it. Rounding to 0 or 1 would lose the order among the surest forecasts. */
static double shorten(double probability)
{
    double rounded = fc_number_round(probability);
    return rounded > 0 && rounded < 1 ? rounded : probability;
}

static bool replays(const Bench *bench)
{
    return isnan(bench->evaluation->generation) && bench->walk.n == 0 &&
           fc_can_replay(bench->dataset);
}

static bool score_learner(const Bench *bench, const FcLearner *learner, FcSink forecasts,
                          FcProgress progress, GError **error)
{
    FcRecipe recipe = bench->evaluation->recipe;
    recipe.learner = learner;
    g_autofree double *probabilities =
        bench->walk.n > 0
            ? fc_walk_forward(bench->dataset, &bench->walk, &recipe, progress, error)
            : fc_cross_validate(bench->dataset, &bench->folds, &recipe, progress, error);
    double scores[FC_N_SCORES];

    if (!probabilities)
        return false;
    for (size_t i = 0; i < bench->dataset->view.n; i++)
        probabilities[i] = shorten(probabilities[i]);
    if (forecasts.record)
        report_forecasts(bench, learner->name, probabilities, forecasts);
    score_values(bench, probabilities, 0.5, scores);
    report(bench, learner->name, false, scores);
    if (replays(bench)) {
        FcStopRule rule = fc_stop_rule_from(bench->dataset, learner, probabilities, NULL);
        fc_replay_forecasts(bench->dataset, learner->name, probabilities, &rule, bench->sink);
    }
    return true;
}

static void score_rival(const Bench *bench, const FcModel *model, const char *name)
{
    const FcDataset *dataset = bench->dataset;
    g_autoptr(GPtrArray) columns =
        fc_bind_columns(dataset->table, (const char *const *)model->features, "", NULL);
    double scores[FC_N_SCORES];

    if (!columns || model->meaning.is_by_trial != dataset->meaning.is_by_trial)
        return;
    g_auto(FcMatrix) rows = fc_matrix_of(columns, dataset->view, model->medians);
    g_autofree double *probabilities = g_new(double, dataset->view.n);

    fc_model_predict(model, &rows, probabilities);
    score_values(bench, probabilities, 0.5, scores);
    report(bench, name, true, scores);
    if (replays(bench) && model->stop_rule)
        fc_replay_forecasts(dataset, name, probabilities, model->stop_rule, bench->sink);
}

/* The paper's two: leave every bug to GenProg, or toss a coin. Both rank nothing, and the coin's
 * scores are its expected ones. */
static void score_blind_baselines(const Bench *bench)
{
    double scores[FC_N_SCORES], positives = bench->n_positive,
                                negatives = bench->scored->len - positives;

    score_values(bench, NULL, 0.5, scores);
    report(bench, bench->dataset->releases ? "all-failure-prone" : "all-effective", true, scores);

    fc_score_counts(positives / 2, negatives / 2, positives / 2, negatives / 2, scores);
    scores[FC_BRIER] = 0.25;
    report(bench, "random", true, scores);
}

typedef struct {
    double rows, positives;
} Rate;

/* No features: how often the program's other bugs were repaired. */
static void score_program_rate(const Bench *bench)
{
    size_t n = bench->dataset->view.n;
    g_autofree double *values = g_new0(double, n);
    const uint32_t *fold_of = bench->folds.part_of, *program_of = bench->programs.part_of;
    double scores[FC_N_SCORES];

    for (uint32_t fold = 0; fold < bench->folds.n_parts; fold++) {
        g_autofree Rate *rates = g_new0(Rate, bench->programs.n_parts);
        Rate overall = {0};
        for (size_t i = 0; i < n; i++) {
            if (fold_of[i] != fold) {
                Rate *rate = &rates[program_of[i]];
                *rate = (Rate){rate->rows + 1, rate->positives + label_at(bench, i)};
                overall = (Rate){overall.rows + 1, overall.positives + label_at(bench, i)};
            }
        }
        for (size_t i = 0; i < n; i++) {
            Rate rate = rates[program_of[i]].rows > 0 ? rates[program_of[i]] : overall;
            if (fold_of[i] == fold)
                values[i] = rate.positives / rate.rows;
        }
    }
    score_values(bench, values, 0.5, scores);
    report(bench, "program-rate", true, scores);
}

/* No training: rank by the best fitness so far, and say yes if anything has beaten the original. */
static void score_best_fitness(const Bench *bench, const FcColumn *gains)
{
    FcView view = bench->dataset->view;
    g_autofree double *values = g_new(double, view.n);
    double scores[FC_N_SCORES];

    for (size_t i = 0; i < view.n; i++)
        values[i] = fmax(gains->numbers[view.rows[i]], 0); /* unknown counts as no gain */
    score_values(bench, values, 0, scores);
    scores[FC_BRIER] = NAN; /* a gain is not a probability */
    report(bench, "best-fitness", true, scores);
}

static bool rank_by_length(const FcDataset *dataset, G_GNUC_UNUSED FcLabelling labelling,
                           FcSplit split, double *values)
{
    return fc_rank_by_length(dataset, split, values);
}

/* A baseline of a walk, split by split. */
static void score_rule(const Bench *bench, const char *name, FcWalkRule *rule)
{
    g_autofree double *values =
        fc_walk_by_rule(bench->dataset, &bench->walk, bench->evaluation->recipe.labelling, rule);
    double scores[FC_N_SCORES];

    if (!values)
        return;
    score_values(bench, values, 0.5, scores);
    if (rule == rank_by_length)
        scores[FC_BRIER] = NAN; /* a length is not a probability */
    report(bench, name, true, scores);
}

bool fc_evaluate(const FcDataset *dataset, const FcEvaluation *evaluation, FcSink scores,
                 FcSink forecasts, FcProgress progress, GError **error)
{
    const FcColumn *gains = fc_table_feature(dataset->table, fc_features[FC_BEST_GAIN].name);
    g_auto(Bench) bench = {
        .dataset = dataset,
        .evaluation = evaluation,
        .programs = fc_partition_by_program(dataset),
        .scored = g_array_new(false, false, sizeof(size_t)),
        .sink = scores,
    };

    if (!make_folds(&bench, error) || !choose_scored(&bench, error))
        return false;
    for (size_t i = 0; i < evaluation->learners->len; i++)
        if (!score_learner(&bench, evaluation->learners->pdata[i], forecasts, progress, error))
            return false;

    score_blind_baselines(&bench);
    if (evaluation->protocol == FC_FOLDS_WALK_FORWARD) {
        score_rule(&bench, "copy-last-label", fc_copy_last_label);
        score_rule(&bench, "file-length", rank_by_length);
    } else if (bench.programs.n_parts > 1 && evaluation->protocol != FC_FOLDS_PROGRAM) {
        score_program_rate(&bench);
    }
    if (gains)
        score_best_fitness(&bench, gains);
    if (evaluation->rival)
        score_rival(&bench, evaluation->rival, evaluation->rival_name);
    if (replays(&bench))
        fc_replay_simple_rules(dataset, scores);
    return true;
}
