/* From a table's rows to a learner's. An unknown value becomes its column's median over the
 * training rows, so nothing of a held-out row reaches what is fitted. */
#pragma once

#include "forest/learners/dataset.h"
#include "forest/learners/learner.h"

/* 0 if the column has no value in these rows. It is then constant, and unused. */
double fc_median(const FcColumn *column, FcView view);

void fc_fill_row(const GPtrArray *columns, size_t row, const double *medians, float *values);

/* With `labels`, for training. */
FcMatrix fc_matrix_of(const GPtrArray *columns, FcView view, const double *medians,
                      const FcColumn *labels);

/* Fits on some rows, and forecasts others. */
bool fc_pipeline_try(const FcDataset *dataset, const FcLearner *learner, FcForestSettings settings,
                     FcView training, FcView held_out, double *probabilities, GError **error);
