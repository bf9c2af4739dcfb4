#include "forest/tree.h"

enum {
    ABREAST = 16,
    TREES_ABREAST = 64,
    STEPS = 4,
    CACHE_LINE = 64,
    MAX_FETCHED_NODES_PER_ROW = 16
};

static inline uint32_t follow(const FcTreeNode *node, const float *row)
{
    return node->left + (row[node->column] > node->threshold);
}

/* Reading from front to back fills the cache several times faster than walking does. */
static void fetch(const volatile void *bytes, size_t size)
{
    for (size_t i = 0; i < size; i += CACHE_LINE)
        (void)((const volatile char *)bytes)[i];
}

typedef struct {
    const float *values;
    uint32_t node, row;
} Walker;

/* No walker waits for another, and there is no branch to guess. Notes where each has come to, and
 * appends those that have not arrived to `rest`. Returns its end. */
static inline Walker *walk_abreast(const FcTreeNode *nodes, const Walker *walkers, unsigned n_steps,
                                   uint32_t *reached, Walker *rest)
{
    uint32_t at[ABREAST];

#pragma GCC unroll ABREAST
    for (size_t i = 0; i < ABREAST; i++)
        at[i] = walkers[i].node;
    for (unsigned step = 0; step < n_steps; step++) {
#pragma GCC unroll ABREAST
        for (size_t i = 0; i < ABREAST; i++)
            at[i] = follow(&nodes[at[i]], walkers[i].values);
    }
#pragma GCC unroll ABREAST
    for (size_t i = 0; i < ABREAST; i++) {
        *rest = walkers[i];
        rest->node = reached[walkers[i].row] = at[i];
        rest += nodes[at[i]].left != at[i];
    }
    return rest;
}

/* All rows go as deep as a balanced tree would be. Then, every few steps, those that have arrived
 * drop out. Idlers fill the last line, at the last node, which is always a leaf. */
static void score_tree(FcTree tree, const FcMatrix *rows, uint64_t *sums)
{
    Walker lists[2][FC_WALKED_ROWS + ABREAST], *end = lists[0];
    uint32_t reached[FC_WALKED_ROWS + 1];

    if (tree.n_nodes <= rows->n_rows * MAX_FETCHED_NODES_PER_ROW)
        fetch(tree.nodes, tree.n_nodes * sizeof *tree.nodes);
    for (uint32_t row = 0; row < rows->n_rows; row++)
        *end++ = (Walker){fc_matrix_row(rows, row), 0, row};
    for (size_t round = 0; end > lists[round % 2]; round++) {
        unsigned n_steps = round == 0 ? g_bit_storage(tree.n_nodes / 2) : STEPS;
        Walker *rest = lists[(round + 1) % 2];

        for (size_t i = 0; i < ABREAST; i++)
            end[i] = (Walker){rows->values, tree.n_nodes - 1, FC_WALKED_ROWS};
        for (const Walker *line = lists[round % 2]; line < end; line += ABREAST)
            rest = walk_abreast(tree.nodes, line, n_steps, reached, rest);
        end = rest;
    }
    for (size_t row = 0; row < rows->n_rows; row++)
        sums[row] += fc_fixed_share(tree.nodes[reached[row]].share);
}

void fc_trees_score(const FcTree *trees, size_t n_trees, const FcMatrix *rows, uint64_t *sums)
{
    for (size_t first = 0; first < rows->n_rows; first += FC_WALKED_ROWS) {
        FcMatrix tile = fc_matrix_slice(rows, first, MIN(first + FC_WALKED_ROWS, rows->n_rows));
        fetch(tile.values, tile.n_rows * tile.n_columns * sizeof *tile.values);
        for (size_t i = 0; i < n_trees; i++)
            score_tree(trees[i], &tile, sums + first);
    }
}

typedef struct {
    const FcTreeNode *nodes, *at;
} Path;

/* Several trees take each step together, so that none waits for its last. */
void fc_trees_explain_row(const FcTree *trees, size_t n_trees, const float *row, double *effects)
{
    Path paths[TREES_ABREAST];

    for (size_t n = 0, n_begun = 0; n > 0 || n_begun < n_trees;) {
        size_t n_left = 0;

        for (; n < TREES_ABREAST && n_begun < n_trees; n_begun++)
            paths[n++] = (Path){trees[n_begun].nodes, trees[n_begun].nodes};
        for (size_t i = 0; i < n; i++) {
            Path path = paths[i];
            const FcTreeNode *next = &path.nodes[follow(path.at, row)];
            effects[path.at->column] += (double)(next->share - path.at->share);
            paths[n_left] = (Path){path.nodes, next};
            n_left += next != &path.nodes[next->left] ? 1 : 0;
        }
        n = n_left;
    }
}
