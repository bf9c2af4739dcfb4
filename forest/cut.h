/* Finds a node's best cut by information gain, and parts its rows there. */
#pragma once

#include "forest/random.h"
#include "forest/ranks.h"

/* Rows in the lower half, and the positive ones among them in the upper, added in one go. */
typedef uint64_t FcLabelTally;

/* A row drawn once or more: its number from FC_ROW_SHIFT up, and below that its tally. */
typedef uint64_t FcDraw;

enum { FC_ROW_SHIFT = 40 };

static inline uint32_t fc_rows_of(FcLabelTally tally)
{
    return (uint32_t)tally;
}

static inline uint32_t fc_positives_of(FcLabelTally tally)
{
    return (uint32_t)(tally >> 32);
}

static inline bool fc_is_mixed(FcLabelTally tally)
{
    return fc_positives_of(tally) - 1 < fc_rows_of(tally) - 1;
}

static inline FcLabelTally fc_tally_of(FcDraw draw)
{
    return draw & (((FcDraw)1 << FC_ROW_SHIFT) - 1);
}

/* The rows of a node. */
typedef struct {
    FcDraw *first, *end;
    FcLabelTally tally;
    uint64_t constant; /* which of the first 64 columns are known to have one value here */
} FcBag;

/* One thread's working memory. */
typedef struct FcCutter FcCutter;

FcCutter *fc_cutter_new(const FcRanks *ranks, uint32_t n_candidates);
void fc_cutter_free(FcCutter *cutter);

/* Begins a tree. */
void fc_cutter_start(FcCutter *cutter, FcRandom random);

/* Moves the rows above the best cut from `left` to `right`. False if no cut gains anything. */
bool fc_cut_bag(FcCutter *cutter, FcBag *left, FcBag *right, uint32_t *column, float *threshold);
