#include "cli/options/family.h"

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

static bool take_folds(FcOptions *options, const char *value)
{
    return fc_protocol_named(value, &options->learning.protocol);
}

static bool take_predictions(FcOptions *options, const char *value)
{
    options->learning.wants_predictions = true;
    return fc_option_text(&options->learning.predictions, value);
}

static const FcOption rows[] = {
    {"learner", 0, "NAME", take_learner, "forest (default) or logistic", "a learner's name"},
    {"features", 0, "LIST", take_features,
     "Sets (paper, search) or names, with commas between (default: all)", "sets or names"},
    {"trees", 0, "N", take_trees, "Trees in a forest (default 300)",
     "a whole number from 1 to 100000"},
    {"balance", 0, "ensemble|none", take_balance,
     "On uneven labels, grow 100 balanced forests (default) or just one", NULL},
    {"folds", 0, "stratified|grouped|program", take_folds, "What to hold out (default stratified)",
     NULL},
    {"predictions", 0, "[FILE]", take_predictions,
     "Also give each held-out forecast: in FILE, or else among the results", "a file"},
    {0},
};

const FcOptionFamily fc_learning_options = {.rows = rows};
