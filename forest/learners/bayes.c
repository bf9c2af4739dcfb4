/* Gaussian naive Bayes, as in scikit-learn: within a class, each column is an independent normal
 * variable. A small part of the largest variance is added to each, so that none is zero. */
#include "forest/learners/learner.h"

static const char *const mean_names[] = {"negative_means", "positive_means"};
static const char *const variance_names[] = {"negative_variances", "positive_variances"};

typedef struct {
    double prior;                    /* as log odds */
    double *means[2], *variances[2]; /* by label */
    double *offsets;                 /* half the logarithm of the variances' ratio */
} Bayes;

static Bayes *new_bayes(size_t n_columns)
{
    Bayes *bayes = g_new0(Bayes, 1);

    for (int label = 0; label < 2; label++) {
        bayes->means[label] = g_new(double, n_columns);
        bayes->variances[label] = g_new(double, n_columns);
    }
    bayes->offsets = g_new(double, n_columns);
    return bayes;
}

static void release(void *fitted)
{
    Bayes *bayes = fitted;

    for (int label = 0; label < 2; label++) {
        g_free(bayes->means[label]);
        g_free(bayes->variances[label]);
    }
    g_free(bayes->offsets);
    g_free(bayes);
}

/* Returns whether every variance is above zero. */
static bool find_offsets(Bayes *bayes, size_t n_columns)
{
    bool is_sound = true;

    for (size_t i = 0; i < n_columns; i++) {
        bayes->offsets[i] = (log(bayes->variances[0][i]) - log(bayes->variances[1][i])) / 2;
        is_sound &= isfinite(bayes->offsets[i]) != 0;
    }
    return is_sound;
}

static void *fit(const FcMatrix *training, const FcRecipe *recipe, G_GNUC_UNUSED GError **error)
{
    g_autofree FcSpread *overall = fc_matrix_spreads(training, FC_ALL_ROWS);
    double n_positive = fc_matrix_positives(training), largest = 0;
    Bayes *bayes = new_bayes(training->n_columns);

    for (size_t i = 0; i < training->n_columns; i++)
        largest = MAX(largest, overall[i].variance);
    for (int label = 0; label < 2; label++) {
        g_autofree FcSpread *spreads =
            fc_matrix_spreads(training, label ? FC_POSITIVE_ROWS : FC_NEGATIVE_ROWS);
        for (size_t i = 0; i < training->n_columns; i++) {
            bayes->means[label][i] = spreads[i].mean;
            bayes->variances[label][i] =
                spreads[i].variance + FC_OR(recipe->smoothing, 1e-9) * FC_OR(largest, 1);
        }
    }
    bayes->prior = log(n_positive / ((double)training->n_rows - n_positive));
    find_offsets(bayes, training->n_columns);
    return bayes;
}

/* The logarithm of the value's likelihood ratio. */
static double effect_of(const Bayes *bayes, const float *row, size_t column)
{
    double no = (double)row[column] - bayes->means[0][column],
           yes = (double)row[column] - bayes->means[1][column];
    return bayes->offsets[column] +
           (no * no / bayes->variances[0][column] - yes * yes / bayes->variances[1][column]) / 2;
}

static void predict(const void *fitted, const FcMatrix *rows, double *probabilities)
{
    const Bayes *bayes = fitted;

    for (size_t row = 0; row < rows->n_rows; row++) {
        double log_odds = bayes->prior;
        for (size_t column = 0; column < rows->n_columns; column++)
            log_odds += effect_of(bayes, fc_matrix_row(rows, row), column);
        probabilities[row] = fc_chance_of(log_odds);
    }
}

static void explain(const void *fitted, const float *row, size_t n_columns, double *effects)
{
    for (size_t column = 0; column < n_columns; column++)
        effects[column] = effect_of(fitted, row, column);
}

static cJSON *save(const void *fitted, size_t n_columns)
{
    const Bayes *bayes = fitted;
    cJSON *json = cJSON_CreateObject();

    fc_json_add_exact(json, "prior", bayes->prior);
    for (int label = 0; label < 2; label++) {
        fc_json_add_numbers(json, mean_names[label], bayes->means[label], n_columns);
        fc_json_add_numbers(json, variance_names[label], bayes->variances[label], n_columns);
    }
    return json;
}

static void *load(const cJSON *json, size_t n_columns)
{
    Bayes *bayes = new_bayes(n_columns);

    bayes->prior = fc_json_number(json, "prior");
    bool is_whole = isfinite(bayes->prior);
    for (int label = 0; label < 2; label++)
        is_whole = is_whole &&
                   fc_json_numbers(json, mean_names[label], bayes->means[label], n_columns) &&
                   fc_json_numbers(json, variance_names[label], bayes->variances[label], n_columns);
    if (is_whole && find_offsets(bayes, n_columns))
        return bayes;
    release(bayes);
    return NULL;
}

const FcLearner fc_bayes_learner = {
    .name = "bayes",
    .fit = fit,
    .predict = predict,
    .explain = explain,
    .save = save,
    .load = load,
    .free = release,
};
