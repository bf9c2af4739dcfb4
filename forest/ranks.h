/* A training set, prepared once for all its trees. Each value is replaced by its rank in its
 * column, so that a node finds its best split by counting, and never sorts. */
#pragma once

#include "forest/matrix.h"

#define FC_CACHE_BYTES ((size_t)2 << 20)

typedef struct {
    uint32_t n_levels;
    float *levels;  /* the distinct values, ascending */
    unsigned width; /* bytes in a rank: as few as will do, to stay in the cache */
    void *ranks;    /* one for each row */
    size_t offset;  /* of its rank in a row of `by_row` */
} FcRankedColumn;

typedef struct {
    const FcMatrix *matrix;
    FcRankedColumn *columns;
    uint32_t max_levels;
    double *n_log_n; /* for 0 to the number of rows */

    /* Only after fc_ranks_index_rows. */
    uint32_t *first_equal; /* for each row, the first that has the same values */
    uint8_t *by_row;       /* the ranks row by row, if they are too many for the cache */
    size_t row_size;
} FcRanks;

/* Borrows the matrix. */
FcRanks *fc_ranks_new(const FcMatrix *matrix);
void fc_ranks_free(FcRanks *ranks);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FcRanks, fc_ranks_free)

/* Adds what repays its cost only over many trees. */
void fc_ranks_index_rows(FcRanks *ranks);

/* How many of the ascending values are below this one. */
uint32_t fc_count_below(const float *values, uint32_t n, float value);

/* Where `width` is a constant, this is one load. */
static inline uint32_t fc_rank_at(const void *ranks, unsigned width, size_t row)
{
    return width == 1   ? ((const uint8_t *)ranks)[row]
           : width == 2 ? ((const uint16_t *)ranks)[row]
                        : ((const uint32_t *)ranks)[row];
}
