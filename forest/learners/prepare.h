/* From a table's rows to a learner's. An unknown value becomes its column's median, and then each
 * column is scaled. Both are fitted on training rows alone. */
#pragma once

#include "forest/learners/dataset.h"
#include "forest/matrix.h"

/* 0 if the column has no value in these rows. It is then constant, and unused. */
double fc_median(const FcColumn *column, FcView view);

void fc_fill_row(const GPtrArray *columns, size_t row, const double *medians, float *values);
FcMatrix fc_matrix_of(const GPtrArray *columns, FcView view, const double *medians);
FcMatrix fc_matrix_of_table(const GPtrArray *columns, size_t n_rows, const double *medians);

/* A value becomes (value - offset) * factor. Both are NULL if nothing is scaled. */
typedef struct {
    double *offsets, *factors;
} FcScaler;

void fc_scaler_apply(FcScaler scaler, FcMatrix *rows);
void fc_scaler_clear(FcScaler *scaler);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(FcScaler, fc_scaler_clear)

/* The split's training rows as the recipe's learner gets them: labelled, filled in, scaled and
 * resampled. */
FcMatrix fc_prepare(const FcDataset *dataset, const FcRecipe *recipe, FcSplit split,
                    const double *medians, FcScaler *scaler);

/* Fits the recipe's learner on what fc_prepare made of these rows. */
void *fc_fit_prepared(const FcDataset *dataset, const FcRecipe *recipe, FcView view,
                      const FcMatrix *training, GError **error);

/* Both sides of a split. */
typedef struct {
    FcMatrix training, held_out;
} FcPrepared;

FcPrepared fc_prepare_split(const FcDataset *dataset, const FcRecipe *recipe, FcSplit split);
void fc_prepared_clear(FcPrepared *prepared);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(FcPrepared, fc_prepared_clear)

/* Fits the learner, with no selection or search, and forecasts the held-out rows. Training rows of
 * one class forecast that class. */
bool fc_try_as_given(const FcDataset *dataset, const FcRecipe *recipe, FcSplit split,
                     double *probabilities, GError **error);
