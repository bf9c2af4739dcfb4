#include "cli/options/family.h"
#include "forest/learners/parameters.h"

static bool take_learner(FcOptions *options, const char *value)
{
    return fc_option_text(&options->learning.learner, value);
}

static bool take_features(FcOptions *options, const char *value)
{
    return fc_option_text(&options->learning.features, value);
}

static bool take_trees(FcOptions *options, const char *value)
{
    int n = 0;
    bool is_valid = fc_option_int(value, 1, 100000, &n);
    options->learning.recipe.n_trees = (uint32_t)n;
    return is_valid;
}

static bool take_balance(FcOptions *options, const char *value)
{
    int choice = fc_choice_named(value, fc_balance_names, FC_N_BALANCES);
    options->learning.recipe.balance = (FcBalance)choice;
    return choice >= 0;
}

static bool take_scale(FcOptions *options, const char *value)
{
    int choice = fc_choice_named(value, fc_scaling_names, FC_N_SCALINGS);
    options->learning.recipe.scaling = (FcScaling)choice;
    return choice >= 0;
}

static bool take_kernel(FcOptions *options, const char *value)
{
    int choice = fc_choice_named(value, fc_kernel_names, FC_N_KERNELS);
    options->learning.recipe.kernel = (FcKernel)choice;
    return choice >= 0;
}

static bool take_labels(FcOptions *options, const char *value)
{
    int choice = fc_choice_named(value, fc_labelling_names, FC_N_LABELLINGS);
    options->learning.recipe.labelling = (FcLabelling)choice;
    options->learning.has_labelling = true;
    return choice >= 0;
}

static bool take_set(FcOptions *options, const char *value)
{
    return fc_parameters_parse(&options->learning.recipe, value);
}

static bool take_select(FcOptions *options, G_GNUC_UNUSED const char *value)
{
    return options->learning.recipe.selects = true;
}

static bool take_tune(FcOptions *options, const char *value)
{
    int n = 0;
    bool is_valid = fc_option_int(value, 0, 1000, &n);
    options->learning.recipe.n_draws = (uint32_t)n;
    return is_valid;
}

static bool take_folds(FcOptions *options, const char *value)
{
    options->learning.has_protocol = true;
    return fc_protocol_named(value, &options->learning.protocol);
}

static bool take_predictions(FcOptions *options, const char *value)
{
    options->learning.wants_predictions = true;
    return fc_option_text(&options->learning.predictions, value);
}

#define RESAMPLERS                                                                                 \
    "none, undersample, nearmiss-1, nearmiss-2, nearmiss-3, oversample, smote, borderline-smote "  \
    "or adasyn"
#define PARAMETERS "candidates, depth, leaf, confidence, cost, gamma, blend and smoothing"

static const FcOption rows[] = {
    {"learner", 0, "NAME", take_learner,
     "forest (default), j48, cart, logistic, svm, kstar or bayes; hazard (default) or "
     "hazard-linear for rows of every generation",
     "a learner's name"},
    {"features", 0, "LIST", take_features,
     "Sets (such as paper, search, ico) or names, with commas between (default: all)",
     "sets or names"},
    {"trees", 0, "N", take_trees, "Trees in a forest (default 300)",
     "a whole number from 1 to 100000"},
    {"balance", 0, "METHOD", take_balance,
     "How to even out the labels (default: ensemble, of 100 balanced forests); " RESAMPLERS,
     "ensemble, " RESAMPLERS},
    {"scale", 0, "none|min-max|standard", take_scale,
     "How to scale each feature (default: min-max for svm, else none)", NULL},
    {"kernel", 0, "linear|rbf|polynomial|sigmoid", take_kernel,
     "The kernel of svm (default linear)", NULL},
    {"set", 0, "NAME=VALUE,...", take_set, "A learner's parameters: " PARAMETERS,
     "NAME=VALUE, such as cost=10, within the ranges of docs/learning.md. The names "
     "are " PARAMETERS},
    {"select", 0, NULL, take_select, "Keep the features that recursive elimination chooses", NULL},
    {"tune", 0, "N", take_tune,
     "Take the best of N random choices of scaling, balancing and parameters",
     "a whole number from 0 to 1000"},
    {"labels", 0, "known|hindsight", take_labels,
     "Learn from the fixes that were out by the release being forecast (default), or from all",
     NULL},
    {"folds", 0, "stratified|grouped|program|walk-forward", take_folds,
     "What to hold out (default: walk-forward if rows have a release, else stratified)", NULL},
    {"predictions", 0, "[FILE]", take_predictions,
     "Also give each held-out forecast: in FILE, or else among the results", "a file"},
    {0},
};

const FcOptionFamily fc_learning_options = {.rows = rows};
