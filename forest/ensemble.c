#include "forest/ensemble.h"

#include "forest/random.h"

enum { BALANCED_FORESTS = 100, TREES_PER_TASK = 10 };

/* One pass over the trees: growing them, or scoring with them, or both. */
typedef struct {
    const FcEnsemble *ensemble; /* without `trees`, none are kept */
    const FcRanks *ranks;       /* NULL if they are grown already */
    const FcMatrix *rows;       /* to score; may have none */
    FcTreeLimits limits;
} Pass;

/* One thread's part in a pass. */
typedef struct {
    FcGrower *grower;
    uint32_t *sample; /* the rows of the current forest */
    uint32_t n_sample;
    uint64_t *sums;  /* of shares in the current forest, for each scored row */
    uint64_t *total; /* of shares in a lone forest, or else of votes */
} Hand;

FcEnsemble *fc_ensemble_new(uint32_t n_forests, uint32_t n_trees, uint64_t seed)
{
    FcEnsemble *ensemble = g_new(FcEnsemble, 1);
    *ensemble = (FcEnsemble){n_forests, n_trees, seed, g_new0(FcTree, (size_t)n_forests * n_trees)};
    return ensemble;
}

void fc_ensemble_free(FcEnsemble *ensemble)
{
    for (size_t i = 0; i < (size_t)ensemble->n_forests * ensemble->n_trees; i++)
        g_free(ensemble->trees[i].nodes);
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
static void draw_balanced(Hand *hand, const FcMatrix *training, uint64_t seed)
{
    uint32_t n = (uint32_t)training->n_rows, positives = fc_matrix_positives(training);
    bool majority = positives > n - positives;
    uint32_t wanted = MIN(positives, n - positives), left = n - wanted;
    FcRandom random = {seed};

    hand->n_sample = 0;
    for (uint32_t row = 0; row < n; row++) {
        bool is_majority = training->labels[row] == majority;
        if (is_majority && fc_random_below(&random, left--) >= wanted)
            continue;
        wanted -= is_majority;
        hand->sample[hand->n_sample++] = row;
    }
}

static Hand new_hand(const Pass *pass)
{
    Hand hand = {.sums = g_new0(uint64_t, pass->rows->n_rows),
                 .total = g_new0(uint64_t, pass->rows->n_rows)};

    if (pass->ranks) {
        hand.grower = fc_grower_new(pass->ranks, pass->limits);
        hand.sample = g_new(uint32_t, pass->ranks->matrix->n_rows);
        for (; hand.n_sample < pass->ranks->matrix->n_rows; hand.n_sample++)
            hand.sample[hand.n_sample] = hand.n_sample;
    }
    return hand;
}

static void free_hand(Hand *hand)
{
    g_clear_pointer(&hand->grower, fc_grower_free);
    g_free(hand->sample);
    g_free(hand->sums);
    g_free(hand->total);
}

static FcTree obtain_tree(const Pass *pass, Hand *hand, size_t index)
{
    FcTree *kept = pass->ensemble->trees;

    if (kept && !pass->ranks)
        return kept[index];
    FcTree tree = fc_grow(hand->grower, hand->sample, hand->n_sample,
                          fc_seed_for(pass->ensemble->seed, index));
    if (kept)
        kept[index] =
            (FcTree){tree.n_nodes, g_memdup2(tree.nodes, tree.n_nodes * sizeof *tree.nodes)};
    return tree;
}

/* Trees `first` up to `end`: a few of a lone forest's, or all of one that votes. */
static void run_task(const Pass *pass, Hand *hand, size_t first, size_t end)
{
    const FcEnsemble *ensemble = pass->ensemble;
    bool votes = ensemble->n_forests > 1;

    if (votes && pass->ranks)
        draw_balanced(hand, pass->ranks->matrix, fc_seed_for(~ensemble->seed, first));
    for (size_t index = first; index < end; index++)
        fc_tree_score(obtain_tree(pass, hand, index), pass->rows, hand->sums);

    for (size_t row = 0; row < pass->rows->n_rows; row++) {
        hand->total[row] +=
            votes ? 2 * hand->sums[row] > ensemble->n_trees * FC_WHOLE_SHARE : hand->sums[row];
        hand->sums[row] = 0;
    }
}

/* A tie gets one more vote, drawn from the seed and the row's values. */
static double probability_of(const FcEnsemble *ensemble, uint64_t total, const float *row,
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
#pragma omp critical(fc_ensemble_total)
        for (size_t row = 0; row < n_rows; row++)
            total[row] += hand.total[row];
        free_hand(&hand);
    }
    for (size_t row = 0; probabilities && row < n_rows; row++)
        probabilities[row] = probability_of(ensemble, total[row], fc_matrix_row(pass->rows, row),
                                            pass->rows->n_columns);
}

FcEnsemble *fc_ensemble_fit(const FcMatrix *training, FcForestSettings settings)
{
    FcEnsemble *ensemble =
        fc_ensemble_new(count_forests(training, settings), settings.n_trees, settings.seed);
    g_autoptr(FcRanks) ranks = fc_ranks_new(training);

    run_pass(&(Pass){ensemble, ranks, &(FcMatrix){0}, settings.limits}, NULL);
    return ensemble;
}

void fc_ensemble_predict(const FcEnsemble *ensemble, const FcMatrix *rows, double *probabilities)
{
    run_pass(&(Pass){ensemble, NULL, rows, {0}}, probabilities);
}

void fc_ensemble_try(const FcMatrix *training, FcForestSettings settings, const FcMatrix *rows,
                     double *probabilities)
{
    FcEnsemble ensemble = {count_forests(training, settings), settings.n_trees, settings.seed,
                           NULL};
    g_autoptr(FcRanks) ranks = fc_ranks_new(training);

    run_pass(&(Pass){&ensemble, ranks, rows, settings.limits}, probabilities);
}

void fc_ensemble_explain(const FcEnsemble *ensemble, const float *row, size_t n_columns,
                         double *effects)
{
    size_t n_trees = (size_t)ensemble->n_forests * ensemble->n_trees;

    for (size_t i = 0; i < n_trees; i++)
        fc_tree_explain(ensemble->trees[i], row, effects);
    for (size_t column = 0; column < n_columns; column++)
        effects[column] /= (double)n_trees;
}
