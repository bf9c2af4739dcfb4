#include "forest/learners/scores.h"

#include "corpus/number.h"

#include <math.h>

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

/* Guesses, taken in falling order. AUC is the chance that a positive outranks a negative, a tie
 * counting half. Average precision sums the precision at each value times the recall that it adds.
 */
typedef struct {
    double value, tied[2]; /* the last value, and its guesses by label */
    double passed[2], ordered_pairs, precisions;
} Ranking;

static void pass_ties(Ranking *ranking)
{
    double *tied = ranking->tied, *passed = ranking->passed;

    ranking->ordered_pairs += tied[false] * (passed[true] + tied[true] / 2);
    passed[true] += tied[true];
    passed[false] += tied[false];
    if (tied[true] > 0)
        ranking->precisions += tied[true] * passed[true] / (passed[true] + passed[false]);
    tied[true] = tied[false] = 0;
}

static void rank(Ranking *ranking, FcGuess guess, double copies)
{
    if (guess.value < ranking->value)
        pass_ties(ranking);
    ranking->value = guess.value;
    ranking->tied[guess.label] += copies;
}

static double finish_auc(Ranking *ranking)
{
    pass_ties(ranking);
    return ranking->ordered_pairs / (ranking->passed[true] * ranking->passed[false]);
}

static void score_ranks(FcGuesses guesses, const uint32_t *copies, double scores[FC_N_SCORES])
{
    g_autofree Ranking *programs = g_new0(Ranking, guesses.n_programs);
    Ranking all = {0};
    double sum = 0, n_scored = 0;

    for (size_t k = 0; k < guesses.n; k++) {
        size_t i = guesses.order[k];
        rank(&all, guesses.items[i], copies ? copies[i] : 1);
        rank(&programs[guesses.items[i].program], guesses.items[i], copies ? copies[i] : 1);
    }
    for (size_t i = 0; i < guesses.n_programs; i++) {
        double auc = finish_auc(&programs[i]);
        sum += isnan(auc) ? 0 : auc;
        n_scored += !isnan(auc);
    }
    scores[FC_AUC] = finish_auc(&all);
    scores[FC_AVERAGE_PRECISION] = all.precisions / all.passed[true];
    scores[FC_PROGRAM_AUC] = sum / n_scored;
}

static int by_falling_value(const void *first, const void *second, void *items)
{
    const FcGuess *guesses = items;
    return fc_number_compare(&guesses[*(const size_t *)second].value,
                             &guesses[*(const size_t *)first].value);
}

FcGuesses fc_order_guesses(const FcGuess *items, size_t n)
{
    FcGuesses guesses = {items, g_new(size_t, n), n, 1};

    for (size_t i = 0; i < n; i++) {
        guesses.order[i] = i;
        guesses.n_programs = MAX(guesses.n_programs, items[i].program + 1);
    }
    g_qsort_with_data(guesses.order, (int)n, sizeof *guesses.order, by_falling_value,
                      (void *)items);
    return guesses;
}

void fc_score_copies(FcGuesses guesses, const uint32_t *copies, double cut,
                     double scores[FC_N_SCORES])
{
    double counts[2][2] = {{0}}, squares = 0, n = 0; /* by label, then by guess */

    for (size_t i = 0; i < guesses.n; i++) {
        FcGuess guess = guesses.items[i];
        for (uint32_t left = copies ? copies[i] : 1; left > 0; left--) {
            counts[guess.label][guess.value > cut]++;
            squares += (guess.value - guess.label) * (guess.value - guess.label);
            n++;
        }
    }
    fc_score_counts(counts[1][1], counts[0][1], counts[1][0], counts[0][0], scores);
    scores[FC_BRIER] = squares / n;
    score_ranks(guesses, copies, scores);
}

void fc_score(const FcGuess *items, size_t n, double cut, double scores[FC_N_SCORES])
{
    g_auto(FcGuesses) guesses = fc_order_guesses(items, n);
    fc_score_copies(guesses, NULL, cut, scores);
}
