/* Grows the trees of the paper's forest, which is Weka's: a bootstrap sample, information gain,
 * floor(log2 p) + 1 candidate columns at each node, and no pruning. */
#pragma once

#include "forest/ranks.h"
#include "forest/tree.h"

/* Departures from that, where they are not 0. */
typedef struct {
    uint32_t n_candidates, max_depth;
} FcTreeLimits;

/* One thread's working memory, used again for each tree. */
typedef struct FcGrower FcGrower;

FcGrower *fc_grower_new(const FcRanks *ranks, FcTreeLimits limits);
void fc_grower_free(FcGrower *grower);

/* Sets the rows that the next trees are grown on. */
void fc_grower_take(FcGrower *grower, const uint32_t *rows, uint32_t n_rows);

/* Grows a tree on a bootstrap sample of them. It is lent until the next call. */
FcTree fc_grow(FcGrower *grower, uint64_t seed);
