#include "forest/learners/prepare.h"

#include "forest/learners/learner.h"
#include "forest/learners/resample.h"
#include "forest/random.h"

/* Rows are filled in a column at a time, as many as stay in the cache. */
enum { TILE_ROWS = 1024 };

/* Quickselect: puts in its place the value that sorting would, with none greater before it. */
static void place_nth(double *values, size_t n, size_t wanted)
{
    FcRandom random = {n};

    for (size_t first = 0, end = n; first <= wanted && wanted < end;) {
        double pivot = values[first + fc_random_below(&random, (uint32_t)(end - first))];
        size_t below = first, above = end;
        for (size_t i = first; i < above;) {
            double value = values[i];
            size_t other = value < pivot ? below++ : value > pivot ? --above : i;
            values[i] = values[other];
            values[other] = value;
            i += value <= pivot;
        }
        if (wanted < above)
            end = below;
        else
            first = above;
    }
}

double fc_median(const FcColumn *column, FcView view)
{
    g_autofree double *known = g_new0(double, view.n);
    size_t n = 0;

    for (size_t i = 0; i < view.n; i++)
        if (!isnan(column->numbers[view.rows[i]]))
            known[n++] = column->numbers[view.rows[i]];
    if (n == 0)
        return 0;
    place_nth(known, n, n / 2);
    if (n % 2 == 0)
        place_nth(known, n / 2, n / 2 - 1);
    return known[(n - 1) / 2] / 2 + known[n / 2] / 2;
}

static float fill(double value, double median)
{
    return fc_narrow(isnan(value) ? median : value);
}

void fc_fill_row(const GPtrArray *columns, size_t row, const double *medians, float *values)
{
    for (size_t i = 0; i < columns->len; i++)
        values[i] = fill(((const FcColumn *)columns->pdata[i])->numbers[row], medians[i]);
}

FcMatrix fc_matrix_of(const GPtrArray *columns, FcView view, const double *medians)
{
    FcMatrix matrix = {view.n, columns->len, g_new(float, view.n * columns->len), NULL};

    for (size_t first = 0; first < view.n; first += TILE_ROWS) {
        for (size_t column = 0; column < matrix.n_columns; column++) {
            const double *numbers = ((const FcColumn *)columns->pdata[column])->numbers;
            for (size_t i = first; i < MIN(first + TILE_ROWS, view.n); i++)
                matrix.values[i * matrix.n_columns + column] =
                    fill(numbers[view.rows[i]], medians[column]);
        }
    }
    return matrix;
}

FcMatrix fc_matrix_of_table(const GPtrArray *columns, size_t n_rows, const double *medians)
{
    g_autofree size_t *rows = g_new(size_t, n_rows);

    for (size_t row = 0; row < n_rows; row++)
        rows[row] = row;
    return fc_matrix_of(columns, (FcView){rows, n_rows}, medians);
}

/* A constant column is only shifted, as in scikit-learn. */
static FcScaler fit_scaler(const FcMatrix *training, FcScaling scaling)
{
    if (scaling != FC_SCALING_MIN_MAX && scaling != FC_SCALING_STANDARD)
        return (FcScaler){0};

    g_autofree FcSpread *spreads = fc_matrix_spreads(training, FC_ALL_ROWS);
    FcScaler scaler = {g_new(double, training->n_columns), g_new(double, training->n_columns)};
    for (size_t i = 0; i < training->n_columns; i++) {
        FcSpread spread = spreads[i];
        bool is_range = scaling == FC_SCALING_MIN_MAX;
        scaler.offsets[i] = is_range ? spread.low : spread.mean;
        scaler.factors[i] = spread.high == spread.low
                                ? 1
                                : 1 / (is_range ? spread.high - spread.low : sqrt(spread.variance));
    }
    return scaler;
}

void fc_scaler_apply(FcScaler scaler, FcMatrix *rows)
{
    for (size_t row = 0; scaler.offsets && row < rows->n_rows; row++) {
        float *values = rows->values + row * rows->n_columns;
        for (size_t i = 0; i < rows->n_columns; i++)
            values[i] = fc_narrow(((double)values[i] - scaler.offsets[i]) * scaler.factors[i]);
    }
}

void fc_scaler_clear(FcScaler *scaler)
{
    g_clear_pointer(&scaler->offsets, g_free);
    g_clear_pointer(&scaler->factors, g_free);
}

FcMatrix fc_prepare(const FcDataset *dataset, const FcRecipe *recipe, FcSplit split,
                    const double *medians, FcScaler *scaler)
{
    FcMatrix training = fc_matrix_of(dataset->columns, split.training, medians);

    training.labels = g_new(bool, training.n_rows);
    for (size_t i = 0; i < training.n_rows; i++)
        training.labels[i] =
            fc_dataset_label_at(dataset, split.training.rows[i], recipe->labelling, split.release);
    *scaler = (FcScaler){0};
    if (recipe->learner->fit_rows)
        return training;
    *scaler = fit_scaler(&training, FC_OR(recipe->scaling, recipe->learner->usual_scaling));
    fc_scaler_apply(*scaler, &training);
    fc_resample(&training, recipe->balance, recipe->seed);
    return training;
}

void *fc_fit_prepared(const FcDataset *dataset, const FcRecipe *recipe, FcView view,
                      const FcMatrix *training, GError **error)
{
    const FcLearner *learner = recipe->learner;
    return learner->fit_rows ? learner->fit_rows(dataset, view, training, recipe, error)
                             : learner->fit(training, recipe, error);
}

static bool has_unknown(const FcColumn *column, FcView view)
{
    for (size_t i = 0; i < view.n; i++)
        if (isnan(column->numbers[view.rows[i]]))
            return true;
    return false;
}

FcPrepared fc_prepare_split(const FcDataset *dataset, const FcRecipe *recipe, FcSplit split)
{
    const GPtrArray *columns = dataset->columns;
    g_autofree double *medians = g_new0(double, columns->len);
    g_auto(FcScaler) scaler = {0};

    for (size_t i = 0; i < columns->len; i++)
        if (has_unknown(columns->pdata[i], split.training) ||
            has_unknown(columns->pdata[i], split.held_out))
            medians[i] = fc_median(columns->pdata[i], split.training);

    FcPrepared prepared = {fc_prepare(dataset, recipe, split, medians, &scaler),
                           fc_matrix_of(columns, split.held_out, medians)};
    fc_scaler_apply(scaler, &prepared.held_out);
    return prepared;
}

void fc_prepared_clear(FcPrepared *prepared)
{
    fc_matrix_clear(&prepared->training);
    fc_matrix_clear(&prepared->held_out);
}

bool fc_try_as_given(const FcDataset *dataset, const FcRecipe *recipe, FcSplit split,
                     double *probabilities, GError **error)
{
    const FcLearner *learner = recipe->learner;
    g_auto(FcPrepared) rows = fc_prepare_split(dataset, recipe, split);

    if (!fc_matrix_has_both_labels(&rows.training)) {
        for (size_t i = 0; i < split.held_out.n; i++)
            probabilities[i] = split.training.n > 0 && rows.training.labels[0];
        return true;
    }
    if (learner->try_on) {
        learner->try_on(&rows.training, recipe, &rows.held_out, probabilities);
        return true;
    }
    void *fitted = fc_fit_prepared(dataset, recipe, split.training, &rows.training, error);
    if (!fitted)
        return false;
    learner->predict(fitted, &rows.held_out, probabilities);
    learner->free(fitted);
    return true;
}
