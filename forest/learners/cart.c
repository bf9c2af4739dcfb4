/* CART (Breiman et al., 1984), unpruned as in scikit-learn: the split with the least Gini impurity,
 * until every leaf is pure. Of equal splits, the first column's lowest is taken. */
#include "forest/learners/branch.h"
#include "forest/learners/trees.h"

/* Half the Gini impurity, times the rows. */
static double impurity_of(uint32_t rows, uint32_t positives)
{
    return (double)positives * (rows - positives) / rows;
}

static bool choose_split(const FcRanks *ranks, const FcNodeRows *node, uint32_t min_leaf,
                         FcBranch *branch)
{
    FcCount all = branch->count;
    double least = INFINITY;

    for (uint32_t column = 0; column < ranks->matrix->n_columns; column++) {
        const float *levels = ranks->columns[column].levels;
        size_t n_cuts = 0;
        const FcCut *cuts = fc_list_cuts(node, column, &n_cuts);

        for (const FcCut *cut = cuts; cut < cuts + n_cuts; cut++) {
            FcCount left = cut->left;
            double impurity = impurity_of(left.rows, left.positives) +
                              impurity_of(all.rows - left.rows, all.positives - left.positives);
            if (impurity < least && MIN(left.rows, all.rows - left.rows) >= min_leaf) {
                least = impurity;
                branch->column = column;
                branch->threshold = fc_threshold_between(levels[cut->below], levels[cut->above]);
            }
        }
    }
    return isfinite(least);
}

static void *fit(const FcMatrix *training, const FcRecipe *recipe, G_GNUC_UNUSED GError **error)
{
    g_autoptr(FcBranch) root = fc_branch_grow(training, choose_split, FC_OR(recipe->min_leaf, 1),
                                              FC_OR(recipe->max_depth, FC_MAX_BRANCH_DEPTH));
    return fc_trees_new(fc_branch_flatten(root));
}

const FcLearner fc_cart_learner = {
    .name = "cart",
    .fit = fit,
    FC_TREE_METHODS,
};
