/* What a learner sees: rows with no unknown values, in single precision. */
#pragma once

#include <float.h>
#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

enum { FC_MAX_TRAINING_ROWS = (1 << 24) - 1 };

typedef struct {
    size_t n_rows, n_columns;
    float *values; /* row by row */
    bool *labels;  /* NULL for rows that are only scored */
} FcMatrix;

static inline const float *fc_matrix_row(const FcMatrix *matrix, size_t row)
{
    return matrix->values + row * matrix->n_columns;
}

/* Rows `first` up to `end`, lent, and without labels. */
static inline FcMatrix fc_matrix_slice(const FcMatrix *matrix, size_t first, size_t end)
{
    return (FcMatrix){end - first, matrix->n_columns, matrix->values + first * matrix->n_columns,
                      NULL};
}

static inline float fc_narrow(double value)
{
    return (float)CLAMP(value, -(double)FLT_MAX, (double)FLT_MAX);
}

static inline void fc_matrix_clear(FcMatrix *matrix)
{
    g_free(matrix->values);
    g_free(matrix->labels);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(FcMatrix, fc_matrix_clear)

/* The numbers of all its rows, owned by the caller. */
uint32_t *fc_every_row(const FcMatrix *matrix);

/* A copy of these rows, with their labels. */
FcMatrix fc_matrix_take(const FcMatrix *matrix, const uint32_t *rows, size_t n);

uint32_t fc_matrix_positives(const FcMatrix *matrix);
bool fc_matrix_has_both_labels(const FcMatrix *matrix);

typedef enum { FC_NEGATIVE_ROWS, FC_POSITIVE_ROWS, FC_ALL_ROWS } FcRowChoice;

typedef struct {
    double low, high, mean, variance; /* the variance divides by n */
} FcSpread;

/* One for each column, owned by the caller. */
FcSpread *fc_matrix_spreads(const FcMatrix *matrix, FcRowChoice choice);
