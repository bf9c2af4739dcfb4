/* The linear equations of a Newton step in fitting a linear model:
 *
 *   (diagonal + sum of weight * row * row') x = right-hand side
 *
 * The matrix is n by n, row by row, and only its lower half is used. */
#pragma once

#include <stddef.h>

static inline double fc_dot(const double *a, const double *b, size_t n)
{
    double sum = 0;
    for (size_t i = 0; i < n; i++)
        sum += a[i] * b[i];
    return sum;
}

/* Sets the matrix to that sum, with nothing on the diagonal. */
void fc_sum_products(double *matrix, const double *rows, const double *weights, size_t n_rows,
                     size_t n);

/* Turns the right-hand side into x, and spoils the matrix. A direction that rounding has swamped
 * gets 0. */
void fc_solve_equations(double *matrix, double *x, size_t n);
