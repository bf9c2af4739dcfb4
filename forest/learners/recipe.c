#include "forest/learners/recipe.h"

#include <glib.h>

const char *const fc_scaling_names[FC_N_SCALINGS] = {NULL, "none", "min-max", "standard"};

const char *const fc_balance_names[FC_N_BALANCES] = {
    NULL,         "ensemble",   "none",  "undersample",      "nearmiss-1", "nearmiss-2",
    "nearmiss-3", "oversample", "smote", "borderline-smote", "adasyn",
};

const char *const fc_kernel_names[FC_N_KERNELS] = {NULL, "linear", "rbf", "polynomial", "sigmoid"};

const char *const fc_labelling_names[FC_N_LABELLINGS] = {"known", "hindsight"};

/* People write min-max, minmax and min_max. */
static bool is_spelling(const char *typed, const char *name)
{
    for (;; typed++, name++) {
        typed += strspn(typed, "-_");
        name += strspn(name, "-");
        if (!*name || g_ascii_tolower(*typed) != *name)
            return !*name && !*typed;
    }
}

int fc_choice_named(const char *name, const char *const *names, int n_names)
{
    for (int i = 0; i < n_names; i++)
        if (names[i] && is_spelling(name, names[i]))
            return i;
    return -1;
}
