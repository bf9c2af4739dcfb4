/* The linear support vector machine, by an interior-point method (Ferris and Munson, 2002):
 *
 *   minimise |w|^2 / 2 + cost * sum of max(0, 1 - y (w . x + b))
 *
 * It finds what LIBSVM finds. Its time grows in step with the rows and with the square of the
 * columns, and hardly depends on their scale. */
#pragma once

#include "forest/matrix.h"

/* A weight for each column and then the intercept, owned by the caller. */
double *fc_find_hyperplane(const FcMatrix *training, const double *centres, double cost);
