/* When to give up on a search, and at what price. */
#pragma once

#include "corpus/progress.h"
#include "forest/learners/model.h"

#define FC_USUAL_MAX_LOSS 0.04

/* Gives a calibrated model of trials its stop rule, from forecasts of trials that were held out.
 * Other models get none. */
bool fc_stop_rule_fit(FcModel *model, const FcDataset *dataset, const FcRecipe *recipe,
                      FcProgress progress, GError **error);

/* The cutoffs that a learner's forecasts call for, one for each row of the view. `weights`, if
 * given, say how much each row's trial counts. */
FcStopRule fc_stop_rule_from(const FcDataset *dataset, const FcLearner *learner,
                             const double *probabilities, const double *weights);

static inline bool fc_is_hopeless(double probability, double cutoff)
{
    return probability < cutoff || probability == 0;
}

/* The probability below which stopping lost at most this share of the repairs still to come. */
double fc_stop_rule_cutoff(const FcStopRule *rule, double max_loss, double generations_left);

/* The chance that at least one of a bug's seeds repairs it, from the number of seeds, the sum of
 * their ln(1 - p), and their largest p. */
double fc_chance_of_any(double independence, double n_seeds, double log_misses, double best);
