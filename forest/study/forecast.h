/* From a model and a table of runs to probabilities and verdicts. */
#pragma once

#include "forest/learners/model.h"
#include "forest/study/horizon.h"

typedef struct {
    const FcModel *model;
    double max_loss; /* the price of hand-over; NaN if the model has no stop rule */
    FcTimeLimit limit;
    bool explains;
} FcForecaster;

/* One record for each row, and one more after several seeds of one bug. */
bool fc_forecast(const FcForecaster *forecaster, const FcTable *table, FcSink sink, GError **error);

/* As against the forecast for a bug's seeds together. */
bool fc_is_run_forecast(const FcRecord *forecast);

/* Whether its forecast changes with the generations that are left, and so with a budget. */
bool fc_model_knows_horizons(const FcModel *model);
