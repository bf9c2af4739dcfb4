#include "forest/learners/scores.h"

#include <math.h>
#include <stdlib.h>

const char *const fc_score_names[FC_N_SCORES] = {
    "precision", "recall", "f1", "auc", "mcc", "average_precision", "brier", "program_auc",
};

void fc_score_counts(double hits, double false_alarms, double misses, double rejections,
                     double scores[FC_N_SCORES])
{
    scores[FC_PRECISION] = hits / (hits + false_alarms);
    scores[FC_RECALL] = hits / (hits + misses);
    scores[FC_F1] = 2 * hits / (2 * hits + false_alarms + misses);
    scores[FC_MCC] = (hits * rejections - false_alarms * misses) /
                     sqrt((hits + false_alarms) * (hits + misses) * (rejections + false_alarms) *
                          (rejections + misses));
}

static int by_falling_value(const void *first, const void *second)
{
    double a = ((const FcGuess *)first)->value, b = ((const FcGuess *)second)->value;
    return (a < b) - (a > b);
}

static int by_program(const void *first, const void *second)
{
    uint32_t a = ((const FcGuess *)first)->program, b = ((const FcGuess *)second)->program;
    return a != b ? (a > b) - (a < b) : by_falling_value(first, second);
}

/* Of guesses in falling order. AUC is the chance that a positive outranks a negative, a tie
 * counting half. Average precision sums the precision at each value times the recall that it adds.
 */
static double rank_scores(const FcGuess *guesses, size_t n, double *average_precision)
{
    double positives = 0, negatives = 0, ordered_pairs = 0, precisions = 0;

    for (size_t start = 0, end = 0; start < n; start = end) {
        double tied_positives = 0;
        for (; end < n && !(guesses[end].value < guesses[start].value); end++)
            tied_positives += guesses[end].label;
        double tied_negatives = (double)(end - start) - tied_positives;

        ordered_pairs += tied_negatives * (positives + tied_positives / 2);
        positives += tied_positives;
        negatives += tied_negatives;
        precisions += tied_positives * positives / (double)end;
    }
    *average_precision = precisions / positives;
    return ordered_pairs / (positives * negatives);
}

static double mean_program_auc(FcGuess *guesses, size_t n)
{
    double sum = 0, n_scored = 0, unused = 0;

    qsort(guesses, n, sizeof *guesses, by_program);
    for (size_t start = 0, end = 0; start < n; start = end) {
        while (end < n && guesses[end].program == guesses[start].program)
            end++;
        double auc = rank_scores(guesses + start, end - start, &unused);
        sum += isnan(auc) ? 0 : auc;
        n_scored += !isnan(auc);
    }
    return sum / n_scored;
}

void fc_score(FcGuess *guesses, size_t n, double cut, double scores[FC_N_SCORES])
{
    double counts[2][2] = {{0}}, squares = 0; /* by label, then by guess */

    for (size_t i = 0; i < n; i++) {
        counts[guesses[i].label][guesses[i].value > cut]++;
        squares += (guesses[i].value - guesses[i].label) * (guesses[i].value - guesses[i].label);
    }
    fc_score_counts(counts[1][1], counts[0][1], counts[1][0], counts[0][0], scores);
    scores[FC_BRIER] = squares / (double)n;

    qsort(guesses, n, sizeof *guesses, by_falling_value);
    scores[FC_AUC] = rank_scores(guesses, n, &scores[FC_AVERAGE_PRECISION]);
    scores[FC_PROGRAM_AUC] = mean_program_auc(guesses, n);
}
