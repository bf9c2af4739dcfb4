/* K* (Cleary and Trigg, 1995), with the limits of Weka's KStar. Each training row votes with the
 * chance that a random walk leads to it from the row that is forecast:
 *
 *   weight = exp(-sum over columns of rate * |difference|)
 *
 * A column's rate depends on the row's value. It is set so that the effective number of voters on
 * that column alone, (sum of weights)^2 / sum of weights^2, is the number of nearest rows plus the
 * `blend` share of the others.
 */
#include "forest/lanes.h"
#include "forest/learners/learner.h"
#include "forest/learners/packing.h"
#include "forest/ranks.h"

#include <float.h>

#define LEAST_RATE 0.01
#define SAME_DISTANCE 1e-5F

/* A column's distinct training values, ascending. Both arrays fill whole blocks. */
typedef struct {
    uint32_t n;
    float *values, *counts;
} Levels;

typedef struct {
    double blend;
    FcMatrix rows; /* the negative ones first */
    size_t n_negative;
    Levels *levels;
    float *blocks;
    float *votes[2]; /* by label: 1 for each row that has it, and 0 to the end of the blocks */
} KStar;

static Levels count_levels(const FcRankedColumn *column, size_t n_rows)
{
    size_t size = fc_count_blocks(column->n_levels) * FC_LANES;
    Levels levels = {column->n_levels, g_new0(float, size), g_new0(float, size)};

    memcpy(levels.values, column->levels, column->n_levels * sizeof(float));
    for (size_t row = 0; row < n_rows; row++)
        levels.counts[fc_rank_at(column->ranks, column->width, row)]++;
    return levels;
}

/* Takes the rows. */
static KStar *new_kstar(FcMatrix rows, size_t n_negative, double blend)
{
    size_t size = fc_count_blocks(rows.n_rows) * FC_LANES;
    g_autoptr(FcRanks) ranks = fc_ranks_new(&rows);
    KStar *kstar = g_new(KStar, 1);

    *kstar = (KStar){blend,
                     rows,
                     n_negative,
                     g_new(Levels, rows.n_columns),
                     fc_matrix_blocks(&rows),
                     {g_new0(float, size), g_new0(float, size)}};
    for (size_t column = 0; column < rows.n_columns; column++)
        kstar->levels[column] = count_levels(&ranks->columns[column], rows.n_rows);
    for (size_t row = 0; row < rows.n_rows; row++)
        kstar->votes[row >= n_negative][row] = 1;
    return kstar;
}

static void release(void *fitted)
{
    KStar *kstar = fitted;

    for (size_t column = 0; column < kstar->rows.n_columns; column++) {
        g_free(kstar->levels[column].values);
        g_free(kstar->levels[column].counts);
    }
    fc_matrix_clear(&kstar->rows);
    g_free(kstar->levels);
    g_free(kstar->blocks);
    g_free(kstar->votes[0]);
    g_free(kstar->votes[1]);
    g_free(kstar);
}

static void *fit(const FcMatrix *training, const FcRecipe *recipe, G_GNUC_UNUSED GError **error)
{
    size_t n_columns = training->n_columns,
           n_negative = training->n_rows - fc_matrix_positives(training), next[] = {0, n_negative};
    FcMatrix rows = {training->n_rows, n_columns, g_new(float, training->n_rows *n_columns), NULL};

    for (size_t row = 0; row < training->n_rows; row++)
        memcpy(rows.values + next[training->labels[row]]++ * n_columns,
               fc_matrix_row(training, row), n_columns * sizeof(float));
    return new_kstar(rows, n_negative, FC_OR(recipe->blend, 0.2));
}

static double sum_lanes(const float *lanes)
{
    double sum = 0;
    for (size_t lane = 0; lane < FC_LANES; lane++)
        sum += (double)lanes[lane];
    return sum;
}

