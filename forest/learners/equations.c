#include "forest/learners/equations.h"

#include "forest/lanes.h"

#include <math.h>

/* Rows that are added to a line of the matrix at once. */
enum { BATCH = 4 };

FC_VECTORISED void fc_sum_products(double *matrix, const double *rows, const double *weights,
                                   size_t n_rows, size_t n)
{
    memset(matrix, 0, n * n * sizeof *matrix);
    for (size_t first = 0; first < n_rows; first += BATCH) {
        const double *row[BATCH];
        double weight[BATCH];
        for (size_t k = 0; k < BATCH; k++) {
            row[k] = rows + MIN(first + k, n_rows - 1) * n;
            weight[k] = first + k < n_rows ? weights[first + k] : 0;
        }
        for (size_t i = 0; i < n; i++) {
            double a = weight[0] * row[0][i], b = weight[1] * row[1][i], c = weight[2] * row[2][i],
                   d = weight[3] * row[3][i], *line = matrix + i * n;
#pragma omp simd
            for (size_t j = 0; j <= i; j++)
                line[j] += a * row[0][j] + b * row[1][j] + c * row[2][j] + d * row[3][j];
        }
    }
}

/* Cholesky's method. */
void fc_solve_equations(double *matrix, double *x, size_t n)
{
    for (size_t i = 0; i < n; i++) {
        double *line = matrix + i * n;
        for (size_t j = 0; j < i; j++)
            line[j] = (line[j] - fc_dot(line, matrix + j * n, j)) / matrix[j * n + j];
        double square = line[i] - fc_dot(line, line, i);
        line[i] = square > 1e-14 * line[i] ? sqrt(square) : (double)INFINITY;
        x[i] = (x[i] - fc_dot(line, x, i)) / line[i];
    }
    for (size_t i = n; i-- > 0;) {
        x[i] /= matrix[i * n + i];
        for (size_t j = 0; j < i; j++)
            x[j] -= matrix[i * n + j] * x[i];
    }
}
