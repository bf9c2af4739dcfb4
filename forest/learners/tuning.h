/* Random search (Bergstra and Bengio, 2012) over scaling, balancing and a learner's parameters. */
#pragma once

#include "corpus/progress.h"
#include "forest/learners/validation.h"

/* Sets the members that the recipe leaves usual to the best of its `n_draws` draws. The first draw
 * is the usual values, with no balancing. */
bool fc_tune(const FcValidation *validation, FcRecipe *recipe, FcProgress progress, GError **error);
