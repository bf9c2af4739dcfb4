#include "forest/learners/branch.h"

struct FcNodeRows {
    const FcRanks *ranks;
    uint32_t *rows, n;
    FcCount *counts; /* by rank; zero between uses */
    uint64_t *met;   /* a bit for each rank; likewise */
    FcCut *cuts;
};

const FcCut *fc_list_cuts(const FcNodeRows *node, uint32_t column, size_t *n_cuts)
{
    const FcRankedColumn *ranked = &node->ranks->columns[column];
    const bool *labels = node->ranks->matrix->labels;
    uint32_t lowest = UINT32_MAX, highest = 0;
    FcCut cut = {0};

    for (uint32_t i = 0; i < node->n; i++) {
        uint32_t row = node->rows[i], rank = fc_rank_at(ranked->ranks, ranked->width, row);
        node->counts[rank].rows++;
        node->counts[rank].positives += labels[row];
        node->met[rank / 64] |= (uint64_t)1 << rank % 64;
        lowest = MIN(lowest, rank);
        highest = MAX(highest, rank);
    }
    *n_cuts = 0;
    for (uint32_t word = lowest / 64; word <= highest / 64; word++) {
        for (uint64_t *bits = &node->met[word]; *bits; *bits &= *bits - 1) {
            cut.above = word * 64 + (uint32_t)__builtin_ctzll(*bits);
            if (cut.left.rows > 0)
                node->cuts[(*n_cuts)++] = cut;
            cut.left.rows += node->counts[cut.above].rows;
            cut.left.positives += node->counts[cut.above].positives;
            cut.below = cut.above;
            node->counts[cut.above] = (FcCount){0};
        }
    }
    return node->cuts;
}

FcCount fc_count_rows(const FcMatrix *matrix, const uint32_t *rows, uint32_t n)
{
    FcCount count = {n, 0};
    for (uint32_t i = 0; i < n; i++)
        count.positives += matrix->labels[rows[i]];
    return count;
}

uint32_t fc_branch_part(const FcBranch *branch, const FcMatrix *matrix, uint32_t *rows, uint32_t n)
{
    return fc_part_rows(rows, n, matrix->values + branch->column, matrix->n_columns,
                        branch->threshold);
}

static FcBranch *grow(FcNodeRows node, FcSplitRule *rule, uint32_t min_leaf, uint32_t depth_left)
{
    const FcMatrix *matrix = node.ranks->matrix;
    FcBranch *branch = g_new0(FcBranch, 1);

    branch->count = fc_count_rows(matrix, node.rows, node.n);
    if (depth_left == 0 || branch->count.positives == 0 || branch->count.positives == node.n ||
        !rule(node.ranks, &node, min_leaf, branch))
        return branch;

    FcNodeRows right = node;
    node.n = fc_branch_part(branch, matrix, node.rows, node.n);
    right.rows += node.n;
    right.n -= node.n;
    branch->left = grow(node, rule, min_leaf, depth_left - 1);
    branch->right = grow(right, rule, min_leaf, depth_left - 1);
    return branch;
}

FcBranch *fc_branch_grow(const FcMatrix *training, FcSplitRule *rule, uint32_t min_leaf,
                         uint32_t max_depth)
{
    g_autoptr(FcRanks) ranks = fc_ranks_new(training);
    g_autofree uint32_t *rows = fc_every_row(training);
    g_autofree FcCount *counts = g_new0(FcCount, ranks->max_levels);
    g_autofree uint64_t *met = g_new0(uint64_t, ranks->max_levels / 64 + 1);
    g_autofree FcCut *cuts = g_new(FcCut, ranks->max_levels);

    return grow((FcNodeRows){ranks, rows, (uint32_t)training->n_rows, counts, met, cuts}, rule,
                min_leaf, max_depth);
}

void fc_branch_free(FcBranch *branch)
{
    g_clear_pointer(&branch->left, fc_branch_free);
    g_clear_pointer(&branch->right, fc_branch_free);
    g_free(branch);
}

static uint32_t count_nodes(const FcBranch *branch)
{
    return branch->left ? 1 + count_nodes(branch->left) + count_nodes(branch->right) : 1;
}

/* A branch that no row reaches forecasts as its parent does. */
static void flatten(const FcBranch *branch, FcTree *tree, uint32_t position, float share)
{
    if (branch->count.rows > 0)
        share = (float)branch->count.positives / (float)branch->count.rows;
    tree->nodes[position] = fc_leaf(position, share);
    if (!branch->left)
        return;

    uint32_t left = tree->n_nodes;
    tree->n_nodes += 2;
    tree->nodes[position] = (FcTreeNode){branch->threshold, branch->column, left, share};
    flatten(branch->left, tree, left, share);
    flatten(branch->right, tree, left + 1, share);
}

FcEnsemble *fc_branch_flatten(const FcBranch *root)
{
    FcEnsemble *ensemble = fc_ensemble_new(1, 1, 0);

    ensemble->trees[0] = (FcTree){1, g_new(FcTreeNode, count_nodes(root))};
    flatten(root, ensemble->trees, 0, 0);
    return ensemble;
}
