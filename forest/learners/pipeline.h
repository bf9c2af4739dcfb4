/* Following a recipe. Every step sees the split's training rows alone, with the labels that they
 * had at the split's release.
 *
 * These functions are thread-safe, and run on one thread inside a parallel region. They take a
 * shallow copy of a dataset too, with other `columns`, `labels` or `view`. */
#pragma once

#include "corpus/progress.h"
#include "forest/learners/learner.h"
#include "forest/learners/prepare.h"

/* Makes the choices that the recipe leaves to the data: selection narrows `*columns`, which the
 * caller then owns, and the search settles `*recipe`. Rows too few to validate on leave both as
 * they are. */
bool fc_pipeline_settle(const FcDataset *dataset, FcSplit split, FcRecipe *recipe,
                        GPtrArray **columns, FcProgress progress, GError **error);

/* Fits on the training rows, and gives a probability for each held-out row. Training rows of one
 * class forecast that class. */
bool fc_pipeline_try(const FcDataset *dataset, const FcRecipe *recipe, FcSplit split,
                     double *probabilities, GError **error);
