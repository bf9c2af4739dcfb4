/* Cross-validated scores, always beside the baselines. */
#pragma once

#include "forest/learners/folds.h"
#include "forest/learners/model.h"

typedef struct {
    const GPtrArray *learners; /* of FcLearner */
    FcRecipe recipe;           /* for each of them */
    FcProtocol protocol;
    double generation; /* score only the forecasts made after this one; NaN for all */

    /* A model that is scored as it stands, beside the baselines, if the rows suit it. */
    const FcModel *rival;
    const char *rival_name;
} FcEvaluation;

/* Gives `scores` a record for each learner and baseline and, for trials, `stop` records too.
 * `forecasts`, if it takes records, gets one for each learner and held-out row. */
bool fc_evaluate(const FcDataset *dataset, const FcEvaluation *evaluation, FcSink scores,
                 FcSink forecasts, FcProgress progress, GError **error);
