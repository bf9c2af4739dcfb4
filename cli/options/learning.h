/* Options about fitting and scoring. */
#pragma once

#include "forest/learners/folds.h"

typedef struct {
    const char *learner, *features;
    FcRecipe recipe; /* all but its learner */
    FcProtocol protocol;
    bool wants_predictions;
    const char *predictions;
} FcLearningChoices;
