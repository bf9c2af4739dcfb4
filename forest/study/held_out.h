/* A forecast for every row of a dataset from a model that never saw it, and what those show. */
#pragma once

#include "forest/learners/folds.h"
#include "forest/learners/scores.h"
#include "forest/study/findings.h"

enum { FC_N_RESAMPLES = 1000 };

typedef struct {
    double *probabilities; /* in the order of the view */
    double scores[FC_N_SCORES];

    /* The same rows and seed give the same resamples, so two sets of these are paired. */
    double resampled[FC_N_SCORES][FC_N_RESAMPLES];
} FcHeldOut;

/* Scores a probability for each of some rows, as if they were of one program. */
void fc_score_view(const FcDataset *dataset, FcView view, const double *probabilities,
                   double scores[FC_N_SCORES]);

/* What the bootstrap draws: whole groups, or rows if there are too few groups to draw from. */
FcPartition fc_bootstrap_units(const FcDataset *dataset);

FcHeldOut *fc_held_out_new(const FcDataset *dataset, const FcPartition *folds,
                           const FcRecipe *recipe, FcProgress progress, GError **error);

/* Says yes to every row. */
FcHeldOut *fc_held_out_always(const FcDataset *dataset, uint64_t seed);
void fc_held_out_free(FcHeldOut *held_out);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FcHeldOut, fc_held_out_free)

/* Every score, with its 95% interval. */
void fc_held_out_describe(const FcHeldOut *held_out, cJSON *finding);

/* By how much it beats another on one score, with the 95% interval of that. */
void fc_held_out_compare(const FcHeldOut *held_out, const FcHeldOut *other, FcScore score,
                         cJSON *finding, const char *name);
