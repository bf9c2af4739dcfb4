/* The learners of running trials. `hazard-linear` is a rate of repairs, linear in every feature.
 * `hazard` makes it linear in the few that mean the same for any program, and lets trees correct
 * it from them all. */
#include "corpus/features.h"
#include "forest/learners/correction.h"
#include "forest/learners/rate.h"
#include "forest/learners/trees.h"
#include "forest/learners/weights.h"

enum { USUAL_TREES = 100 };

#define MIDWAY 5.0    /* generations done and left, from which their effects are measured */
#define FIRST_AGE 0.5 /* of a search whose initial population is complete, in generations */

typedef struct {
    FcRate rate;
    int done, left;   /* the columns of the two generation counts; -1 if absent */
    void *correction; /* from fc_trees_new, or NULL */
} Hazard;

static void release(void *fitted)
{
    Hazard *hazard = fitted;
    fc_rate_clear(&hazard->rate);
    g_clear_pointer(&hazard->correction, fc_trees_free);
    g_free(hazard);
}

/* Repairs thin out as one over the search's age, so each doubling of it is worth the same. */
static double exposure_after(double done, double left)
{
    return log1p(left / (FIRST_AGE + done));
}

static double count_at(const float *row, int column)
{
    return CLAMP(expm1((double)row[column]), 0, (double)FLT_MAX);
}

static double exposure_of(const Hazard *hazard, const float *row)
{
    if (hazard->done < 0 || hazard->left < 0)
        return 1;
    return exposure_after(count_at(row, hazard->done), count_at(row, hazard->left));
}

static int find_column(const FcDataset *dataset, FcFeatureId feature)
{
    for (guint i = 0; i < dataset->columns->len; i++) {
        const FcColumn *column = dataset->columns->pdata[i];
        if (g_str_equal(column->name, fc_features[feature].name))
            return (int)i;
    }
    return -1;
}

static Hazard *fit_rate(const FcDataset *dataset, FcView view, const FcMatrix *training, bool *used)
{
    FcDataset part = *dataset;
    part.view = view;
    g_autofree double *counts = fc_weigh_programs(&part), *exposures = g_new(double, view.n);
    Hazard hazard = {.done = find_column(dataset, FC_LOG_GENERATIONS_DONE),
                     .left = find_column(dataset, FC_LOG_GENERATIONS_LEFT)};

    if (hazard.done >= 0 && hazard.left >= 0)
        used[hazard.left] = false;
    for (size_t row = 0; row < view.n; row++)
        exposures[row] = exposure_of(&hazard, fc_matrix_row(training, row));
    hazard.rate = fc_rate_fit(training, used, exposures, counts);
    return g_memdup2(&hazard, sizeof hazard);
}

static double expect(const Hazard *hazard, const float *row)
{
    return fmin(exp(fc_rate_log(&hazard->rate, row)), (double)FLT_MAX) * exposure_of(hazard, row);
}

static void *fit_linear(const FcDataset *dataset, FcView view, const FcMatrix *training,
                        G_GNUC_UNUSED const FcRecipe *recipe, G_GNUC_UNUSED GError **error)
{
    g_autofree bool *used = g_new(bool, training->n_columns);

    for (size_t column = 0; column < training->n_columns; column++)
        used[column] = true;
    return fit_rate(dataset, view, training, used);
}

static void *fit_with_trees(const FcDataset *dataset, FcView view, const FcMatrix *training,
                            const FcRecipe *recipe, G_GNUC_UNUSED GError **error)
{
    static const FcFeatureId portable[] = {FC_BEST_GAIN, FC_LOG_FEWEST_FAILING,
                                           FC_LOG_RECENT_NEUTRAL, FC_LOG_GENERATIONS_STALLED,
                                           FC_LOG_GENERATIONS_DONE};
    g_autofree bool *used = g_new0(bool, training->n_columns);
    g_autofree double *expected = g_new(double, view.n);

    for (size_t i = 0; i < G_N_ELEMENTS(portable); i++)
        if (find_column(dataset, portable[i]) >= 0)
            used[find_column(dataset, portable[i])] = true;
    Hazard *hazard = fit_rate(dataset, view, training, used);

    for (size_t row = 0; row < view.n; row++)
        expected[row] = expect(hazard, fc_matrix_row(training, row));
    hazard->correction = fc_trees_new(
        fc_correction_fit(training, expected, FC_OR(recipe->n_trees, USUAL_TREES), recipe->seed));
    return hazard;
}

