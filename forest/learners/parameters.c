#include "forest/learners/parameters.h"

#include "corpus/number.h"
#include "forest/learners/branch.h"

#define WHOLE(member) offsetof(FcRecipe, member), true
#define REAL(member) offsetof(FcRecipe, member), false

/* clang-format off */
const FcParameter fc_parameters[] = {
    {"candidates", {&fc_forest_learner},                    WHOLE(n_candidates), {1, 10000},               {1, 0}},
    {"depth",      {&fc_forest_learner, &fc_cart_learner},  WHOLE(max_depth),    {1, FC_MAX_BRANCH_DEPTH}, {2, 64}},
    {"leaf",       {&fc_j48_learner, &fc_cart_learner},     WHOLE(min_leaf),     {1, 1e6},                 {1, 16}},
    {"confidence", {&fc_j48_learner},                       REAL(confidence),    {1e-6, 0.5},              {0.01, 0.5}},
    {"cost",       {&fc_logistic_learner, &fc_svm_learner}, REAL(cost),          {1e-6, 1e6},              {0.03, 30}},
    {"gamma",      {&fc_svm_learner},                       REAL(gamma),         {1e-12, 1e6},             {0.001, 10}},
    {"blend",      {&fc_kstar_learner},                     REAL(blend),         {0.001, 1},               {0.02, 0.8}},
    {"smoothing",  {&fc_bayes_learner},                     REAL(smoothing),     {1e-15, 1},               {1e-11, 0.1}},
    {0},
};
/* clang-format on */

bool fc_parameter_applies(const FcParameter *parameter, const FcRecipe *recipe)
{
    return recipe->learner == parameter->learners[0] || recipe->learner == parameter->learners[1];
}

double fc_parameter_get(const FcParameter *parameter, const FcRecipe *recipe)
{
    const void *member = (const char *)recipe + parameter->offset;
    return parameter->is_whole ? *(const uint32_t *)member : *(const double *)member;
}

void fc_parameter_set(const FcParameter *parameter, FcRecipe *recipe, double value)
{
    void *member = (char *)recipe + parameter->offset;

    if (parameter->is_whole)
        *(uint32_t *)member = (uint32_t)round(value);
    else
        *(double *)member = value;
}

static bool parse_one(FcRecipe *recipe, const char *text)
{
    g_auto(GStrv) parts = g_strsplit(text, "=", 2);
    const FcParameter *parameter = fc_parameters;
    double value = 0;

    if (g_strv_length(parts) != 2)
        return false;
    const char *name = g_strstrip(parts[0]), *number = g_strstrip(parts[1]);
    while (parameter->name && g_ascii_strcasecmp(name, parameter->name) != 0)
        parameter++;
    if (!parameter->name || !fc_number_parse(number, strlen(number), &value) ||
        value < parameter->allowed.low || value > parameter->allowed.high ||
        (parameter->is_whole && value != round(value)))
        return false;
    fc_parameter_set(parameter, recipe, value);
    return true;
}

bool fc_parameters_parse(FcRecipe *recipe, const char *text)
{
    g_auto(GStrv) pairs = g_strsplit(text, ",", -1);

    for (char **pair = pairs; *pair; pair++)
        if (!parse_one(recipe, *pair))
            return false;
    return pairs[0] != NULL;
}

char *fc_recipe_options(const FcRecipe *recipe)
{
    GString *text = g_string_new(NULL);
    const char *separator = " --set ";

    g_string_printf(text, "--learner %s", recipe->learner->name);
    if (recipe->n_trees &&
        (recipe->learner == &fc_forest_learner || recipe->learner == &fc_hazard_learner))
        g_string_append_printf(text, " --trees %u", recipe->n_trees);
    if (recipe->kernel && recipe->learner == &fc_svm_learner)
        g_string_append_printf(text, " --kernel %s", fc_kernel_names[recipe->kernel]);
    if (recipe->scaling)
        g_string_append_printf(text, " --scale %s", fc_scaling_names[recipe->scaling]);
    if (recipe->balance)
        g_string_append_printf(text, " --balance %s", fc_balance_names[recipe->balance]);
    for (const FcParameter *parameter = fc_parameters; parameter->name; parameter++) {
        if (fc_parameter_applies(parameter, recipe) && fc_parameter_get(parameter, recipe) > 0) {
            g_string_append_printf(text, "%s%s=", separator, parameter->name);
            fc_number_append(text, fc_parameter_get(parameter, recipe));
            separator = ",";
        }
    }
    return g_string_free(text, false);
}
