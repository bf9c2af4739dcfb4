#include "forest/learners/selection.h"

#include "forest/learners/prepare.h"
#include "forest/learners/tasks.h"

/* How many training rows are explained to find a column's strength. */
enum { EXPLAINED_ROWS = 512, SLOWLY_EXPLAINED_ROWS = 64 };

/* A round drops a tenth of the columns, and at least one. */
static size_t next_size(size_t n_columns)
{
    return n_columns - MAX(n_columns / 10, 1);
}

/* The summed squares of each column's effects. In a linear model, these order the columns as their
 * standardised weights do. */
static double *find_strengths(const FcLearner *learner, const void *fitted, const FcMatrix *rows)
{
    size_t n =
        MIN(rows->n_rows, learner->is_slow_to_explain ? SLOWLY_EXPLAINED_ROWS : EXPLAINED_ROWS);
    g_autofree double *effects = g_new(double, rows->n_columns);
    double *strengths = g_new0(double, rows->n_columns);

    for (size_t i = 0; i < n; i++) {
        memset(effects, 0, rows->n_columns * sizeof *effects);
        learner->explain(fitted, fc_matrix_row(rows, i * rows->n_rows / n), rows->n_columns,
                         effects);
        for (size_t column = 0; column < rows->n_columns; column++)
            strengths[column] += effects[column] * effects[column];
    }
    return strengths;
}

/* Of equally weak columns, the last goes first. */
static void drop_weakest(GPtrArray *columns, double *strengths)
{
    for (size_t wanted = next_size(columns->len); columns->len > wanted;) {
        guint weakest = 0;
        for (guint i = 1; i < columns->len; i++)
            weakest = strengths[i] <= strengths[weakest] ? i : weakest;
        g_ptr_array_remove_index(columns, weakest);
        memmove(strengths + weakest, strengths + weakest + 1,
                (columns->len - weakest) * sizeof *strengths);
    }
}

/* One round: narrows the dataset's own list of columns, after forecasting with all of them. */
static bool eliminate(const FcDataset *dataset, const FcRecipe *recipe, FcSplit split,
                      double *forecasts, GError **error)
{
    const FcLearner *learner = recipe->learner;
    g_auto(FcPrepared) rows = fc_prepare_split(dataset, recipe, split);
    void *fitted = learner->fit(&rows.training, recipe, error);

    if (!fitted)
        return false;
    if (forecasts)
        learner->predict(fitted, &rows.held_out, forecasts);
    g_autofree double *strengths = find_strengths(learner, fitted, &rows.training);
    learner->free(fitted);
    drop_weakest(dataset->columns, strengths);
    return true;
}

typedef struct {
    const FcValidation *validation;
    FcRecipe recipe;
    size_t n_rounds;
    double *forecasts; /* of each round, the last first, so that a tie keeps fewer columns */
    FcProgress progress;
    size_t *n_done; /* rounds, of all splits */
} Elimination;

/* The splits are few and long, so progress goes by their rounds, and those on all the rows. */
static void count_rounds(const Elimination *elimination, size_t n)
{
#pragma omp critical(fc_rounds)
    fc_progress_report(elimination->progress, *elimination->n_done += n,
                       elimination->n_rounds * (elimination->validation->n_splits + 1));
}

static GPtrArray *copy_columns(const GPtrArray *columns)
{
    return g_ptr_array_copy((GPtrArray *)columns, NULL, NULL);
}

static bool validate_sizes(const void *data, size_t index, GError **error)
{
    const Elimination *elimination = data;
    const FcValidation *validation = elimination->validation;
    FcDataset dataset = validation->dataset;
    g_autoptr(GPtrArray) columns = dataset.columns = copy_columns(dataset.columns);

    for (size_t left = elimination->n_rounds; left-- > 0;) {
        double *forecasts = elimination->forecasts + left * fc_validation_size(validation) +
                            validation->starts[index];
        if (!eliminate(&dataset, &elimination->recipe, validation->splits[index], forecasts, error))
            return false;
        count_rounds(elimination, 1);
    }
    return true;
}

GPtrArray *fc_select_columns(const FcValidation *validation, const FcRecipe *recipe,
                             FcProgress progress, GError **error)
{
    Elimination elimination = {validation, *recipe, .progress = progress, .n_done = &(size_t){0}};
    FcDataset dataset = validation->dataset;
    g_autoptr(GPtrArray) columns = dataset.columns = copy_columns(dataset.columns);

    /* One forest ranks columns as well as a hundred. */
    elimination.recipe.balance = MAX(recipe->balance, FC_BALANCE_NONE);
    for (size_t n = columns->len; n > 0; n = next_size(n))
        elimination.n_rounds++;
    g_autofree double *forecasts = elimination.forecasts =
        g_new(double, elimination.n_rounds *fc_validation_size(validation));
    if (!fc_run_tasks(validate_sizes, &elimination, validation->n_splits, recipe->learner,
                      (FcProgress){0}, error))
        return NULL;

    size_t n_spared = fc_validation_best(validation, forecasts, elimination.n_rounds) + 1;
    count_rounds(&elimination, n_spared);
    for (size_t i = n_spared; i < elimination.n_rounds; i++) {
        if (!eliminate(&dataset, &elimination.recipe,
                       (FcSplit){.training = dataset.view, .release = FC_TODAY}, NULL, error))
            return NULL;
        count_rounds(&elimination, 1);
    }
    return g_steal_pointer(&columns);
}
