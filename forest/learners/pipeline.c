#include "forest/learners/pipeline.h"

#include "forest/learners/selection.h"
#include "forest/learners/tuning.h"

/* A column that only later releases have must not change an earlier forecast, not even by counting
 * as a candidate. */
static GPtrArray *list_columns(const FcDataset *dataset, FcSplit split)
{
    GPtrArray *columns = g_ptr_array_sized_new(dataset->columns->len);

    for (size_t i = 0; i < dataset->columns->len; i++)
        if (split.release == FC_TODAY || fc_has_values(dataset->columns->pdata[i], split.training))
            g_ptr_array_add(columns, dataset->columns->pdata[i]);
    if (columns->len == 0)
        g_ptr_array_add(columns, dataset->columns->pdata[0]);
    return columns;
}

bool fc_pipeline_settle(const FcDataset *dataset, FcSplit split, FcRecipe *recipe,
                        GPtrArray **columns, FcProgress progress, GError **error)
{
    *columns = list_columns(dataset, split);
    if ((!recipe->selects && recipe->n_draws == 0) || recipe->learner->fit_rows)
        return true;

    g_autoptr(FcValidation) validation = fc_validation_new(dataset, recipe, split, error);
    if (!validation || validation->n_splits == 0)
        return validation != NULL;
    validation->dataset.columns = *columns;
    if (recipe->selects) {
        G_GNUC_UNUSED g_autoptr(GPtrArray) all = *columns;
        validation->dataset.columns = *columns =
            fc_select_columns(validation, recipe, progress, error);
    }
    return *columns && (recipe->n_draws == 0 || fc_tune(validation, recipe, progress, error));
}

bool fc_pipeline_try(const FcDataset *dataset, const FcRecipe *recipe, FcSplit split,
                     double *probabilities, GError **error)
{
    g_autoptr(GPtrArray) columns = NULL;
    FcRecipe settled = *recipe;
    FcDataset narrowed = *dataset;

    if (!fc_pipeline_settle(dataset, split, &settled, &columns, (FcProgress){0}, error))
        return false;
    narrowed.columns = columns;
    return fc_try_as_given(&narrowed, &settled, split, probabilities, error);
}
