/* Options about fitting and scoring. */
#pragma once

#include "forest/learners/folds.h"

/* Those that make a recipe. */
#define FC_RECIPE_OPTIONS "learner features trees balance scale kernel set select tune labels"

typedef struct {
    const char *learner, *features;
    FcRecipe recipe; /* all but its learner */
    FcProtocol protocol;
    bool has_protocol, has_labelling; /* they were given */
    bool wants_predictions;
    const char *predictions;
} FcLearningChoices;
