/* Options about forecasts and verdicts. */
#pragma once

#include <stdbool.h>

typedef struct {
    const char *model;
    double max_loss, budget, elapsed; /* NaN when not given */
    bool explains, stops;
} FcForecastChoices;
