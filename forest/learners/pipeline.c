#include "forest/learners/pipeline.h"

bool fc_pipeline_settle(const FcDataset *dataset, G_GNUC_UNUSED FcSplit split,
                        G_GNUC_UNUSED FcRecipe *recipe, GPtrArray **columns,
                        G_GNUC_UNUSED GError **error)
{
    *columns = g_ptr_array_ref(dataset->columns);
    return true;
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
