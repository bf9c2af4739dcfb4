/* A k-d tree whose leaves are blocks of rows. A search passes over a subtree if no point of its
 * bounding box could beat the rows found so far. */
#include "forest/learners/neighbours.h"

#include "forest/lanes.h"
#include "forest/random.h"

#include <math.h>

/* Boxes are measured in steps of this many columns, and are padded to suit. */
enum { STEP = 16 };

/* A node covers some blocks, and its children the two halves of those. It is numbered by its place
 * in pre-order. */
typedef struct {
    uint32_t number, first, n_blocks;
} Node;

static Node left_of(Node node)
{
    return (Node){node.number + 1, node.first, node.n_blocks / 2};
}

static Node right_of(Node node)
{
    uint32_t half = node.n_blocks / 2;
    return (Node){node.number + 2 * half, node.first + half, node.n_blocks - half};
}

typedef struct {
    const FcMatrix *matrix;
    FcRowList list; /* in the order of the leaves */
    size_t width;   /* the padded number of columns */
    float *boxes;   /* for each node, its lows and then its highs */
    float *blocks;
} Index;

static float value_at(const Index *index, uint32_t position, size_t column)
{
    return fc_matrix_row(index->matrix, index->list.rows[position])[column];
}

static void swap_rows(const Index *index, uint32_t a, uint32_t b)
{
    uint32_t row = index->list.rows[a];
    index->list.rows[a] = index->list.rows[b];
    index->list.rows[b] = row;
}

/* Quickselect: no row before `middle` is left above any from there on. */
static void halve(const Index *index, size_t column, uint32_t first, uint32_t middle, uint32_t end)
{
    FcRandom random = {first};

    while (first < middle && middle < end) {
        float pivot = value_at(index, first + fc_random_below(&random, end - first), column);
        uint32_t below = first, above = end;
        for (uint32_t i = first; i < above;) {
            float value = value_at(index, i, column);
            if (value < pivot)
                swap_rows(index, below++, i++);
            else if (value > pivot)
                swap_rows(index, --above, i);
            else
                i++;
        }
        if (middle <= below)
            end = below;
        else
            first = above;
    }
}

/* Sets the node's box, and returns its longest side. */
FC_VECTORISED static size_t measure_box(const Index *index, Node node, uint32_t first, uint32_t end)
{
    size_t n_columns = index->matrix->n_columns, longest = 0;
    float *restrict lows = index->boxes + 2 * index->width * node.number;
    float *restrict highs = lows + index->width;

    for (size_t i = 0; i < n_columns; i++)
        lows[i] = highs[i] = value_at(index, first, i);
    for (uint32_t position = first; position < end; position++) {
        const float *row = fc_matrix_row(index->matrix, index->list.rows[position]);
        for (size_t i = 0; i < n_columns; i++) {
            lows[i] = MIN(lows[i], row[i]);
            highs[i] = MAX(highs[i], row[i]);
        }
    }
    for (size_t i = 1; i < n_columns; i++)
        longest = highs[i] - lows[i] > highs[longest] - lows[longest] ? i : longest;
    return longest;
}

static void build(const Index *index, Node node)
{
    uint32_t first = node.first * FC_LANES,
             end = MIN(first + node.n_blocks * FC_LANES, index->list.n);
    size_t column = measure_box(index, node, first, end);

    if (node.n_blocks > 1) {
        halve(index, column, first, right_of(node).first * FC_LANES, end);
        build(index, left_of(node));
        build(index, right_of(node));
    }
}

/* Costs are squared distances, negated in a search for the farthest, so that less is better. */
typedef struct {
    const Index *index;
    const float *row; /* padded */
    uint32_t skipped, k;
    bool is_reversed;
    FcNeighbour *found; /* with costs for distances */
} Search;

/* No row of the node costs less. */
FC_ALWAYS_INLINE float least_cost(const Search *search, Node node)
{
    size_t width = search->index->width;
    const float *lows = search->index->boxes + 2 * width * node.number, *highs = lows + width;
    float sums[STEP] = {0};

    for (size_t first = 0; first < width; first += STEP) {
        const float *row = search->row + first, *low = lows + first, *high = highs + first;
#pragma omp simd
        for (size_t i = 0; i < STEP; i++) {
            float gap = search->is_reversed ? MAX(row[i] - low[i], high[i] - row[i])
                                            : row[i] - MAX(low[i], MIN(row[i], high[i]));
            sums[i] += gap * gap;
        }
    }
    for (size_t half = STEP / 2; half > 0; half /= 2)
        for (size_t i = 0; i < half; i++)
            sums[i] += sums[i + half];
    return search->is_reversed ? -sums[0] : sums[0];
}