/* The logarithm of the effective number of voters, and its slope in the logarithm of the rate. */
FC_VECTORISED static double log_voters(const Levels *levels, float value, float nearest, float rate,
                                       double *slope)
{
    float sums[4][FC_LANES] = {{0}};

    for (size_t first = 0; first < levels->n; first += FC_LANES) {
        const float *values = levels->values + first, *counts = levels->counts + first;
#pragma omp simd
        for (size_t lane = 0; lane < FC_LANES; lane++) {
            float x = rate * fabsf(fabsf(values[lane] - value) - nearest);
            float weight = fc_decay(x) + 1e-15F; /* so that its square is no slow denormal */
            float once = counts[lane] * weight, twice = once * weight;
            sums[0][lane] += once;
            sums[1][lane] += twice;
            sums[2][lane] += once * x;
            sums[3][lane] += twice * x;
        }
    }
    double once = sum_lanes(sums[0]), twice = sum_lanes(sums[1]);
    *slope = 2 * (sum_lanes(sums[3]) / twice - sum_lanes(sums[2]) / once);
    return log(once * once / twice);
}

typedef struct {
    float nearest, next; /* distances; `next` is infinite if all rows are equally far */
    double n_nearest;
} Surroundings;

static Surroundings look_around(const Levels *levels, float value)
{
    Surroundings around = {INFINITY, INFINITY, 0};
    uint32_t above = fc_count_below(levels->values, levels->n, value), below = above;

    while (below > 0 || above < levels->n) {
        bool goes_up = below == 0 || (above < levels->n && levels->values[above] - value <
                                                               value - levels->values[below - 1]);
        uint32_t level = goes_up ? above++ : --below;
        float distance = fabsf(levels->values[level] - value);
        around.nearest = MIN(around.nearest, distance);
        if (distance - around.nearest >= SAME_DISTANCE) {
            around.next = distance;
            break;
        }
        around.n_nearest += (double)levels->counts[level];
    }
    return around;
}

/* Newton's method on logarithms, kept inside a bracket. `rate` is a first guess, or 0. */
static float find_rate(const KStar *kstar, size_t column, float value, float rate)
{
    const Levels *levels = &kstar->levels[column];
    Surroundings around = look_around(levels, value);
    if (isinf(around.next))
        return 0;

    double others = (double)kstar->rows.n_rows - around.n_nearest;
    double aim = log(around.n_nearest + kstar->blend * others), slope = 0;
    double low = log(LEAST_RATE), high = MAX(low, log(32 / (double)(around.next - around.nearest)));
    double at = CLAMP(log(FC_OR((double)rate, 1)), low, high), step = INFINITY;

    for (int i = 0; i < 60 && fabs(step) > 1e-3; i++) {
        double excess = log_voters(levels, value, around.nearest, (float)exp(at), &slope) - aim;
        *(excess > 0 ? &low : &high) = at;
        step = -excess / slope;
        if (!(at + step >= low && at + step <= high))
            step = (low + high) / 2 - at;
        at += step;
    }
    return (float)exp(at);
}

/* `distances` is room for one number for each row of the blocks. */
FC_VECTORISED static double vote(const KStar *kstar, const float *row, const float *rates,
                                 float *distances)
{
    size_t n = kstar->rows.n_rows, n_columns = kstar->rows.n_columns;
    float least = FLT_MAX, votes[2][FC_LANES] = {{0}};

    for (size_t first = 0; first < n; first += FC_LANES) {
        const float *block = kstar->blocks + first * n_columns;
        float sums[FC_LANES] = {0};
        for (size_t column = 0; column < n_columns; column++, block += FC_LANES) {
            if (rates[column] == 0)
                continue;
#pragma omp simd
            for (size_t lane = 0; lane < FC_LANES; lane++)
                sums[lane] += rates[column] * fabsf(block[lane] - row[column]);
        }
        memcpy(distances + first, sums, sizeof sums);
    }
#pragma omp simd reduction(min : least)
    for (size_t i = 0; i < n; i++)
        least = MIN(least, distances[i]);
    for (size_t first = 0; first < n; first += FC_LANES) {
#pragma omp simd
        for (size_t lane = 0; lane < FC_LANES; lane++) {
            float weight = fc_decay(distances[first + lane] - least);
            votes[0][lane] += weight * kstar->votes[0][first + lane];
            votes[1][lane] += weight * kstar->votes[1][first + lane];
        }
    }
    return sum_lanes(votes[1]) / (sum_lanes(votes[0]) + sum_lanes(votes[1]));
}

