/* A decision tree in one flat array, and scoring with it. */
#pragma once

#include "forest/matrix.h"

#include <math.h>

/* A row goes to node `left` if its value is at most the threshold, and otherwise to `left + 1`.
 * A leaf leads to itself, so that a walk needs no test for its end. */
typedef struct {
    float threshold;
    uint32_t column;
    uint32_t left;
    float share; /* of positive rows among the training rows that came here */
} FcTreeNode;

typedef struct {
    uint32_t n_nodes;
    FcTreeNode *nodes;
} FcTree;

/* Shares are summed in fixed point, where the order of the trees cannot change the sum. */
#define FC_WHOLE_SHARE ((uint64_t)1 << 24)

static inline uint32_t fc_fixed_share(float share)
{
    return (uint32_t)(share * (float)FC_WHOLE_SHARE);
}

static inline FcTreeNode fc_leaf(uint32_t position, float share)
{
    return (FcTreeNode){INFINITY, 0, position, share};
}

/* Midway between two values, unless rounding would send the upper one left. */
static inline float fc_threshold_between(float below, float above)
{
    float middle = (float)(((double)below + (double)above) / 2);
    return middle < above ? middle : below;
}

/* Puts first the rows that go left, and counts them. A row's value is `values[row * stride]`. */
static inline uint32_t fc_part_rows(uint32_t *rows, uint32_t n, const float *values, size_t stride,
                                    float threshold)
{
    uint32_t n_left = 0;

    for (uint32_t i = 0; i < n; i++) {
        uint32_t row = rows[i];
        rows[i] = rows[n_left];
        rows[n_left] = row;
        n_left += values[row * stride] <= threshold;
    }
    return n_left;
}

/* This many rows repay fetching a large tree, and stay in the cache for the next. */
enum { FC_WALKED_ROWS = 4096 };

/* Adds the share of each row's leaf in each tree to `sums`. */
void fc_trees_score(const FcTree *trees, size_t n_trees, const FcMatrix *rows, uint64_t *sums);

/* Adds to each column the change in share at the splits on it along the row's paths (Saabas). */
void fc_trees_explain_row(const FcTree *trees, size_t n_trees, const float *row, double *effects);
