/* One forecast, and the record that states it. */
#pragma once

#include "forest/study/forecast.h"

typedef struct {
    const char *id, *scope;
    FcStatus status;
    double generation, probability;
    const char *verdict;
    const char *first_verdict; /* of a run that has ended */
    size_t n_seeds;
    double early_repair; /* 1, 0 or NaN */
    FcHorizon horizon;
    const char *unfamiliar;
    const cJSON *reasons; /* or NULL */
    FcDiagnostics *diagnostics;
} FcForecast;

/* A search whose probability is below this is handed over. */
double fc_cutoff_for(const FcForecaster *forecaster, FcHorizon horizon);

void fc_send_forecast(const FcForecaster *forecaster, const FcForecast *forecast, FcSink sink);
