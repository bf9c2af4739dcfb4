#include "forest/study/curves.h"

#include "corpus/number.h"

#include <math.h>

enum { N_BINS = 10 };

static int by_value(const void *first, const void *second)
{
    return fc_number_compare(&((const FcGuess *)first)->value, &((const FcGuess *)second)->value);
}

static void add_roc_point(FcFindings *findings, double threshold, const double passed[2],
                          const double all[2])
{
    cJSON *point = fc_findings_add(findings, "roc");

    fc_finding_set(point, "threshold", threshold);
    fc_finding_set(point, "false_positive_rate", passed[false] / all[false]);
    fc_finding_set(point, "true_positive_rate", passed[true] / all[true]);
}

static void add_roc(FcFindings *findings, const FcGuess *sorted, size_t n)
{
    double all[2] = {0}, passed[2] = {0};

    for (size_t i = 0; i < n; i++)
        all[sorted[i].label]++;
    add_roc_point(findings, NAN, passed, all);
    for (size_t i = n; i-- > 0;) {
        passed[sorted[i].label]++;
        if (i == 0 || sorted[i - 1].value < sorted[i].value)
            add_roc_point(findings, sorted[i].value, passed, all);
    }
}

/* A bin holds its upper edge. */
static void add_calibration(FcFindings *findings, const FcGuess *sorted, size_t n)
{
    for (size_t bin = 1, next = 0; bin <= N_BINS; bin++) {
        double rows = 0, positives = 0, sum = 0;
        for (; next < n && sorted[next].value <= (double)bin / (double)N_BINS; next++) {
            rows++;
            positives += sorted[next].label;
            sum += sorted[next].value;
        }
        if (rows == 0)
            continue;
        cJSON *point = fc_findings_add(findings, "calibration");
        fc_finding_set(point, "probability", sum / rows);
        fc_finding_set(point, "rate", positives / rows);
        fc_finding_set_interval(point, "rate", fc_share_interval(positives, rows));
        fc_finding_set(point, "rows", rows);
    }
}

void fc_add_curves(FcFindings *findings, FcGuess *guesses, size_t n)
{
    qsort(guesses, n, sizeof *guesses, by_value);
    add_roc(findings, guesses, n);
    add_calibration(findings, guesses, n);
}
