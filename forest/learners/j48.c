/* C4.5 release 8 (Quinlan, 1993 and 1996), with the constants of Weka's J48: splits by gain ratio,
 * then pruning by a pessimistic estimate of errors, which may raise a subtree into its parent's
 * place. */
#include "forest/learners/branch.h"
#include "forest/learners/trees.h"

#define ROUNDING 1e-6

/* A column's most informative cut. Gains are in bits for each row. */
typedef struct {
    FcCut cut;
    double gain, ratio;
} Offer;

static double entropy_of(const double *n_log_n, uint32_t rows, uint32_t some)
{
    return (n_log_n[rows] - n_log_n[some] - n_log_n[rows - some]) / G_LN2;
}

/* The gain pays for naming one cut among all that were tried. */
static Offer find_offer(const FcRanks *ranks, const FcNodeRows *node, uint32_t column, FcCount all,
                        double least_rows)
{
    const double *n_log_n = ranks->n_log_n;
    double before = entropy_of(n_log_n, all.rows, all.positives), n_tried = 0;
    size_t n_cuts = 0;
    const FcCut *cuts = fc_list_cuts(node, column, &n_cuts);
    Offer offer = {0};

    for (const FcCut *cut = cuts; cut < cuts + n_cuts; cut++) {
        FcCount left = cut->left;
        if (MIN(left.rows, all.rows - left.rows) < least_rows - ROUNDING)
            continue;
        double after = entropy_of(n_log_n, left.rows, left.positives) +
                       entropy_of(n_log_n, all.rows - left.rows, all.positives - left.positives);
        n_tried++;
        if ((before - after) / all.rows > offer.gain + ROUNDING)
            offer = (Offer){*cut, (before - after) / all.rows, 0};
    }
    offer.gain -= log2(MAX(n_tried, 1)) / all.rows;
    if (offer.gain < ROUNDING)
        return (Offer){0};
    offer.ratio = offer.gain * all.rows / entropy_of(n_log_n, all.rows, offer.cut.left.rows);
    return offer;
}

/* C4.5's threshold is a value that occurs in training: the last that is not past the middle. */
static float threshold_of(const float *levels, FcCut cut)
{
    float middle = fc_threshold_between(levels[cut.below], levels[cut.above]);

    while (cut.above - cut.below > 1) {
        uint32_t rank = cut.below + (cut.above - cut.below) / 2;
        *(levels[rank] <= middle ? &cut.below : &cut.above) = rank;
    }
    return levels[cut.below];
}

/* The best gain ratio among the columns whose gain is about the mean or more. */
static bool choose_split(const FcRanks *ranks, const FcNodeRows *node, uint32_t min_leaf,
                         FcBranch *branch)
{
    size_t n_columns = ranks->matrix->n_columns;
    g_autofree Offer *offers = g_new(Offer, n_columns);
    double twentieth = branch->count.rows / 20.0, gains = 0, n_offers = 0, best = 0;
    double least_rows = twentieth <= min_leaf ? min_leaf : MIN(twentieth, MAX(25, min_leaf));

    for (uint32_t column = 0; column < n_columns; column++) {
        offers[column] = find_offer(ranks, node, column, branch->count, least_rows);
        gains += offers[column].gain;
        n_offers += offers[column].gain > 0;
    }
    for (uint32_t column = 0; column < n_columns; column++) {
        const Offer *offer = &offers[column];
        if (offer->ratio > best + ROUNDING && offer->gain >= gains / n_offers - 1e-3) {
            best = offer->ratio;
            branch->column = column;
            branch->threshold = threshold_of(ranks->columns[column].levels, offer->cut);
        }
    }
    return best > 0;
}

static uint32_t errors_of(FcCount count)
{
    return MIN(count.positives, count.rows - count.positives);
}

static void make_leaf(FcBranch *branch)
{
    g_clear_pointer(&branch->left, fc_branch_free);
    g_clear_pointer(&branch->right, fc_branch_free);
}

