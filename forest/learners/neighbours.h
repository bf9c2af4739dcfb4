/* Exact search for a row's nearest or farthest rows, by Euclidean distance. */
#pragma once

#include "forest/matrix.h"

typedef struct {
    float distance;
    uint32_t row; /* of the matrix */
} FcNeighbour;

typedef enum {
    FC_NEAREST,
    FC_NEAREST_OTHERS, /* a row is not its own neighbour */
    FC_FARTHEST,
} FcReach;

/* Some rows of a matrix, by their numbers. */
typedef struct {
    uint32_t *rows;
    uint32_t n;
} FcRowList;

/* For each of `seekers` in turn, `k` rows from `among`, best first. `among` must have that many.
 * Which of several equally distant rows is taken depends on the rows alone. The caller owns the
 * result. */
FcNeighbour *fc_find_neighbours(const FcMatrix *matrix, FcRowList seekers, FcRowList among,
                                uint32_t k, FcReach reach);
