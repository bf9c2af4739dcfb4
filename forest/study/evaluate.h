/* Cross-validated scores, always beside the baselines. */
#pragma once

#include "forest/learners/folds.h"

typedef struct {
    const GPtrArray *learners; /* of FcLearner */
    FcRecipe recipe;           /* for each of them */
    FcProtocol protocol;
    double generation; /* score only the forecasts made after this one; NaN for all */
} FcEvaluation;

/* Gives `scores` a record for each learner and baseline. `forecasts`, if it takes records, gets one
 * for each learner and held-out row. */
bool fc_evaluate(const FcDataset *dataset, const FcEvaluation *evaluation, FcSink scores,
                 FcSink forecasts, FcProgress progress, GError **error);
