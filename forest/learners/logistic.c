/* Ridge logistic regression on standardised columns, fitted by LIBLINEAR (C = 1 unless tuned):
 *
 *   ln(p / (1 - p)) = intercept + sum of weight * (value - centre)
 *
 * A value is first held within its training range, beyond which a straight line is a guess.
 */
#include "forest/learners/equations.h"
#include "forest/learners/learner.h"
#include "forest/learners/library.h"

#include <linear.h>

/* LIBLINEAR penalises the intercept too, but hardly so when its constant column is this large. */
#define BIAS 10.0

enum { MANY_ROWS = 2000, MANY_COLUMNS = 200, MAX_STEPS = 20 };

static FcLibrary liblinear = {FC_LIBLINEAR, "set_print_string_function", "liblinear_version",
                              LIBLINEAR_VERSION, NULL};

typedef struct {
    double intercept;
    double *centres, *weights, *lows, *highs;
} Logistic;

static Logistic *new_logistic(size_t n_columns)
{
    Logistic *logistic = g_new(Logistic, 1);
    *logistic = (Logistic){0, g_new0(double, n_columns), g_new0(double, n_columns),
                           g_new0(double, n_columns), g_new0(double, n_columns)};
    return logistic;
}

static void release(void *fitted)
{
    Logistic *logistic = fitted;
    g_free(logistic->centres);
    g_free(logistic->weights);
    g_free(logistic->lows);
    g_free(logistic->highs);
    g_free(logistic);
}

/* Sets each column's range and mean, and as its weight the factor that gives it a deviation of 1.
 */
static void standardise(Logistic *logistic, const FcMatrix *training)
{
    g_autofree FcSpread *spreads = fc_matrix_spreads(training, FC_ALL_ROWS);

    for (size_t column = 0; column < training->n_columns; column++) {
        FcSpread spread = spreads[column];
        logistic->lows[column] = spread.low;
        logistic->highs[column] = spread.high;
        logistic->centres[column] = spread.mean;
        logistic->weights[column] = spread.high > spread.low ? 1 / sqrt(spread.variance) : 0;
    }
}

static double effect_of(const Logistic *logistic, const float *row, size_t column)
{
    double value = CLAMP((double)row[column], logistic->lows[column], logistic->highs[column]);
    return logistic->weights[column] * (value - logistic->centres[column]);
}

/* LIBLINEAR's conjugate gradients crawl on many rows with related columns. Newton's steps bring the
 * weights close for far less, and LIBLINEAR goes on from there. Returns NULL where they would not
 * pay, or went astray. Like LIBLINEAR's, the weights favour the first row's label. */
static double *find_start(const struct problem *problem, double cost)
{
    size_t n_rows = (size_t)problem->l, n = (size_t)problem->n;
    if (n_rows <= MANY_ROWS || n > MANY_COLUMNS)
        return NULL;

    g_autofree double *rows = g_new(double, n_rows *n), *curvatures = g_new(double, n_rows),
                      *matrix = g_new(double, n *n), *move = g_new(double, n),
                      *weights = g_new0(double, n);
    for (size_t row = 0; row < n_rows; row++)
        for (size_t i = 0; i < n; i++)
            rows[row * n + i] = problem->x[row][i].value;

    for (int step = 0; step < MAX_STEPS; step++) {
        for (size_t i = 0; i < n; i++)
            move[i] = -weights[i] / cost;
        for (size_t row = 0; row < n_rows; row++) {
            double chance = fc_chance_of(fc_dot(rows + row * n, weights, n));
            double miss = (problem->y[row] == problem->y[0]) - chance;
            curvatures[row] = chance * (1 - chance);
            for (size_t i = 0; i < n; i++)
                move[i] += miss * rows[row * n + i];
        }
        fc_sum_products(matrix, rows, curvatures, n_rows, n);
        for (size_t i = 0; i < n; i++)
            matrix[i * n + i] += 1 / cost;
        fc_solve_equations(matrix, move, n);
        for (size_t i = 0; i < n; i++)
            weights[i] += move[i];
        if (fc_dot(move, move, n) < 1e-6)
            return g_steal_pointer(&weights);
    }
    return NULL;
}

