/* The paper's model. If the classes differ by less than a tenth of the rows, it is one forest.
 * Otherwise it is 100, each grown on the whole minority and as many rows of the majority, and its
 * probability is the share of their votes. */
#pragma once

#include "forest/grow.h"

typedef struct {
    uint32_t n_trees; /* in each forest */
    bool balances;    /* false for one forest whatever the classes */
    uint64_t seed;
    FcTreeLimits limits;
} FcForestSettings;

typedef struct {
    uint32_t n_forests, n_trees;
    uint64_t seed;    /* breaks a tie of votes */
    FcTree *trees;    /* forest by forest */
    FcTreeNode *pool; /* that all their nodes lie in; NULL if each tree owns its own */
} FcEnsemble;

/* With no trees yet. */
FcEnsemble *fc_ensemble_new(uint32_t n_forests, uint32_t n_trees, uint64_t seed);
void fc_ensemble_free(FcEnsemble *ensemble);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FcEnsemble, fc_ensemble_free)

FcEnsemble *fc_ensemble_fit(const FcMatrix *training, FcForestSettings settings);
void fc_ensemble_predict(const FcEnsemble *ensemble, const FcMatrix *rows, double *probabilities);

/* Its last steps: a forest's say, from the sum of its trees' fixed shares; and a row's
 * probability, from the total of the says. */
uint64_t fc_ensemble_say(const FcEnsemble *ensemble, uint64_t shares);
double fc_ensemble_probability(const FcEnsemble *ensemble, uint64_t total, const float *row,
                               size_t n_columns);

/* The same as fitting and then predicting, but trees are dropped as soon as they have scored. */
void fc_ensemble_try(const FcMatrix *training, FcForestSettings settings, const FcMatrix *rows,
                     double *probabilities);

/* Each column's mean effect on the trees' shares. `effects` starts as zeros. */
void fc_ensemble_explain(const FcEnsemble *ensemble, const float *row, size_t n_columns,
                         double *effects);
