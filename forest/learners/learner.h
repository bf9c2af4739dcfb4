/* A way to learn. Each is a descriptor in a file of its own, and one row in learner.c. */
#pragma once

#include "corpus/diagnostic.h"
#include "corpus/json.h"
#include "forest/learners/dataset.h"
#include "forest/matrix.h"

#include <math.h>

struct FcLearner {
    const char *name;

    /* Its probabilities can be read as rates, and it is cheap enough to refit for a stop rule. */
    bool is_calibrated;

    bool is_parallel;        /* one fit keeps every core busy */
    bool is_slow_to_explain; /* it costs a forecast for each column */
    FcScaling usual_scaling;

    /* The training rows hold both labels. */
    void *(*fit)(const FcMatrix *training, const FcRecipe *recipe, GError **error);

    /* In place of `fit`, for a learner that reads the rows' fields too. Its matrix is the view's
     * rows, in order: filled in, but never selected, scaled or resampled. */
    void *(*fit_rows)(const FcDataset *dataset, FcView view, const FcMatrix *training,
                      const FcRecipe *recipe, GError **error);

    void (*predict)(const void *fitted, const FcMatrix *rows, double *probabilities);

    /* Optional: `fit` then `predict`, where the two together can be done for less. */
    void (*try_on)(const FcMatrix *training, const FcRecipe *recipe, const FcMatrix *rows,
                   double *probabilities);

    /* How far each column pushes the row's forecast up or down. `effects` starts as zeros. */
    void (*explain)(const void *fitted, const float *row, size_t n_columns, double *effects);

    cJSON *(*save)(const void *fitted, size_t n_columns);
    void *(*load)(const cJSON *json, size_t n_columns); /* NULL if it is damaged */
    void (*free)(void *fitted);
};

extern const FcLearner fc_forest_learner, fc_j48_learner, fc_cart_learner, fc_logistic_learner,
    fc_svm_learner, fc_kstar_learner, fc_bayes_learner, fc_hazard_learner, fc_hazard_linear_learner;

static inline double fc_chance_of(double log_odds)
{
    return 1 / (1 + exp(-log_odds));
}

/* The one to use when none is named. */
const FcLearner *fc_usual_learner(const FcDataset *dataset);

const FcLearner *fc_learner_named(const char *name, GError **error);