static void *fit(const FcMatrix *training, const FcRecipe *recipe, GError **error)
{
    size_t n_rows = training->n_rows, n_columns = training->n_columns;
    void *library = fc_open_library(&liblinear, error);
    if (!library)
        return NULL;
    FC_IMPORT(library, train);
    FC_IMPORT(library, free_and_destroy_model);

    Logistic *logistic = new_logistic(n_columns);
    g_autofree struct feature_node *cells = g_new(struct feature_node, n_rows * (n_columns + 2));
    g_autofree struct feature_node **rows = g_new(struct feature_node *, n_rows);
    g_autofree double *labels = g_new(double, n_rows);

    standardise(logistic, training);
    for (size_t row = 0; row < n_rows; row++) {
        struct feature_node *cell = rows[row] = cells + row * (n_columns + 2);
        for (size_t column = 0; column < n_columns; column++)
            *cell++ = (struct feature_node){
                (int)column + 1, effect_of(logistic, fc_matrix_row(training, row), column)};
        cell[0] = (struct feature_node){(int)n_columns + 1, BIAS};
        cell[1] = (struct feature_node){-1, 0};
        labels[row] = training->labels[row];
    }

    struct problem problem = {
        .l = (int)n_rows, .n = (int)n_columns + 1, .y = labels, .x = rows, .bias = BIAS};
    double cost = FC_OR(recipe->cost, 1);
    g_autofree double *start = find_start(&problem, cost);
    struct parameter settings = {.solver_type = L2R_LR, .eps = 1e-6, .C = cost, .init_sol = start};
#if LIBLINEAR_VERSION >= 240
    settings.regularize_bias = true; /* as earlier versions always do */
#endif
    struct model *model = imported_train(&problem, &settings);

    double sign =
        model->label[0] == 1 ? 1 : -1; /* its weights favour the label that it met first */
    for (size_t column = 0; column < n_columns; column++)
        logistic->weights[column] *= sign * model->w[column];
    logistic->intercept = sign * model->w[n_columns] * BIAS;
    imported_free_and_destroy_model(&model);
    return logistic;
}

static void predict_rows(const void *fitted, const FcMatrix *rows, double *probabilities)
{
    const Logistic *logistic = fitted;

    for (size_t row = 0; row < rows->n_rows; row++) {
        double log_odds = logistic->intercept;
        for (size_t column = 0; column < rows->n_columns; column++)
            log_odds += effect_of(logistic, fc_matrix_row(rows, row), column);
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
    const Logistic *logistic = fitted;
    cJSON *json = cJSON_CreateObject();

    fc_json_add_exact(json, "intercept", logistic->intercept);
    fc_json_add_numbers(json, "centres", logistic->centres, n_columns);
    fc_json_add_numbers(json, "weights", logistic->weights, n_columns);
    fc_json_add_numbers(json, "lows", logistic->lows, n_columns);
    fc_json_add_numbers(json, "highs", logistic->highs, n_columns);
    return json;
}

static void *load(const cJSON *json, size_t n_columns)
{
    Logistic *logistic = new_logistic(n_columns);

    logistic->intercept = fc_json_number(json, "intercept");
    if (isfinite(logistic->intercept) &&
        fc_json_numbers(json, "centres", logistic->centres, n_columns) &&
        fc_json_numbers(json, "weights", logistic->weights, n_columns) &&
        fc_json_numbers(json, "lows", logistic->lows, n_columns) &&
        fc_json_numbers(json, "highs", logistic->highs, n_columns))
        return logistic;
    release(logistic);
    return NULL;
}

const FcLearner fc_logistic_learner = {
    .name = "logistic",
    .is_calibrated = true,
    .fit = fit,
    .predict = predict_rows,
    .explain = explain,
    .save = save,
    .load = load,
    .free = release,
};
