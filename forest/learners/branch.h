/* A lone decision tree, grown on every row and column by a rule for choosing its splits. */
#pragma once

#include "forest/ensemble.h"
#include "forest/ranks.h"

enum { FC_MAX_BRANCH_DEPTH = 1000 };

typedef struct {
    uint32_t rows, positives;
} FcCount;

typedef struct FcBranch {
    FcCount count;
    uint32_t column;
    float threshold;
    struct FcBranch *left, *right; /* NULL in a leaf. At most the threshold goes left */
} FcBranch;

/* A place between two neighbouring values of a column. */
typedef struct {
    FcCount left;
    uint32_t below, above; /* their ranks */
} FcCut;

typedef struct FcNodeRows FcNodeRows;

/* Every cut of a column in a node's rows, from left to right. Lent until the next call. */
const FcCut *fc_list_cuts(const FcNodeRows *node, uint32_t column, size_t *n_cuts);

/* Sets the `column` and `threshold` of a branch that holds both labels, or returns false to leave
 * it a leaf. */
typedef bool FcSplitRule(const FcRanks *ranks, const FcNodeRows *node, uint32_t min_leaf,
                         FcBranch *branch);

FcBranch *fc_branch_grow(const FcMatrix *training, FcSplitRule *rule, uint32_t min_leaf,
                         uint32_t max_depth);
void fc_branch_free(FcBranch *branch);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FcBranch, fc_branch_free)

FcCount fc_count_rows(const FcMatrix *matrix, const uint32_t *rows, uint32_t n);

/* Moves the rows that go left to the front, and returns their number. */
uint32_t fc_branch_part(const FcBranch *branch, const FcMatrix *matrix, uint32_t *rows, uint32_t n);

FcEnsemble *fc_branch_flatten(const FcBranch *root);
