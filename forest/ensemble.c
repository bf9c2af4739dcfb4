#include "forest/ensemble.h"

#include "forest/random.h"
#include "forest/sieve.h"

#include <omp.h>

enum {
    BALANCED_FORESTS = 100,
    TREES_PER_TASK = 5,
    WAITING_NODES = 1 << 16,
    SIFTED_NODES_PER_ROW = 3,
    SIFTED_COLUMNS = 500
};

/* Growing the trees, and scoring with them a few at a time. */
typedef struct {
    const FcEnsemble *ensemble; /* without `trees`, none are kept */
    const FcRanks *ranks;
    const FcMatrix *rows; /* to score; may have none */
    FcTreeLimits limits;
} Pass;

/* One thread's part in a pass. */
typedef struct {
    FcGrower *grower;
    GArray *waiting; /* trees that have not scored yet */
    size_t n_waiting_nodes;
    uint64_t *sums;  /* of shares in the current forest, for each scored row */
    uint64_t *total; /* of shares in a lone forest, or else of votes */
} Hand;

FcEnsemble *fc_ensemble_new(uint32_t n_forests, uint32_t n_trees, uint64_t seed)
{
    FcEnsemble *ensemble = g_new(FcEnsemble, 1);
    *ensemble =
        (FcEnsemble){n_forests, n_trees, seed, g_new0(FcTree, (size_t)n_forests * n_trees), NULL};
    return ensemble;
}

void fc_ensemble_free(FcEnsemble *ensemble)
{
    for (size_t i = 0; !ensemble->pool && i < (size_t)ensemble->n_forests * ensemble->n_trees; i++)
        g_free(ensemble->trees[i].nodes);
    g_free(ensemble->pool);
    g_free(ensemble->trees);
    g_free(ensemble);
}

static uint32_t count_forests(const FcMatrix *training, FcForestSettings settings)
{
    size_t positives = fc_matrix_positives(training),
           minority = MIN(positives, training->n_rows - positives);
    bool is_even = 10 * (training->n_rows - 2 * minority) < training->n_rows;
    return !settings.balances || is_even || minority == 0 ? 1 : BALANCED_FORESTS;
}

/* The whole minority and as many of the majority, in row order (Knuth's selection sampling). */
static void draw_balanced(FcGrower *grower, const FcMatrix *training, uint64_t seed)
{
    uint32_t n = (uint32_t)training->n_rows, positives = fc_matrix_positives(training);
    bool majority = positives > n - positives;
    uint32_t wanted = MIN(positives, n - positives), left = n - wanted;
    g_autofree uint32_t *rows = g_new(uint32_t, n);
    uint32_t n_rows = 0;
    FcRandom random = {seed};

    for (uint32_t row = 0; row < n; row++) {
        bool is_majority = training->labels[row] == majority;
        if (is_majority && fc_random_below(&random, left--) >= wanted)
            continue;
        wanted -= is_majority;
        rows[n_rows++] = row;
    }
    fc_grower_take(grower, rows, n_rows);
}

static Hand new_hand(const Pass *pass)
{
    const FcMatrix *training = pass->ranks->matrix;
    g_autofree uint32_t *rows = fc_every_row(training);
    Hand hand = {.grower = fc_grower_new(pass->ranks, pass->limits),
                 .waiting = g_array_new(false, false, sizeof(FcTree)),
                 .sums = g_new0(uint64_t, pass->rows->n_rows),
                 .total = g_new0(uint64_t, pass->rows->n_rows)};

    fc_grower_take(hand.grower, rows, (uint32_t)training->n_rows);
    return hand;
}

static void free_hand(Hand *hand)
{
    fc_grower_free(hand->grower);
    g_array_unref(hand->waiting);
    g_free(hand->sums);
    g_free(hand->total);
}

/* The most nodes in a tree if a sieve pays for these rows, and otherwise 0. */
static uint32_t size_sieve(const FcTree *trees, size_t n_trees, const FcMatrix *rows)
{
    size_t n_nodes = 0;
    uint32_t most = 0;

    for (size_t i = 0; i < n_trees; i++) {
        n_nodes += trees[i].n_nodes;
        most = MAX(most, trees[i].n_nodes);
    }
    bool pays = rows->n_columns <= MIN(n_trees / 2, SIFTED_COLUMNS) &&
                n_nodes <= n_trees * SIFTED_NODES_PER_ROW * MIN(rows->n_rows, FC_SIEVE_ROWS);
    return pays ? most : 0;
}

