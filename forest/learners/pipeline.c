#include "forest/learners/pipeline.h"

#include "forest/learners/selection.h"
#include "forest/learners/tuning.h"

bool fc_pipeline_settle(const FcDataset *dataset, FcSplit split, FcRecipe *recipe,
                        GPtrArray **columns, GError **error)
{
    *columns = g_ptr_array_ref(dataset->columns);
    if ((!recipe->selects && recipe->n_draws == 0) || recipe->learner->fit_rows)
        return true;

    g_autoptr(FcValidation) validation = fc_validation_new(dataset, recipe, split, error);
    if (!validation || validation->n_splits == 0)
        return validation != NULL;
    if (recipe->selects) {
        g_ptr_array_unref(*columns);
        validation->dataset.columns = *columns = fc_select_columns(validation, recipe, error);
    }
    return *columns && (recipe->n_draws == 0 || fc_tune(validation, recipe, error));
}

bool fc_pipeline_try(const FcDataset *dataset, const FcRecipe *recipe, FcSplit split,
                     double *probabilities, GError **error)
{
    g_autoptr(GPtrArray) columns = NULL;
    FcRecipe settled = *recipe;
    FcDataset narrowed = *dataset;

    if (!fc_pipeline_settle(dataset, split, &settled, &columns, error))
        return false;
    narrowed.columns = columns;
    return fc_try_as_given(&narrowed, &settled, split, probabilities, error);
}
