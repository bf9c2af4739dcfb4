#include "forest/tree.h"

/* A tile of rows stays in the cache while several trees score it. */
enum { TILE_ROWS = 256, STEPS = 4 };

static inline uint32_t follow(const FcTreeNode *node, const float *row)
{
    return node->left + (row[node->column] > node->threshold);
}

/* All rows take a few steps, and then those that have arrived drop out. No row waits for another,
 * and there is no branch to guess. */
static void score_tile(FcTree tree, const FcMatrix *rows, uint64_t *sums)
{
    uint32_t at[TILE_ROWS], starts[TILE_ROWS], numbers[TILE_ROWS], leaves[TILE_ROWS];
    const float *values = rows->values;

    for (uint32_t row = 0; row < rows->n_rows; row++) {
        at[row] = 0;
        starts[row] = row * (uint32_t)rows->n_columns;
        numbers[row] = row;
    }
    for (size_t n = rows->n_rows, n_left = 0; n > 0; n = n_left, n_left = 0) {
        for (int step = 0; step < STEPS; step++)
            for (size_t i = 0; i < n; i++)
                at[i] = follow(&tree.nodes[at[i]], values + starts[i]);
        for (size_t i = 0; i < n; i++) {
            uint32_t node = leaves[numbers[i]] = at[n_left] = at[i];
            starts[n_left] = starts[i];
            numbers[n_left] = numbers[i];
            n_left += tree.nodes[node].left != node;
        }
    }
    for (size_t row = 0; row < rows->n_rows; row++)
        sums[row] += fc_fixed_share(tree.nodes[leaves[row]].share);
}

void fc_trees_score(const FcTree *trees, size_t n_trees, const FcMatrix *rows, uint64_t *sums)
{
    for (size_t first = 0; first < rows->n_rows; first += TILE_ROWS) {
        FcMatrix tile = fc_matrix_slice(rows, first, MIN(first + TILE_ROWS, rows->n_rows));
        for (size_t i = 0; i < n_trees; i++)
            score_tile(trees[i], &tile, sums + first);
    }
}

void fc_tree_explain(FcTree tree, const float *row, double *effects)
{
    for (const FcTreeNode *node = tree.nodes; node != &tree.nodes[node->left];) {
        const FcTreeNode *next = &tree.nodes[follow(node, row)];
        effects[node->column] += (double)(next->share - node->share);
        node = next;
    }
}
