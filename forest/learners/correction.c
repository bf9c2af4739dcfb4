#include "forest/learners/correction.h"

#include "forest/random.h"

enum { N_CANDIDATES = 10, MAX_DEPTH = 60 };

#define NEGATIVES_PER_POSITIVE 2.0
#define PRIOR 4.0
#define HALFWAY 16.0

/* A node's share must lie between 0 and 1. It is nearly in proportion to the root of its factor, so
 * that one tree's extreme leaf cannot carry the mean. */
static float share_of(double factor)
{
    return (float)(sqrt(factor) / (sqrt(factor) + HALFWAY));
}

double fc_correction_factor(double share)
{
    return pow(HALFWAY * share / fmax(1 - share, 1e-9), 2);
}

typedef struct {
    float repairs, expected;
} Tally;

/* One tree's sample of the rows, column by column. */
typedef struct {
    uint32_t n_rows, n_columns;
    float *values;
    Tally *tallies;
    uint32_t *rows;
    GArray *nodes;
    FcRandom random;
} Grower;

typedef struct {
    uint32_t column;
    float threshold;
    Tally left;
    double merit;
} Cut;

/* Repairs are rare, so a tree takes only a sample of the other rows, and scales those up. */
static void draw_sample(Grower *grower, const FcMatrix *training, const double *expected)
{
    double n_positive = fc_matrix_positives(training);
    double share =
        fmin(NEGATIVES_PER_POSITIVE * n_positive / ((double)training->n_rows - n_positive), 1);

    grower->rows = g_new0(uint32_t, training->n_rows);
    grower->tallies = g_new(Tally, training->n_rows);
    for (uint32_t row = 0; row < training->n_rows; row++) {
        bool is_repaired = training->labels[row];
        if (!is_repaired && fc_random_share(&grower->random) >= share)
            continue;
        grower->tallies[grower->n_rows] =
            (Tally){is_repaired, (float)(-expm1(-expected[row]) / (is_repaired ? 1 : share))};
        grower->rows[grower->n_rows++] = row;
    }
    grower->values = g_new(float, (size_t)grower->n_rows * grower->n_columns);
    for (uint32_t i = 0; i < grower->n_rows; i++) {
        const float *row = fc_matrix_row(training, grower->rows[i]);
        for (size_t column = 0; column < grower->n_columns; column++)
            grower->values[column * grower->n_rows + i] = row[column];
        grower->rows[i] = i;
    }
}

/* The parent's factor counts as PRIOR more repairs. */
static double factor_of(Tally tally, double parent)
{
    return ((double)tally.repairs + PRIOR) / ((double)tally.expected + PRIOR / parent);
}

static Tally less(Tally whole, Tally part)
{
    return (Tally){whole.repairs - part.repairs, fmaxf(whole.expected - part.expected, 0)};
}

/* The Poisson likelihood that a side gains by having a factor of its own. */
static double merit_of(Tally tally, double parent)
{
    double factor = factor_of(tally, parent);
    return (double)tally.repairs * log(factor / parent) -
           (factor - parent) * (double)tally.expected;
}

/* Cuts a random column at a random row's value. Its merit is 0 if a side would be empty. */
static Cut try_cut(Grower *grower, const uint32_t *rows, uint32_t n, Tally whole, double factor)
{
    Cut cut = {.column = fc_random_below(&grower->random, grower->n_columns)};
    const float *values = grower->values + (size_t)cut.column * grower->n_rows;
    uint32_t n_left = 0;

    cut.threshold = values[rows[fc_random_below(&grower->random, n)]];
    if (fc_random_below(&grower->random, 2)) /* so that the greatest value can be cut off too */
        cut.threshold = nextafterf(cut.threshold, -INFINITY);
    for (uint32_t i = 0; i < n; i++) {
        bool goes_left = values[rows[i]] <= cut.threshold;
        n_left += goes_left;
        cut.left.repairs += (float)goes_left * grower->tallies[rows[i]].repairs;
        cut.left.expected += (float)goes_left * grower->tallies[rows[i]].expected;
    }
    if (n_left > 0 && n_left < n)
        cut.merit = merit_of(cut.left, factor) + merit_of(less(whole, cut.left), factor);
    return cut;
}

typedef struct {
    uint32_t position, depth;
    uint32_t *rows, n;
    Tally tally;
    double factor;
} Node;

static void grow(Grower *grower, Node node)
{
    FcTreeNode *slot = &g_array_index(grower->nodes, FcTreeNode, node.position);
    bool may_split = node.n > 1 && node.tally.repairs > 0 && node.depth < MAX_DEPTH;
    Cut best = {0};

    *slot = fc_leaf(node.position, share_of(node.factor));
    for (int i = 0; may_split && i < N_CANDIDATES; i++) {
        Cut cut = try_cut(grower, node.rows, node.n, node.tally, node.factor);
        best = cut.merit > best.merit ? cut : best;
    }
    if (best.merit == 0)
        return;

    const float *values = grower->values + (size_t)best.column * grower->n_rows;
    uint32_t left = grower->nodes->len,
             n_left = fc_part_rows(node.rows, node.n, values, 1, best.threshold);
    Tally right = less(node.tally, best.left);

    *slot = (FcTreeNode){best.threshold, best.column, left, slot->share};
    g_array_set_size(grower->nodes, left + 2);
    grow(grower, (Node){left, node.depth + 1, node.rows, n_left, best.left,
                        factor_of(best.left, node.factor)});
    grow(grower, (Node){left + 1, node.depth + 1, node.rows + n_left, node.n - n_left, right,
                        factor_of(right, node.factor)});
}

static FcTree grow_tree(const FcMatrix *training, const double *expected, uint64_t seed)
{
    Grower grower = {.n_columns = (uint32_t)training->n_columns,
                     .nodes = g_array_set_size(g_array_new(false, false, sizeof(FcTreeNode)), 1),
                     .random = {seed}};
    Tally whole = {0};

    draw_sample(&grower, training, expected);
    for (uint32_t i = 0; i < grower.n_rows; i++)
        whole = (Tally){whole.repairs + grower.tallies[i].repairs,
                        whole.expected + grower.tallies[i].expected};
    grow(&grower, (Node){0, 0, grower.rows, grower.n_rows, whole, factor_of(whole, 1)});

    g_free(grower.values);
    g_free(grower.tallies);
    g_free(grower.rows);
    FcTree tree = {.n_nodes = grower.nodes->len};
    tree.nodes = (FcTreeNode *)g_array_free(grower.nodes, false);
    return tree;
}

FcEnsemble *fc_correction_fit(const FcMatrix *training, const double *expected, uint32_t n_trees,
                              uint64_t seed)
{
    FcEnsemble *ensemble = fc_ensemble_new(1, n_trees, 0);

#pragma omp parallel for schedule(dynamic)
    for (uint32_t i = 0; i < n_trees; i++)
        ensemble->trees[i] = grow_tree(training, expected, fc_seed_for(seed, i));
    return ensemble;
}