static void predict(const void *fitted, const FcMatrix *rows, double *probabilities)
{
    const Hazard *hazard = fitted;

    if (hazard->correction)
        fc_trees_predict(hazard->correction, rows, probabilities);
    for (size_t row = 0; row < rows->n_rows; row++) {
        double factor = hazard->correction ? fc_correction_factor(probabilities[row]) : 1;
        probabilities[row] = -expm1(-factor * expect(hazard, fc_matrix_row(rows, row)));
    }
}

/* Effects are on the logarithm of the expected repairs. The trees' changes of share are scaled so
 * that they add up to the logarithm of their factor, taken from the root's. */
static void explain(const void *fitted, const float *row, size_t n_columns, double *effects)
{
    const Hazard *hazard = fitted;

    if (hazard->correction) {
        double share = 0, change = 0;
        fc_trees_predict(hazard->correction, &(FcMatrix){1, n_columns, (float *)row, NULL}, &share);
        fc_trees_explain(hazard->correction, row, n_columns, effects);
        for (size_t column = 0; column < n_columns; column++)
            change += effects[column];
        double scale =
            log(fc_correction_factor(share) / fc_correction_factor(share - change)) / change;
        for (size_t column = 0; column < n_columns; column++)
            effects[column] *= isfinite(scale) ? scale : 0;
    }
    for (size_t column = 0; column < n_columns; column++)
        effects[column] += fc_rate_effect(&hazard->rate, row, column);
    if (hazard->done >= 0 && hazard->left >= 0) {
        double at_this_age = exposure_after(count_at(row, hazard->done), MIDWAY);
        effects[hazard->done] += log(at_this_age / exposure_after(MIDWAY, MIDWAY));
        effects[hazard->left] += log(fmax(exposure_of(hazard, row) / at_this_age, 1e-6));
    }
}

static cJSON *save(const void *fitted, size_t n_columns)
{
    const Hazard *hazard = fitted;
    cJSON *json = cJSON_CreateObject();

    fc_rate_save(&hazard->rate, json);
    fc_json_add_number(json, "done_column", hazard->done);
    fc_json_add_number(json, "left_column", hazard->left);
    if (hazard->correction)
        cJSON_AddItemToObject(json, "correction", fc_trees_save(hazard->correction, n_columns));
    return json;
}

static bool load_column(const cJSON *json, const char *name, size_t n_columns, int *column)
{
    double number = fc_json_number(json, name);
    bool is_sound = number >= -1 && number < (double)n_columns;

    *column = is_sound ? (int)number : -1;
    return is_sound;
}

static void *load(const cJSON *json, size_t n_columns)
{
    const cJSON *correction = fc_json_member(json, "correction");
    Hazard *hazard = g_new0(Hazard, 1);

    hazard->correction = correction ? fc_trees_load(correction, n_columns) : NULL;
    if (fc_rate_load(&hazard->rate, json, n_columns) && !correction == !hazard->correction &&
        load_column(json, "done_column", n_columns, &hazard->done) &&
        load_column(json, "left_column", n_columns, &hazard->left))
        return hazard;
    release(hazard);
    return NULL;
}

#define HAZARD_METHODS                                                                             \
    .is_calibrated = true, .predict = predict, .explain = explain, .save = save, .load = load,     \
    .free = release

const FcLearner fc_hazard_learner = {
    .name = "hazard",
    .is_parallel = true,
    .fit_rows = fit_with_trees,
    HAZARD_METHODS,
};

const FcLearner fc_hazard_linear_learner = {
    .name = "hazard-linear",
    .fit_rows = fit_linear,
    HAZARD_METHODS,
};
