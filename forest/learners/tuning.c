#include "forest/learners/tuning.h"

#include "forest/learners/parameters.h"
#include "forest/learners/prepare.h"
#include "forest/learners/tasks.h"
#include "forest/random.h"

static uint32_t draw_from(FcRandom *random, uint32_t first, uint32_t end)
{
    return first + fc_random_below(random, end - first);
}

/* The other kernels keep the gamma that suits the rows' scale. */
static bool is_drawn(const FcParameter *parameter, const FcRecipe *recipe)
{
    return fc_parameter_applies(parameter, recipe) &&
           (parameter->offset != offsetof(FcRecipe, gamma) || recipe->kernel == FC_KERNEL_RBF);
}

/* So that it is easy to type again. */
static double to_two_digits(double value)
{
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    return g_ascii_strtod(g_ascii_formatd(text, sizeof text, "%.2g", value), NULL);
}

static FcRecipe draw_recipe(FcRecipe recipe, size_t index, size_t n_columns)
{
    FcRandom random = {fc_seed_for(~recipe.seed, index)};

    if (index == 0) {
        recipe.balance = FC_OR(recipe.balance, FC_BALANCE_NONE);
        return recipe;
    }
    if (recipe.learner == &fc_svm_learner && !recipe.kernel)
        recipe.kernel = draw_from(&random, FC_KERNEL_LINEAR, FC_N_KERNELS);
    if (!recipe.balance)
        recipe.balance = draw_from(&random, FC_BALANCE_NONE, FC_N_BALANCES);

    /* On raw counts, LIBSVM may take minutes to converge with any kernel but this one. */
    bool needs_scaling = recipe.learner == &fc_svm_learner && recipe.kernel != FC_KERNEL_RBF;
    if (!recipe.scaling)
        recipe.scaling =
            draw_from(&random, needs_scaling ? FC_SCALING_MIN_MAX : FC_SCALING_NONE, FC_N_SCALINGS);

    for (const FcParameter *parameter = fc_parameters; parameter->name; parameter++) {
        if (!is_drawn(parameter, &recipe) || fc_parameter_get(parameter, &recipe) > 0)
            continue;
        double low = parameter->drawn.low, high = FC_OR(parameter->drawn.high, (double)n_columns);
        fc_parameter_set(parameter, &recipe,
                         to_two_digits(low * pow(high / low, fc_random_share(&random))));
    }
    return recipe;
}

typedef struct {
    const FcValidation *validation;
    const FcRecipe *recipe;
    double *forecasts;
} Search;

static bool try_draw(const void *data, size_t index, GError **error)
{
    const Search *search = data;
    const FcValidation *validation = search->validation;
    size_t draw = index / validation->n_splits, split = index % validation->n_splits;
    FcRecipe recipe = draw_recipe(*search->recipe, draw, validation->dataset.columns->len);

    return fc_try_as_given(&validation->dataset, &recipe, validation->splits[split],
                           search->forecasts + draw * fc_validation_size(validation) +
                               validation->starts[split],
                           error);
}

bool fc_tune(const FcValidation *validation, FcRecipe *recipe, FcProgress progress, GError **error)
{
    g_autofree double *forecasts = g_new(double, recipe->n_draws *fc_validation_size(validation));

    if (!fc_run_tasks(try_draw, &(Search){validation, recipe, forecasts},
                      recipe->n_draws * validation->n_splits, recipe->learner, progress, error))
        return false;
    *recipe = draw_recipe(*recipe, fc_validation_best(validation, forecasts, recipe->n_draws),
                          validation->dataset.columns->len);
    return true;
}
