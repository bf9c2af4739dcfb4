#include "forest/learners/model.h"

#include "corpus/features.h"

FcModel *fc_model_fit(const FcDataset *dataset, const FcLearner *learner, FcForestSettings settings,
                      GError **error)
{
    const GPtrArray *columns = dataset->columns;
    g_autoptr(FcModel) model = g_new(FcModel, 1);

    *model = (FcModel){
        .learner = learner,
        .features = g_new0(char *, columns->len + 1),
        .medians = g_new(double, columns->len),
        .meaning = dataset->meaning,
        .n_rows = dataset->view.n,
        .n_positive = dataset->n_positive,
    };
    for (size_t i = 0; i < columns->len; i++) {
        const FcColumn *column = columns->pdata[i];
        model->features[i] = g_strdup(column->name);
        model->medians[i] = fc_median(column, dataset->view);
    }
    g_auto(FcMatrix) training =
        fc_matrix_of(columns, dataset->view, model->medians, dataset->labels);
    model->fitted = learner->fit(&training, settings, error);
    return model->fitted ? g_steal_pointer(&model) : NULL;
}

void fc_model_free(FcModel *model)
{
    if (model->fitted)
        model->learner->free(model->fitted);
    g_strfreev(model->features);
    g_free(model->medians);
    g_free(model->stop_rule);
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
