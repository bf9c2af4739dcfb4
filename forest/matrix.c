#include "forest/matrix.h"

#include <math.h>

uint32_t *fc_every_row(const FcMatrix *matrix)
{
    uint32_t *rows = g_new(uint32_t, matrix->n_rows);
    for (uint32_t row = 0; row < matrix->n_rows; row++)
        rows[row] = row;
    return rows;
}

FcMatrix fc_matrix_take(const FcMatrix *matrix, const uint32_t *rows, size_t n)
{
    size_t n_columns = matrix->n_columns;
    FcMatrix taken = {n, n_columns, g_new(float, n *n_columns), g_new(bool, n)};

    for (size_t i = 0; i < n; i++) {
        memcpy(taken.values + i * n_columns, fc_matrix_row(matrix, rows[i]),
               n_columns * sizeof(float));
        taken.labels[i] = matrix->labels[rows[i]];
    }
    return taken;
}

uint32_t fc_matrix_positives(const FcMatrix *matrix)
{
    uint32_t n = 0;
    for (size_t row = 0; row < matrix->n_rows; row++)
        n += matrix->labels[row];
    return n;
}

bool fc_matrix_has_both_labels(const FcMatrix *matrix)
{
    uint32_t n = fc_matrix_positives(matrix);
    return n > 0 && n < matrix->n_rows;
}

static bool is_among(const FcMatrix *matrix, size_t row, FcRowChoice choice)
{
    return choice == FC_ALL_ROWS || matrix->labels[row] == (choice == FC_POSITIVE_ROWS);
}

FcSpread *fc_matrix_spreads(const FcMatrix *matrix, FcRowChoice choice)
{
    FcSpread *spreads = g_new(FcSpread, matrix->n_columns);
    double n = 0;

    for (size_t i = 0; i < matrix->n_columns; i++)
        spreads[i] = (FcSpread){.low = INFINITY, .high = -INFINITY};
    for (size_t row = 0; row < matrix->n_rows; row++) {
        if (!is_among(matrix, row, choice))
            continue;
        n++;
        for (size_t i = 0; i < matrix->n_columns; i++) {
            double value = (double)fc_matrix_row(matrix, row)[i];
            spreads[i].low = MIN(spreads[i].low, value);
            spreads[i].high = MAX(spreads[i].high, value);
            spreads[i].mean += value;
        }
    }
    for (size_t i = 0; i < matrix->n_columns; i++)
        spreads[i].mean /= n;
    for (size_t row = 0; row < matrix->n_rows; row++) {
        for (size_t i = 0; is_among(matrix, row, choice) && i < matrix->n_columns; i++) {
            double gap = (double)fc_matrix_row(matrix, row)[i] - spreads[i].mean;
            spreads[i].variance += gap * gap;
        }
    }
    for (size_t i = 0; i < matrix->n_columns; i++)
        spreads[i].variance /= n;
    return spreads;
}
