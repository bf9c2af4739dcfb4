/* The paper's forest as a learner. */
#include "forest/learners/trees.h"

static FcForestSettings settings_of(const FcRecipe *recipe)
{
    return (FcForestSettings){.n_trees = FC_OR(recipe->n_trees, FC_USUAL_TREES),
                              .balances = recipe->balance <= FC_BALANCE_ENSEMBLE,
                              .seed = recipe->seed,
                              .limits = {recipe->n_candidates, recipe->max_depth}};
}

static void *fit(const FcMatrix *training, const FcRecipe *recipe, G_GNUC_UNUSED GError **error)
{
    return fc_trees_new(fc_ensemble_fit(training, settings_of(recipe)));
}

static void try_on(const FcMatrix *training, const FcRecipe *recipe, const FcMatrix *rows,
                   double *probabilities)
{
    fc_ensemble_try(training, settings_of(recipe), rows, probabilities);
}

const FcLearner fc_forest_learner = {
    .name = "forest",
    .is_parallel = true,
    .fit = fit,
    .try_on = try_on,
    FC_TREE_METHODS,
};