static void score_waiting(Hand *hand, const FcMatrix *rows)
{
    FcTree *trees = (FcTree *)hand->waiting->data;
    uint32_t n_trees = hand->waiting->len, max_nodes = size_sieve(trees, n_trees, rows);

    if (max_nodes == 0)
        fc_trees_score(trees, n_trees, rows, hand->sums);
    for (size_t first = 0; max_nodes > 0 && first < rows->n_rows; first += FC_SIEVE_ROWS) {
        FcMatrix tile = fc_matrix_slice(rows, first, MIN(first + FC_SIEVE_ROWS, rows->n_rows));
        g_autoptr(FcSieve) sieve = fc_sieve_new(&tile, max_nodes);
        fc_sieve_score(sieve, trees, n_trees, hand->sums + first);
    }
    for (uint32_t i = 0; i < n_trees; i++)
        g_free(trees[i].nodes);
    g_array_set_size(hand->waiting, 0);
    hand->n_waiting_nodes = 0;
}

static void grow_tree(const Pass *pass, Hand *hand, size_t index)
{
    FcTree tree = fc_grow(hand->grower, fc_seed_for(pass->ensemble->seed, index));

    tree.nodes = g_memdup2(tree.nodes, tree.n_nodes * sizeof *tree.nodes);
    if (pass->ensemble->trees) {
        pass->ensemble->trees[index] = tree;
        return;
    }
    g_array_append_val(hand->waiting, tree);
    hand->n_waiting_nodes += tree.n_nodes;
    if (hand->n_waiting_nodes >= WAITING_NODES)
        score_waiting(hand, pass->rows);
}

uint64_t fc_ensemble_say(const FcEnsemble *ensemble, uint64_t shares)
{
    return ensemble->n_forests > 1 ? 2 * shares > ensemble->n_trees * FC_WHOLE_SHARE : shares;
}

/* Empties the sums. */
static void add_to_total(const FcEnsemble *ensemble, uint64_t *sums, uint64_t *total, size_t n_rows)
{
    for (size_t row = 0; row < n_rows; row++) {
        total[row] += fc_ensemble_say(ensemble, sums[row]);
        sums[row] = 0;
    }
}

static void finish_forest(const Pass *pass, Hand *hand)
{
    score_waiting(hand, pass->rows);
    add_to_total(pass->ensemble, hand->sums, hand->total, pass->rows->n_rows);
}

/* Trees `first` up to `end`: a few of a lone forest's, or all of one that votes. */
static void run_task(const Pass *pass, Hand *hand, size_t first, size_t end)
{
    const FcEnsemble *ensemble = pass->ensemble;

    if (ensemble->n_forests > 1)
        draw_balanced(hand->grower, pass->ranks->matrix, fc_seed_for(~ensemble->seed, first));
    for (size_t index = first; index < end; index++)
        grow_tree(pass, hand, index);
    if (ensemble->n_forests > 1)
        finish_forest(pass, hand);
}

/* A tie gets one more vote, drawn from the seed and the row's values. */
double fc_ensemble_probability(const FcEnsemble *ensemble, uint64_t total, const float *row,
                               size_t n_columns)
{
    if (ensemble->n_forests == 1)
        return (double)total / (double)(ensemble->n_trees * FC_WHOLE_SHARE);
    if (2 * total != ensemble->n_forests)
        return (double)total / ensemble->n_forests;

    uint64_t draw = ensemble->seed;
    for (size_t i = 0; i < n_columns; i++) {
        uint32_t bits = 0;
        memcpy(&bits, &row[i], sizeof bits);
        draw = fc_seed_for(draw, bits);
    }
    return (double)(total + draw % 2) / (ensemble->n_forests + 1);
}

