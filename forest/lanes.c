#include "forest/lanes.h"

float *fc_matrix_blocks(const FcMatrix *matrix)
{
    size_t n_columns = matrix->n_columns;
    float *blocks = g_new0(float, fc_count_blocks(matrix->n_rows) * FC_LANES * n_columns);

    for (size_t row = 0; row < matrix->n_rows; row++) {
        float *lane = blocks + (row - row % FC_LANES) * n_columns + row % FC_LANES;
        for (size_t column = 0; column < n_columns; column++)
            lane[column * FC_LANES] = fc_matrix_row(matrix, row)[column];
    }
    return blocks;
}
