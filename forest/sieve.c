#include "forest/sieve.h"

#include "forest/lanes.h"
#include "forest/ranks.h"

/* A number for each row is held as one set for each of its bits. */
enum { WORD_BITS = 64, SHARE_BITS = 25, SUM_BITS = SHARE_BITS + 32 };

typedef uint64_t RowSet __attribute__((vector_size((FC_SIEVE_ROWS + 1) / 8)));

/* The columns' distinct values lie in one array. Each has `stride` places: its values, ascending,
 * and then at least one NaN. */
struct FcSieve {
    size_t n_rows;
    uint32_t stride; /* a power of two */
    float *levels;
    RowSet *below;   /* for each column and k, the rows at its first k levels */
    size_t *origins; /* of each column in `below` */

    RowSet *reached;           /* by node */
    uint32_t *splits, *leaves; /* nodes */
    uint32_t *places;          /* of each split's threshold among the levels */
    float *thresholds;
};

static RowSet *new_sets(size_t n)
{
    return aligned_alloc(sizeof(RowSet), n * sizeof(RowSet));
}

static void index_column(const FcSieve *sieve, size_t column, const FcRankedColumn *ranked)
{
    RowSet *below = sieve->below + sieve->origins[column];

    for (size_t i = 0; i < sieve->stride; i++)
        sieve->levels[column * sieve->stride + i] = i < ranked->n_levels ? ranked->levels[i] : NAN;
    memset(below, 0, (ranked->n_levels + 1) * sizeof *below);
    for (size_t row = 0; row < sieve->n_rows; row++)
        below[fc_rank_at(ranked->ranks, ranked->width, row) + 1][row / WORD_BITS] |=
            (uint64_t)1 << row % WORD_BITS;
    for (size_t i = 1; i <= ranked->n_levels; i++)
        below[i] |= below[i - 1];
}

FcSieve *fc_sieve_new(const FcMatrix *rows, uint32_t max_nodes)
{
    g_autoptr(FcRanks) ranks = fc_ranks_new(rows);
    uint32_t stride = 1U << g_bit_storage(ranks->max_levels);
    FcSieve *sieve = g_new(FcSieve, 1);

    *sieve = (FcSieve){
        .n_rows = rows->n_rows,
        .stride = stride,
        .levels = g_new(float, rows->n_columns *stride),
        .origins = g_new0(size_t, rows->n_columns + 1),
        .reached = new_sets(max_nodes),
        .splits = g_new(uint32_t, max_nodes),
        .leaves = g_new(uint32_t, max_nodes),
        .places = g_new(uint32_t, max_nodes),
        .thresholds = g_new(float, max_nodes),
    };
    for (size_t i = 0; i < rows->n_columns; i++)
        sieve->origins[i + 1] = sieve->origins[i] + ranks->columns[i].n_levels + 1;
    sieve->below = new_sets(sieve->origins[rows->n_columns]);
    for (size_t i = 0; i < rows->n_columns; i++)
        index_column(sieve, i, &ranks->columns[i]);
    return sieve;
}

void fc_sieve_free(FcSieve *sieve)
{
    free(sieve->below);
    free(sieve->reached);
    g_free(sieve->levels);
    g_free(sieve->origins);
    g_free(sieve->splits);
    g_free(sieve->leaves);
    g_free(sieve->places);
    g_free(sieve->thresholds);
    g_free(sieve);
}

/* Binary searches, all taking each step together so that none waits for its last. */
FC_ALWAYS_INLINE void place_thresholds(const FcSieve *sieve, FcTree tree, size_t n_splits)
{
    uint32_t *restrict places = sieve->places;
    float *restrict thresholds = sieve->thresholds;

    for (size_t i = 0; i < n_splits; i++) {
        places[i] = tree.nodes[sieve->splits[i]].column * sieve->stride;
        thresholds[i] = tree.nodes[sieve->splits[i]].threshold;
    }
    for (uint32_t step = sieve->stride / 2; step > 0; step /= 2) {
        const float *levels = sieve->levels + step - 1;
        for (size_t i = 0; i < n_splits; i++)
            places[i] += step & -(uint32_t)(levels[places[i]] <= thresholds[i]);
    }
}

/* Sets `shares` to those of the rows' leaves. A node's children come after it. */
FC_ALWAYS_INLINE void sift(const FcSieve *sieve, FcTree tree, RowSet *shares)
{
    RowSet *reached = sieve->reached, whole = {0};
    size_t n_splits = 0, n_leaves = 0, n_mixed = 0;

    for (uint32_t i = 0; i < tree.n_nodes; i++) {
        bool is_leaf = tree.nodes[i].left == i;
        sieve->splits[n_splits] = sieve->leaves[n_leaves] = i;
        n_splits += !is_leaf;
        n_leaves += is_leaf & (tree.nodes[i].share > 0);
    }
    place_thresholds(sieve, tree, n_splits);
    reached[0] = ~(RowSet){0};
    for (size_t i = 0; i < n_splits; i++) {
        FcTreeNode node = tree.nodes[sieve->splits[i]];
        RowSet all = reached[sieve->splits[i]],
               left = sieve->below[sieve->origins[node.column] +
                                   (sieve->places[i] & (sieve->stride - 1))];
        reached[node.left] = all & left;
        reached[node.left + 1] = all & ~left;
    }
    for (size_t i = 0; i < n_leaves; i++) {
        uint32_t at = sieve->leaves[n_mixed] = sieve->leaves[i];
        uint64_t is_whole = tree.nodes[at].share == 1;
        whole |= reached[at] & -is_whole;
        n_mixed += !is_whole;
    }
    memset(shares, 0, SHARE_BITS * sizeof *shares);
    shares[SHARE_BITS - 1] = whole;
    for (size_t i = 0; i < n_mixed; i++)
        for (uint32_t bits = fc_fixed_share(tree.nodes[sieve->leaves[i]].share); bits;
             bits &= bits - 1)
            shares[__builtin_ctz(bits)] |= reached[sieve->leaves[i]];
}

FC_VECTORISED void fc_sieve_score(const FcSieve *sieve, const FcTree *trees, uint32_t n_trees,
                                  uint64_t *sums)
{
    size_t n_bits = SHARE_BITS - 1 + g_bit_storage(n_trees);
    RowSet total[SUM_BITS] = {{0}}, shares[SUM_BITS] = {{0}};
    const FcSieve own = *sieve; /* which no store can alias */

    for (uint32_t i = 0; i < n_trees; i++) {
        RowSet carry = {0};
        sift(&own, trees[i], shares);
        for (size_t bit = 0; bit < n_bits; bit++) {
            RowSet odd = total[bit] ^ shares[bit], both = total[bit] & shares[bit];
            total[bit] = odd ^ carry;
            carry = both | (odd & carry);
        }
    }
    for (size_t first = 0; first < sieve->n_rows; first += WORD_BITS) {
        size_t n = MIN(WORD_BITS, sieve->n_rows - first);
        for (size_t bit = 0; bit < n_bits; bit++) {
            uint64_t word = total[bit][first / WORD_BITS];
            for (size_t i = 0; i < n; i++)
                sums[first + i] += (word >> i & 1) << bit;
        }
    }
}
