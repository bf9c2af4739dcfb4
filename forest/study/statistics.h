/* Summaries, tests and effect sizes. What is undefined is NaN. */
#pragma once

#include <stddef.h>

typedef struct {
    size_t n;
    double mean, median, minimum, maximum;
    double deviation;                      /* with n - 1 */
    double lower_quartile, upper_quartile; /* interpolated */
    double low, high;                      /* the middle 95% lie between these */
} FcSummary;

/* Of the values that are known. */
FcSummary fc_summarise(const double *values, size_t n);

typedef struct {
    size_t n;             /* pairs in which both values are known */
    double difference;    /* the mean of first minus second */
    double statistic;     /* Wilcoxon's: the smaller of the two sums of signed ranks */
    double rank_biserial; /* the positive sum less the negative, as a share of both */
    double p;             /* two-sided */
    double cohens_d, cliffs_delta;
} FcComparison;

/* Wilcoxon's signed-rank test drops equal pairs. Up to 50 others it is exact, ties included; above,
 * it is the normal approximation, corrected for ties. Differences count to six decimal places. */
FcComparison fc_compare_pairs(const double *first, const double *second, size_t n);

typedef struct {
    double low, high;
} FcInterval;

/* Wilson's 95% interval for a share. */
FcInterval fc_share_interval(double n_yes, double n);