static void admit(const Search *search, FcNeighbour neighbour)
{
    uint32_t place = search->k - 1;

    for (; place > 0 && !(search->found[place - 1].distance <= neighbour.distance); place--)
        search->found[place] = search->found[place - 1];
    search->found[place] = neighbour;
}

/* An empty place costs NaN, which everything beats. */
FC_ALWAYS_INLINE bool can_enter(const Search *search, float cost)
{
    return !(cost >= search->found[search->k - 1].distance);
}

FC_ALWAYS_INLINE void scan_block(const Search *search, size_t block)
{
    const Index *index = search->index;
    size_t n_columns = index->matrix->n_columns, first = block * FC_LANES;
    float costs[FC_LANES], sign = search->is_reversed ? -1 : 1;
    float worst = search->found[search->k - 1].distance;
    int n_worse = 0;

    fc_squared_distances(index->blocks + first * n_columns, search->row, n_columns, costs);
#pragma omp simd reduction(+ : n_worse)
    for (size_t lane = 0; lane < FC_LANES; lane++)
        n_worse += sign * costs[lane] >= worst;
    for (size_t lane = 0; n_worse < FC_LANES && lane < MIN(FC_LANES, index->list.n - first); lane++)
        if (can_enter(search, sign * costs[lane]) &&
            index->list.rows[first + lane] != search->skipped)
            admit(search, (FcNeighbour){sign * costs[lane], index->list.rows[first + lane]});
}

typedef struct {
    Node node;
    float cost;
} Visit;

FC_VECTORISED static void run_search(const Search *search, Node root)
{
    Visit pending[32] = {{root, 0}}; /* one for each level */

    for (uint32_t i = 0; i < search->k; i++)
        search->found[i].distance = NAN;
    for (size_t n_pending = 1; n_pending > 0;) {
        Visit visit = pending[--n_pending];
        if (!can_enter(search, visit.cost))
            continue;
        if (visit.node.n_blocks == 1) {
            scan_block(search, visit.node.first);
            continue;
        }
        Visit left = {left_of(visit.node), least_cost(search, left_of(visit.node))},
              right = {right_of(visit.node), least_cost(search, right_of(visit.node))};
        pending[n_pending++] = left.cost <= right.cost ? right : left;
        pending[n_pending++] = left.cost <= right.cost ? left : right;
    }
    for (uint32_t i = 0; i < search->k; i++)
        search->found[i].distance = sqrtf(fabsf(search->found[i].distance));
}

FcNeighbour *fc_find_neighbours(const FcMatrix *matrix, FcRowList seekers, FcRowList among,
                                uint32_t k, FcReach reach)
{
    Node root = {0, 0, (uint32_t)fc_count_blocks(among.n)};
    size_t width = (matrix->n_columns + STEP - 1) / STEP * STEP;
    g_autofree uint32_t *order = g_memdup2(among.rows, among.n * sizeof *among.rows);
    g_autofree float *boxes = g_new0(float, 4 * width * root.n_blocks);
    Index index = {matrix, {order, among.n}, width, boxes, NULL};
    FcNeighbour *found = g_new(FcNeighbour, (size_t)seekers.n * k);

    build(&index, root);
    g_auto(FcMatrix) leaves = fc_matrix_take(matrix, order, among.n);
    g_autofree float *blocks = index.blocks = fc_matrix_blocks(&leaves);

#pragma omp parallel if (seekers.n > 200)
    {
        g_autofree float *row = g_new0(float, width);
#pragma omp for schedule(dynamic, 64)
        for (size_t i = 0; i < seekers.n; i++) {
            memcpy(row, fc_matrix_row(matrix, seekers.rows[i]), matrix->n_columns * sizeof *row);
            run_search(&(Search){&index, row,
                                 reach == FC_NEAREST_OTHERS ? seekers.rows[i] : UINT32_MAX, k,
                                 reach == FC_FARTHEST, found + i * k},
                       root);
        }
    }
    return found;
}
