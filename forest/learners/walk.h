/* Walk-forward validation: within one program, learn from its releases so far and forecast the
 * next. */
#pragma once

#include "forest/learners/folds.h"

/* A split for each release of the dataset's view but each program's first, in order. */
typedef struct {
    FcSplit *splits;
    size_t n;
    size_t *rows; /* that the splits' views lie in */
} FcWalk;

/* Fails if the table cannot be walked with such labels, or no program has two releases. */
bool fc_make_walk(const FcDataset *dataset, FcLabelling labelling, FcWalk *walk, GError **error);
void fc_walk_clear(FcWalk *walk);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(FcWalk, fc_walk_clear)

/* The number of the split that holds out each row of the view, or FC_NO_PART. */
FcPartition fc_walk_folds(const FcDataset *dataset, const FcWalk *walk);

/* A probability for each row of the view, owned by the caller; NaN in a program's first release. */
double *fc_walk_forward(const FcDataset *dataset, const FcWalk *walk, const FcRecipe *recipe,
                        FcProgress progress, GError **error);

/* The same from a baseline. NULL if that fails. */
typedef bool FcWalkRule(const FcDataset *dataset, FcLabelling labelling, FcSplit split,
                        double *values);
double *fc_walk_by_rule(const FcDataset *dataset, const FcWalk *walk, FcLabelling labelling,
                        FcWalkRule *rule);

/* The two baselines. Each gives a value for each held-out row, above 0.5 for a yes, or returns
 * false if the table lacks its column. */

/* The training label of the same `file`, or `previous_file`, at the release before; 0 for a new
 * file. */
bool fc_copy_last_label(const FcDataset *dataset, FcLabelling labelling, FcSplit split,
                        double *values);

/* length / (length + the release's median length), from `lines_code` or else `lines`. */
bool fc_rank_by_length(const FcDataset *dataset, FcSplit split, double *values);