/* Drops the splits that mend no training error. Returns the errors that are left. */
static uint32_t collapse(FcBranch *branch)
{
    uint32_t own = errors_of(branch->count),
             below = branch->left ? collapse(branch->left) + collapse(branch->right) : own;
    if (below >= own)
        make_leaf(branch);
    return below;
}

typedef struct {
    const FcMatrix *training;
    double confidence;
    double z; /* a standard normal value exceeds it with that chance */
} Pruner;

static double upper_quantile(double chance)
{
    double low = 0, high = 10;
    for (int i = 0; i < 50; i++) {
        double middle = (low + high) / 2;
        *(erfc(middle / G_SQRT2) / 2 > chance ? &low : &high) = middle;
    }
    return low;
}

/* The upper confidence limit of a leaf's errors: exact if it has none, and otherwise Wilson's. */
static double feared_errors(const Pruner *pruner, FcCount count)
{
    double n = count.rows, z = pruner->z;

    if (count.rows == 0)
        return 0;
    if (errors_of(count) == 0)
        return n * (1 - pow(pruner->confidence, 1 / n));
    double rate = (errors_of(count) + 0.5) / n;
    return n * (rate + z * z / (2 * n) + z * sqrt(rate * (1 - rate) / n + z * z / (4 * n * n))) /
           (1 + z * z / n);
}

/* Of a subtree, were it given these rows. */
static double feared_errors_on(const Pruner *pruner, const FcBranch *branch, uint32_t *rows,
                               uint32_t n)
{
    if (!branch->left)
        return feared_errors(pruner, fc_count_rows(pruner->training, rows, n));
    uint32_t n_left = fc_branch_part(branch, pruner->training, rows, n);
    return feared_errors_on(pruner, branch->left, rows, n_left) +
           feared_errors_on(pruner, branch->right, rows + n_left, n - n_left);
}

/* Returns the feared errors of what is left. The simpler tree wins unless it is worse by 0.1. */
static double prune(const Pruner *pruner, FcBranch *branch, uint32_t *rows, uint32_t n)
{
    branch->count = fc_count_rows(pruner->training, rows, n);
    double as_leaf = feared_errors(pruner, branch->count);
    if (!branch->left)
        return as_leaf;

    uint32_t n_left = fc_branch_part(branch, pruner->training, rows, n);
    double as_is = prune(pruner, branch->left, rows, n_left);
    as_is += prune(pruner, branch->right, rows + n_left, n - n_left);
    FcBranch **larger = n_left >= n - n_left ? &branch->left : &branch->right;
    double raised = feared_errors_on(pruner, *larger, rows, n);

    if (as_leaf < MIN(as_is, raised) + 0.1 + ROUNDING) {
        make_leaf(branch);
        return as_leaf;
    }
    if (raised >= as_is + 0.1 + ROUNDING)
        return as_is;
    g_autofree FcBranch *heir = g_steal_pointer(larger);
    make_leaf(branch);
    *branch = *heir;
    return prune(pruner, branch, rows, n);
}

static void *fit(const FcMatrix *training, const FcRecipe *recipe, G_GNUC_UNUSED GError **error)
{
    double confidence = FC_OR(recipe->confidence, 0.25);
    g_autofree uint32_t *rows = fc_every_row(training);
    g_autoptr(FcBranch) root =
        fc_branch_grow(training, choose_split, FC_OR(recipe->min_leaf, 2), FC_MAX_BRANCH_DEPTH);

    collapse(root);
    prune(&(Pruner){training, confidence, upper_quantile(confidence)}, root, rows,
          (uint32_t)training->n_rows);
    return fc_trees_new(fc_branch_flatten(root));
}

const FcLearner fc_j48_learner = {
    .name = "j48",
    .fit = fit,
    FC_TREE_METHODS,
};
