#include "forest/learners/learner.h"

static const FcLearner *const learners[] = {
    &fc_forest_learner,   &fc_j48_learner,    &fc_cart_learner,
    &fc_logistic_learner, &fc_svm_learner,    &fc_kstar_learner,
    &fc_bayes_learner,    &fc_hazard_learner, &fc_hazard_linear_learner};

const FcLearner *fc_usual_learner(const FcDataset *dataset)
{
    return fc_follows_trials(&dataset->meaning) ? &fc_hazard_learner : &fc_forest_learner;
}

const FcLearner *fc_learner_named(const char *name, GError **error)
{
    g_autoptr(GString) names = g_string_new(NULL);

    for (size_t i = 0; i < G_N_ELEMENTS(learners); i++) {
        if (g_ascii_strcasecmp(name, learners[i]->name) == 0)
            return learners[i];
        g_string_append_printf(names, "%s%s", i > 0 ? ", " : "", learners[i]->name);
    }
    fc_fail(error, NULL, 0, "there is no learner '%s'\nChoose from: %s.", name, names->str);
    return NULL;
}
