/* Extremely randomised trees (Geurts, Ernst and Wehenkel, 2006) that correct a rate: a leaf holds
 * the repairs that its rows had, over those that the rate expected. With few rows that ratio stays
 * near 1, so a small history leaves the rate as it is. */
#pragma once

#include "forest/ensemble.h"

FcEnsemble *fc_correction_fit(const FcMatrix *training, const double *expected, uint32_t n_trees,
                              uint64_t seed);

/* The factor on the expected repairs that a mean share of the trees stands for. */
double fc_correction_factor(double share);