static void run_pass(const Pass *pass, double *probabilities)
{
    const FcEnsemble *ensemble = pass->ensemble;
    size_t n_trees = (size_t)ensemble->n_forests * ensemble->n_trees, n_rows = pass->rows->n_rows;
    size_t step = ensemble->n_forests > 1 ? ensemble->n_trees : TREES_PER_TASK;
    g_autofree uint64_t *total = g_new0(uint64_t, n_rows);

#pragma omp parallel
    {
        Hand hand = new_hand(pass);
#pragma omp for schedule(dynamic) nowait
        for (size_t first = 0; first < n_trees; first += step)
            run_task(pass, &hand, first, MIN(first + step, n_trees));
        finish_forest(pass, &hand);
#pragma omp critical(fc_ensemble_total)
        for (size_t row = 0; row < n_rows; row++)
            total[row] += hand.total[row];
        free_hand(&hand);
    }
    for (size_t row = 0; probabilities && row < n_rows; row++)
        probabilities[row] = fc_ensemble_probability(
            ensemble, total[row], fc_matrix_row(pass->rows, row), pass->rows->n_columns);
}

FcEnsemble *fc_ensemble_fit(const FcMatrix *training, FcForestSettings settings)
{
    FcEnsemble *ensemble =
        fc_ensemble_new(count_forests(training, settings), settings.n_trees, settings.seed);
    g_autoptr(FcRanks) ranks = fc_ranks_new(training);

    fc_ranks_index_rows(ranks);
    run_pass(&(Pass){ensemble, ranks, &(FcMatrix){0}, settings.limits}, NULL);
    return ensemble;
}

/* With a `max_nodes` of 0, it walks. */
static void predict_tile(const FcEnsemble *ensemble, const FcMatrix *rows, uint32_t max_nodes,
                         double *probabilities)
{
    g_autoptr(FcSieve) sieve = max_nodes > 0 ? fc_sieve_new(rows, max_nodes) : NULL;
    g_autofree uint64_t *sums = g_new0(uint64_t, rows->n_rows),
                        *total = g_new0(uint64_t, rows->n_rows);

    for (size_t forest = 0; forest < ensemble->n_forests; forest++) {
        const FcTree *trees = ensemble->trees + forest * ensemble->n_trees;
        if (sieve)
            fc_sieve_score(sieve, trees, ensemble->n_trees, sums);
        else
            fc_trees_score(trees, ensemble->n_trees, rows, sums);
        add_to_total(ensemble, sums, total, rows->n_rows);
    }
    for (size_t row = 0; row < rows->n_rows; row++)
        probabilities[row] = fc_ensemble_probability(ensemble, total[row], fc_matrix_row(rows, row),
                                                     rows->n_columns);
}

void fc_ensemble_predict(const FcEnsemble *ensemble, const FcMatrix *rows, double *probabilities)
{
    uint32_t max_nodes =
        size_sieve(ensemble->trees, (size_t)ensemble->n_forests * ensemble->n_trees, rows);
    size_t n = rows->n_rows, n_threads = omp_in_parallel() ? 1 : (size_t)omp_get_max_threads();
    size_t round = n_threads * (max_nodes > 0 ? FC_SIEVE_ROWS : FC_WALKED_ROWS);
    size_t n_tiles = MIN(n, (n + round - 1) / round * n_threads);

#pragma omp parallel for schedule(dynamic) if (n_tiles > 1)
    for (size_t i = 0; i < n_tiles; i++) {
        FcMatrix tile = fc_matrix_slice(rows, i * n / n_tiles, (i + 1) * n / n_tiles);
        predict_tile(ensemble, &tile, max_nodes, probabilities + i * n / n_tiles);
    }
}

void fc_ensemble_try(const FcMatrix *training, FcForestSettings settings, const FcMatrix *rows,
                     double *probabilities)
{
    FcEnsemble ensemble = {count_forests(training, settings), settings.n_trees, settings.seed, NULL,
                           NULL};
    g_autoptr(FcRanks) ranks = fc_ranks_new(training);

    fc_ranks_index_rows(ranks);
    run_pass(&(Pass){&ensemble, ranks, rows, settings.limits}, probabilities);
}

void fc_ensemble_explain(const FcEnsemble *ensemble, const float *row, size_t n_columns,
                         double *effects)
{
    size_t n_trees = (size_t)ensemble->n_forests * ensemble->n_trees;

    fc_trees_explain_row(ensemble->trees, n_trees, row, effects);
    for (size_t column = 0; column < n_columns; column++)
        effects[column] /= (double)n_trees;
}