static float *new_distances(const KStar *kstar)
{
    return g_new(float, fc_count_blocks(kstar->rows.n_rows) * FC_LANES);
}

/* Each distinct value's rate is found once. */
static float *find_rates(const KStar *kstar, const FcMatrix *rows)
{
    g_autoptr(FcRanks) ranks = fc_ranks_new(rows);
    float *rates = g_new(float, rows->n_rows * rows->n_columns);

#pragma omp parallel for schedule(dynamic) if (rows->n_rows > 16)
    for (size_t i = 0; i < rows->n_columns; i++) {
        const FcRankedColumn *column = &ranks->columns[i];
        const Levels *levels = &kstar->levels[i];
        g_autofree float *by_rank = g_new(float, column->n_levels);
        float guess = find_rate(kstar, i, levels->values[levels->n / 2], 0);

        for (size_t rank = 0; rank < column->n_levels; rank++)
            by_rank[rank] = find_rate(kstar, i, column->levels[rank], guess);
        for (size_t row = 0; row < rows->n_rows; row++)
            rates[row * rows->n_columns + i] =
                by_rank[fc_rank_at(column->ranks, column->width, row)];
    }
    return rates;
}

static void predict(const void *fitted, const FcMatrix *rows, double *probabilities)
{
    if (rows->n_rows == 0)
        return;
    g_autofree float *rates = find_rates(fitted, rows);

#pragma omp parallel if (rows->n_rows > 16)
    {
        g_autofree float *distances = new_distances(fitted);
#pragma omp for
        for (size_t row = 0; row < rows->n_rows; row++)
            probabilities[row] =
                vote(fitted, fc_matrix_row(rows, row), rates + row * rows->n_columns, distances);
    }
}

/* What the probability loses when the column is ignored. */
static void explain(const void *fitted, const float *row, size_t n_columns, double *effects)
{
    g_autofree float *rates = find_rates(fitted, &(FcMatrix){1, n_columns, (float *)row, NULL});
    g_autofree float *distances = new_distances(fitted);
    double whole = vote(fitted, row, rates, distances);

    for (size_t column = 0; column < n_columns; column++) {
        float rate = rates[column];
        rates[column] = 0;
        effects[column] = whole - vote(fitted, row, rates, distances);
        rates[column] = rate;
    }
}

static cJSON *save(const void *fitted, G_GNUC_UNUSED size_t n_columns)
{
    const KStar *kstar = fitted;
    cJSON *json = cJSON_CreateObject();

    fc_json_add_exact(json, "blend", kstar->blend);
    fc_json_add_number(json, "negatives", (double)kstar->n_negative);
    fc_pack_rows(json, &kstar->rows);
    return json;
}

static void *load(const cJSON *json, size_t n_columns)
{
    double blend = fc_json_number(json, "blend"), n_negative = fc_json_number(json, "negatives");
    FcMatrix rows = fc_unpack_rows(json, n_columns);

    if (blend > 0 && blend <= 1 && n_negative >= 1 && n_negative < (double)rows.n_rows)
        return new_kstar(rows, (size_t)n_negative, blend);
    fc_matrix_clear(&rows);
    return NULL;
}

const FcLearner fc_kstar_learner = {
    .name = "kstar",
    .is_slow_to_explain = true,
    .fit = fit,
    .predict = predict,
    .explain = explain,
    .save = save,
    .load = load,
    .free = release,
};
