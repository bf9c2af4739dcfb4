/* From a model and a table of runs to probabilities and verdicts. */
#pragma once

#include "forest/learners/model.h"

typedef struct {
    const FcModel *model;
    double cutoff;   /* a search whose probability is below this is handed over */
    double max_loss; /* what that costs; NaN if the model has no stop rule */
    bool explains;
} FcForecaster;

/* One record for each row, and one more after several seeds of one bug. `diagnostics`, if given,
 * holds an FcDiagnostics for each row, to pass on. */
bool fc_forecast(const FcForecaster *forecaster, const FcTable *table, const GPtrArray *diagnostics,
                 FcSink sink, GError **error);
