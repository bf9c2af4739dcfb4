/* The numbers in a recipe that users may set, and that a search draws. */
#pragma once

#include "forest/learners/learner.h"

typedef struct {
    double low, high;
} FcRange;

typedef struct {
    const char *name;
    const FcLearner *learners[2];
    size_t offset; /* in FcRecipe */
    bool is_whole;
    FcRange allowed;
    FcRange drawn; /* evenly in the logarithm; a `high` of 0 is the number of columns */
} FcParameter;

/* Up to one with no name. */
extern const FcParameter fc_parameters[];

bool fc_parameter_applies(const FcParameter *parameter, const FcRecipe *recipe);

/* 0 if it is left usual. */
double fc_parameter_get(const FcParameter *parameter, const FcRecipe *recipe);

void fc_parameter_set(const FcParameter *parameter, FcRecipe *recipe, double value);

/* Reads `name=value,name=value`. */
bool fc_parameters_parse(FcRecipe *recipe, const char *text);

/* The options that give this recipe's fit, with no search. The caller owns the text. */
char *fc_recipe_options(const FcRecipe *recipe);
