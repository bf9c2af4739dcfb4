/* Evening out the classes of a training set, as imbalanced-learn does by default. */
#pragma once

#include "forest/learners/recipe.h"
#include "forest/matrix.h"

/* Drops rows of the larger class, or adds rows of the smaller one after all the others. Rows that
 * are even already, or of one class, are left alone. */
void fc_resample(FcMatrix *training, FcBalance balance, uint64_t seed);
