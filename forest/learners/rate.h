/* The linear part of a hazard model. Repairs come at a rate that falls as a search goes on:
 *
 *   expected repairs = exp(intercept + sum of weight * (value - centre)) * exposure
 *   chance of a repair = 1 - exp(-expected repairs)
 *
 * The exposure measures what is left of the search. */
#pragma once

#include "corpus/json.h"
#include "forest/matrix.h"

typedef struct {
    size_t n_columns;
    double intercept;
    double *centres, *weights;
    double *lows, *highs; /* a value is held within these, beyond which a line is a guess */
} FcRate;

/* Fits by maximum likelihood with a ridge penalty. Only the columns that are `used` get a weight.
 * A row counts as `counts` of one observation. */
FcRate fc_rate_fit(const FcMatrix *training, const bool *used, const double *exposures,
                   const double *counts);
void fc_rate_clear(FcRate *rate);

double fc_rate_effect(const FcRate *rate, const float *row, size_t column);
double fc_rate_log(const FcRate *rate, const float *row);

void fc_rate_save(const FcRate *rate, cJSON *json);
bool fc_rate_load(FcRate *rate, const cJSON *json, size_t n_columns);
