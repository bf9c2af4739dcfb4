#include "forest/learners/resample.h"

#include "forest/learners/neighbours.h"
#include "forest/random.h"

#include <math.h>

/* How many neighbours each method looks at, where there are that many. */
enum { NEARMISS_K = 3, SMOTE_K = 5, BORDER_K = 10 };

typedef struct {
    FcMatrix *matrix;
    FcRowList minority, majority;
    FcRandom random;
} Classes;

static FcRowList list_class(const FcMatrix *matrix, bool label)
{
    FcRowList list = {g_new(uint32_t, matrix->n_rows), 0};
    for (uint32_t row = 0; row < matrix->n_rows; row++)
        if (matrix->labels[row] == label)
            list.rows[list.n++] = row;
    return list;
}

/* Keeps the minority, and the first `n_kept` of the majority. */
static void keep_first(const Classes *classes, uint32_t n_kept)
{
    FcMatrix *matrix = classes->matrix;
    g_autofree bool *is_kept = g_new0(bool, matrix->n_rows);
    g_autofree uint32_t *rows = g_new(uint32_t, matrix->n_rows);
    uint32_t n = 0;

    for (uint32_t i = 0; i < classes->minority.n; i++)
        is_kept[classes->minority.rows[i]] = true;
    for (uint32_t i = 0; i < n_kept; i++)
        is_kept[classes->majority.rows[i]] = true;
    for (uint32_t row = 0; row < matrix->n_rows; row++)
        if (is_kept[row])
            rows[n++] = row;

    g_auto(FcMatrix) whole = *matrix;
    *matrix = fc_matrix_take(&whole, rows, n);
}

static void undersample(Classes *classes)
{
    for (uint32_t i = 0; i < classes->minority.n; i++)
        fc_random_draw(&classes->random, classes->majority.rows, i, classes->majority.n);
    keep_first(classes, classes->minority.n);
}

typedef struct {
    double distance;
    uint32_t row;
} Candidate;

static int by_distance(const void *first, const void *second)
{
    const Candidate *a = first, *b = second;
    return a->distance != b->distance ? (a->distance > b->distance) - (a->distance < b->distance)
                                      : (a->row > b->row) - (a->row < b->row);
}

/* NearMiss (Mani and Zhang, 2003): keeps the majority rows whose summed distance to three minority
 * rows is least or, with a `sign` of -1, greatest. */
static void keep_by_distance(const Classes *classes, FcReach reach, double sign)
{
    FcRowList majority = classes->majority;
    uint32_t k = MIN(NEARMISS_K, classes->minority.n);
    g_autofree FcNeighbour *found =
        fc_find_neighbours(classes->matrix, majority, classes->minority, k, reach);
    g_autofree Candidate *candidates = g_new0(Candidate, majority.n);

    for (size_t i = 0; i < majority.n; i++) {
        candidates[i].row = majority.rows[i];
        for (size_t j = 0; j < k; j++)
            candidates[i].distance += sign * (double)found[i * k + j].distance;
    }
    qsort(candidates, majority.n, sizeof *candidates, by_distance);
    for (size_t i = 0; i < majority.n; i++)
        majority.rows[i] = candidates[i].row;
    keep_first(classes, MIN(majority.n, classes->minority.n));
}

static void nearmiss_1(Classes *classes)
{
    keep_by_distance(classes, FC_NEAREST, 1);
}

static void nearmiss_2(Classes *classes)
{
    keep_by_distance(classes, FC_FARTHEST, 1);
}

/* Chooses among the rows that are next to some minority row. */
static void nearmiss_3(Classes *classes)
{
    FcRowList *majority = &classes->majority;
    uint32_t k = MIN(NEARMISS_K, majority->n);
    g_autofree FcNeighbour *found =
        fc_find_neighbours(classes->matrix, classes->minority, *majority, k, FC_NEAREST);
    g_autofree bool *is_listed = g_new0(bool, classes->matrix->n_rows);

    majority->n = 0;
    for (size_t i = 0; i < (size_t)classes->minority.n * k; i++) {
        if (!is_listed[found[i].row])
            majority->rows[majority->n++] = found[i].row;
        is_listed[found[i].row] = true;
    }
    keep_by_distance(classes, FC_NEAREST, -1);
}

/* Each new row lies at a random point between a minority row and one of its `k` nearest minority
 * rows, or is a copy if `k` is 0. `n_offspring` says how many each minority row gives. */
