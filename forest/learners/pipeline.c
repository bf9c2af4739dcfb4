#include "forest/learners/pipeline.h"

#include "corpus/number.h"

#include <float.h>

double fc_median(const FcColumn *column, FcView view)
{
    g_autofree double *known = g_new(double, view.n);
    size_t n = 0;

    for (size_t i = 0; i < view.n; i++)
        if (!isnan(column->numbers[view.rows[i]]))
            known[n++] = column->numbers[view.rows[i]];
    if (n == 0)
        return 0;
    qsort(known, n, sizeof *known, fc_number_compare);
    return known[(n - 1) / 2] / 2 + known[n / 2] / 2;
}

void fc_fill_row(const GPtrArray *columns, size_t row, const double *medians, float *values)
{
    for (size_t i = 0; i < columns->len; i++) {
        double value = ((const FcColumn *)columns->pdata[i])->numbers[row];
        value = isnan(value) ? medians[i] : value;
        values[i] = (float)CLAMP(value, -(double)FLT_MAX, (double)FLT_MAX);
    }
}

FcMatrix fc_matrix_of(const GPtrArray *columns, FcView view, const double *medians,
                      const FcColumn *labels)
{
    FcMatrix matrix = {view.n, columns->len, g_new(float, view.n * columns->len),
                       labels ? g_new(bool, view.n) : NULL};

    for (size_t i = 0; i < view.n; i++) {
        fc_fill_row(columns, view.rows[i], medians, matrix.values + i * columns->len);
        if (labels)
            matrix.labels[i] = labels->numbers[view.rows[i]] == 1;
    }
    return matrix;
}

static bool has_unknown(const FcColumn *column, FcView view)
{
    for (size_t i = 0; i < view.n; i++)
        if (isnan(column->numbers[view.rows[i]]))
            return true;
    return false;
}

bool fc_pipeline_try(const FcDataset *dataset, const FcLearner *learner, FcForestSettings settings,
                     FcView training, FcView held_out, double *probabilities, GError **error)
{
    const GPtrArray *columns = dataset->columns;
    g_autofree double *medians = g_new0(double, columns->len);

    for (size_t i = 0; i < columns->len; i++)
        if (has_unknown(columns->pdata[i], dataset->view))
            medians[i] = fc_median(columns->pdata[i], training);
    g_auto(FcMatrix) known = fc_matrix_of(columns, training, medians, dataset->labels);
    g_auto(FcMatrix) unseen = fc_matrix_of(columns, held_out, medians, NULL);

    if (learner->try_on) {
        learner->try_on(&known, settings, &unseen, probabilities);
        return true;
    }
    void *fitted = learner->fit(&known, settings, error);
    if (!fitted)
        return false;
    learner->predict(fitted, &unseen, probabilities);
    learner->free(fitted);
    return true;
}
