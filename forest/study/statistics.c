#include "forest/study/statistics.h"

#include "corpus/number.h"

#include <math.h>

enum { MAX_EXACT_PAIRS = 50 };

static double quantile(const double *sorted, size_t n, double share)
{
    double place = share * (double)(n - 1);
    size_t below = (size_t)place, above = MIN(below + 1, n - 1);
    return sorted[below] + (place - (double)below) * (sorted[above] - sorted[below]);
}

FcSummary fc_summarise(const double *values, size_t n_values)
{
    g_autofree double *known = g_new(double, n_values);
    double offset = 0, squares = 0;
    size_t n = 0;

    for (size_t i = 0; i < n_values; i++)
        if (!isnan(values[i]))
            known[n++] = values[i];
    if (n == 0)
        return (FcSummary){0, NAN, NAN, NAN, NAN, NAN, NAN, NAN, NAN, NAN};
    qsort(known, n, sizeof *known, fc_number_compare);

    /* Summed from the median, so that equal values have exactly their mean and no deviation. */
    double median = quantile(known, n, 0.5);
    for (size_t i = 0; i < n; i++)
        offset += known[i] - median;
    double mean = median + offset / (double)n;
    for (size_t i = 0; i < n; i++)
        squares += (known[i] - mean) * (known[i] - mean);
    return (FcSummary){
        .n = n,
        .mean = mean,
        .median = median,
        .minimum = known[0],
        .maximum = known[n - 1],
        .deviation = n > 1 ? sqrt(squares / (double)(n - 1)) : NAN,
        .lower_quartile = quantile(known, n, 0.25),
        .upper_quartile = quantile(known, n, 0.75),
        .low = quantile(known, n, 0.025),
        .high = quantile(known, n, 0.975),
    };
}

static int by_size(const void *first, const void *second)
{
    double a = fabs(*(const double *)first), b = fabs(*(const double *)second);
    return (a > b) - (a < b);
}

/* The chance that ranks with random signs give a positive sum of at most `limit`. */
static double exact_tail(const size_t *ranks, size_t n, size_t limit)
{
    g_autofree double *ways = g_new0(double, limit + 1);
    double total = 0;

    ways[0] = 1;
    for (size_t i = 0; i < n; i++)
        for (size_t sum = limit; sum >= ranks[i]; sum--)
            ways[sum] += ways[sum - ranks[i]];
    for (size_t sum = 0; sum <= limit; sum++)
        total += ways[sum];
    return ldexp(total, -(int)n);
}

/* Of differences that are not zero. Ranks are doubled, which makes those of ties whole. */
static void test_signed_ranks(double *differences, size_t n, FcComparison *comparison)
{
    g_autofree size_t *ranks = g_new0(size_t, n);
    size_t positive = 0, total = n * (n + 1);
    double squares = 0;

    qsort(differences, n, sizeof *differences, by_size);
    for (size_t start = 0, end = 0; start < n; start = end) {
        while (end < n && by_size(&differences[start], &differences[end]) == 0)
            end++;
        for (size_t i = start; i < end; i++) {
            ranks[i] = start + end + 1;
            positive += differences[i] > 0 ? ranks[i] : 0;
            squares += (double)ranks[i] * (double)ranks[i];
        }
    }
    size_t smaller = MIN(positive, total - positive);
    comparison->statistic = (double)smaller / 2;
    comparison->rank_biserial = 2 * (double)positive / (double)total - 1;
    comparison->p = n <= MAX_EXACT_PAIRS ? fmin(1, 2 * exact_tail(ranks, n, smaller))
                                         : erfc((double)(total - 2 * smaller) / sqrt(2 * squares));
}

/* How much more often a value of `first` is above one of `second` than below it. Sorts both. */
static double cliffs_delta(double *first, double *second, size_t n)
{
    double balance = 0;

    qsort(first, n, sizeof *first, fc_number_compare);
    qsort(second, n, sizeof *second, fc_number_compare);
    for (size_t i = 0, below = 0, not_above = 0; i < n; i++) {
        while (below < n && second[below] < first[i])
            below++;
        while (not_above < n && second[not_above] <= first[i])
            not_above++;
        balance += (double)below - (double)(n - not_above);
    }
    return balance / ((double)n * (double)n);
}

FcComparison fc_compare_pairs(const double *first, const double *second, size_t n_pairs)
{
    g_autofree double *a = g_new(double, n_pairs), *b = g_new(double, n_pairs),
                      *differences = g_new(double, n_pairs);
    size_t n = 0, n_unequal = 0;

    for (size_t i = 0; i < n_pairs; i++) {
        if (isnan(first[i] - second[i]))
            continue;
        a[n] = first[i];
        b[n++] = second[i];
        differences[n_unequal] = fc_number_round(first[i] - second[i]);
        n_unequal += differences[n_unequal] != 0;
    }
    if (n == 0)
        return (FcComparison){0, NAN, NAN, NAN, NAN, NAN, NAN};

    FcSummary of_a = fc_summarise(a, n), of_b = fc_summarise(b, n);
    double pooled = hypot(of_a.deviation, of_b.deviation) / G_SQRT2;
    FcComparison comparison = {.n = n, .difference = of_a.mean - of_b.mean};

    comparison.cohens_d = pooled > 0 ? comparison.difference / pooled : NAN;
    comparison.cliffs_delta = cliffs_delta(a, b, n);
    test_signed_ranks(differences, n_unequal, &comparison);
    return comparison;
}

FcInterval fc_share_interval(double n_yes, double n)
{
    const double z = 1.959963984540054;
    double centre = n_yes + z * z / 2, reach = z * sqrt(n_yes * (n - n_yes) / n + z * z / 4);
    return (FcInterval){(centre - reach) / (n + z * z), (centre + reach) / (n + z * z)};
}