static void breed(Classes *classes, const uint32_t *n_offspring, uint32_t k)
{
    FcMatrix *matrix = classes->matrix;
    FcRowList minority = classes->minority;
    size_t n_columns = matrix->n_columns, n_rows = matrix->n_rows;

    k = MIN(k, minority.n - 1);
    g_autofree FcNeighbour *found =
        k > 0 ? fc_find_neighbours(matrix, minority, minority, k, FC_NEAREST_OTHERS) : NULL;
    for (size_t i = 0; i < minority.n; i++)
        n_rows += n_offspring[i];
    matrix->values = g_renew(float, matrix->values, n_rows *n_columns);
    matrix->labels = g_renew(bool, matrix->labels, n_rows);

    for (size_t i = 0; i < minority.n; i++) {
        const float *from = fc_matrix_row(matrix, minority.rows[i]);
        for (uint32_t n = 0; n < n_offspring[i] && matrix->n_rows < FC_MAX_TRAINING_ROWS; n++) {
            size_t mate = i * k + fc_random_below(&classes->random, k);
            const float *to = found ? fc_matrix_row(matrix, found[mate].row) : from;
            double step = fc_random_share(&classes->random);
            float *child = matrix->values + matrix->n_rows * n_columns;
            for (size_t j = 0; j < n_columns; j++)
                child[j] = fc_narrow((double)from[j] + step * ((double)to[j] - (double)from[j]));
            matrix->labels[matrix->n_rows++] = matrix->labels[minority.rows[i]];
        }
    }
}

/* Makes up the shortfall from parents drawn at random. They are places in the minority; NULL is
 * all. */
static void breed_at_random(Classes *classes, const uint32_t *parents, uint32_t n_parents,
                            uint32_t k)
{
    g_autofree uint32_t *n_offspring = g_new0(uint32_t, classes->minority.n);

    for (uint32_t n = classes->minority.n; n_parents > 0 && n < classes->majority.n; n++) {
        uint32_t drawn = fc_random_below(&classes->random, n_parents);
        n_offspring[parents ? parents[drawn] : drawn]++;
    }
    breed(classes, n_offspring, k);
}

static void oversample(Classes *classes)
{
    breed_at_random(classes, NULL, classes->minority.n, 0);
}

/* Chawla et al., 2002. */
static void smote(Classes *classes)
{
    breed_at_random(classes, NULL, classes->minority.n, SMOTE_K);
}

/* For each minority row, how many of its `k` nearest rows are of the majority. */
static uint32_t *count_strangers(const Classes *classes, uint32_t k)
{
    const FcMatrix *matrix = classes->matrix;
    g_autofree uint32_t *rows = fc_every_row(matrix);
    g_autofree FcNeighbour *found =
        fc_find_neighbours(matrix, classes->minority, (FcRowList){rows, (uint32_t)matrix->n_rows},
                           k, FC_NEAREST_OTHERS);
    uint32_t *counts = g_new0(uint32_t, classes->minority.n);

    for (size_t i = 0; i < (size_t)classes->minority.n * k; i++)
        counts[i / k] += matrix->labels[found[i].row] != matrix->labels[classes->minority.rows[0]];
    return counts;
}

/* Han, Wang and Mao, 2005: the parents are the rows with at least half, but not all, of their
 * neighbours in the majority. */
static void borderline_smote(Classes *classes)
{
    uint32_t k = MIN(BORDER_K, (uint32_t)classes->matrix->n_rows - 1), n_parents = 0;
    g_autofree uint32_t *strangers = count_strangers(classes, k);
    g_autofree uint32_t *parents = g_new(uint32_t, classes->minority.n);

    for (uint32_t i = 0; i < classes->minority.n; i++)
        if (2 * strangers[i] >= k && strangers[i] < k)
            parents[n_parents++] = i;
    breed_at_random(classes, parents, n_parents, SMOTE_K);
}

/* He et al., 2008: a row's offspring are in proportion to its neighbours in the majority. */
static void adasyn(Classes *classes)
{
    g_autofree uint32_t *counts =
        count_strangers(classes, MIN(SMOTE_K, (uint32_t)classes->matrix->n_rows - 1));
    double total = 0, shortfall = classes->majority.n - classes->minority.n;

    for (uint32_t i = 0; i < classes->minority.n; i++)
        total += counts[i];
    for (uint32_t i = 0; total > 0 && i < classes->minority.n; i++)
        counts[i] = (uint32_t)rint(counts[i] / total * shortfall);
    breed(classes, counts, SMOTE_K);
}

void fc_resample(FcMatrix *training, FcBalance balance, uint64_t seed)
{
    static void (*const methods[FC_N_BALANCES])(Classes *) = {
        [FC_BALANCE_UNDERSAMPLE] = undersample,     [FC_BALANCE_NEARMISS_1] = nearmiss_1,
        [FC_BALANCE_NEARMISS_2] = nearmiss_2,       [FC_BALANCE_NEARMISS_3] = nearmiss_3,
        [FC_BALANCE_OVERSAMPLE] = oversample,       [FC_BALANCE_SMOTE] = smote,
        [FC_BALANCE_BORDERLINE] = borderline_smote, [FC_BALANCE_ADASYN] = adasyn,
    };
    if (!methods[balance])
        return;

    bool rare = 2 * (size_t)fc_matrix_positives(training) < training->n_rows;
    Classes classes = {training,
                       list_class(training, rare),
                       list_class(training, !rare),
                       {fc_seed_for(seed, UINT64_MAX)}};
    if (classes.minority.n > 0 && classes.minority.n < classes.majority.n)
        methods[balance](&classes);
    g_free(classes.minority.rows);
    g_free(classes.majority.rows);
}
