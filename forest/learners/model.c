#include "forest/learners/model.h"

#include "corpus/features.h"
#include "forest/learners/parameters.h"

FcModel *fc_model_fit(const FcDataset *dataset, const FcRecipe *recipe, FcProgress progress,
                      GError **error)
{
    FcSplit split = {.training = dataset->view, .release = FC_TODAY};
    g_autoptr(GPtrArray) columns = NULL;
    FcRecipe settled = *recipe;

    if (!fc_pipeline_settle(dataset, split, &settled, &columns, progress, error))
        return NULL;

    g_autoptr(FcModel) model = g_new(FcModel, 1);
    *model = (FcModel){
        .learner = recipe->learner,
        .features = g_new0(char *, columns->len + 1),
        .medians = g_new(double, columns->len),
        .options = fc_recipe_options(&settled),
        .meaning = dataset->meaning,
        .n_rows = dataset->view.n,
        .n_positive = dataset->n_positive,
    };
    for (size_t i = 0; i < columns->len; i++) {
        const FcColumn *column = columns->pdata[i];
        model->features[i] = g_strdup(column->name);
        model->medians[i] = fc_median(column, dataset->view);
    }
    FcDataset narrowed = *dataset;
    narrowed.columns = columns;
    g_auto(FcMatrix) training =
        fc_prepare(&narrowed, &settled, split, model->medians, &model->scaler);
    model->fitted = fc_fit_prepared(&narrowed, &settled, split.training, &training, error);
    return model->fitted ? g_steal_pointer(&model) : NULL;
}

static FcMatrix scaled_copy(const FcModel *model, const float *values, size_t n_rows)
{
    size_t n_columns = g_strv_length(model->features);
    FcMatrix copy = {n_rows, n_columns, g_memdup2(values, n_rows * n_columns * sizeof *values),
                     NULL};

    fc_scaler_apply(model->scaler, &copy);
    return copy;
}

void fc_model_predict(const FcModel *model, const FcMatrix *rows, double *probabilities)
{
    g_auto(FcMatrix) scaled = {0};

    if (model->scaler.offsets) {
        scaled = scaled_copy(model, rows->values, rows->n_rows);
        rows = &scaled;
    }
    model->learner->predict(model->fitted, rows, probabilities);
}

void fc_model_explain(const FcModel *model, const float *row, double *effects)
{
    g_auto(FcMatrix) scaled = scaled_copy(model, row, 1);
    model->learner->explain(model->fitted, scaled.values, scaled.n_columns, effects);
}

void fc_model_free(FcModel *model)
{
    if (model->fitted)
        model->learner->free(model->fitted);
    g_strfreev(model->features);
    g_free(model->medians);
    g_free(model->options);
    fc_scaler_clear(&model->scaler);
    g_free(model->stop_rule);
    cJSON_Delete(model->ranges);
    g_free(model);
}

bool fc_model_uses(const FcModel *model, const char *set)
{
    for (char **name = model->features; *name; name++) {
        const FcFeature *feature = fc_feature_named(*name);
        if (feature && g_str_equal(feature->set, set))
            return true;
    }
    return false;
}
