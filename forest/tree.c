#include "forest/tree.h"

/* Rows walked side by side, so that one row's loads wait while another's proceed. */
enum { LANES = 8 };

static inline uint32_t follow(const FcTreeNode *node, const float *row)
{
    return node->left + (row[node->column] > node->threshold);
}

void fc_tree_score(FcTree tree, const FcMatrix *rows, uint64_t *sums)
{
    for (size_t first = 0; first < rows->n_rows; first += LANES) {
        size_t n = MIN(LANES, rows->n_rows - first);
        const float *values[LANES];
        uint32_t at[LANES] = {0}, moved = 1;

        for (size_t lane = 0; lane < LANES; lane++)
            values[lane] = fc_matrix_row(rows, first + MIN(lane, n - 1));
        while (moved) {
            moved = 0;
#pragma GCC unroll 8
            for (size_t lane = 0; lane < LANES; lane++) {
                uint32_t next = follow(&tree.nodes[at[lane]], values[lane]);
                moved |= next ^ at[lane];
                at[lane] = next;
            }
        }
        for (size_t lane = 0; lane < n; lane++)
            sums[first + lane] += (uint32_t)(tree.nodes[at[lane]].share * (float)FC_WHOLE_SHARE);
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
