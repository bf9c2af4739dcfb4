/* How good a set of forecasts is. A score that is undefined is NaN. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct {
    double value; /* higher means more likely positive */
    bool label;
    uint32_t program;
} FcGuess;

typedef enum {
    FC_PRECISION,
    FC_RECALL,
    FC_F1,
    FC_AUC,
    FC_MCC,
    FC_AVERAGE_PRECISION,
    FC_BRIER,
    FC_PROGRAM_AUC, /* the mean of each program's own AUC: telling programs apart earns nothing */
    FC_N_SCORES
} FcScore;

extern const char *const fc_score_names[FC_N_SCORES];

/* A guess above `cut` counts as positive. */
void fc_score(const FcGuess *items, size_t n, double cut, double scores[FC_N_SCORES]);

/* Guesses that are sorted once, for many samples of them. */
typedef struct {
    const FcGuess *items; /* borrowed */
    size_t *order;        /* from the highest value down */
    size_t n, n_programs;
} FcGuesses;

FcGuesses fc_order_guesses(const FcGuess *items, size_t n);

static inline void fc_guesses_clear(FcGuesses *guesses)
{
    g_free(guesses->order);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(FcGuesses, fc_guesses_clear)

/* `copies` says how often each guess is in the sample; NULL means once. */
void fc_score_copies(FcGuesses guesses, const uint32_t *copies, double cut,
                     double scores[FC_N_SCORES]);

/* The scores that need only the counts of the four outcomes. */
void fc_score_counts(double hits, double false_alarms, double misses, double rejections,
                     double scores[FC_N_SCORES]);
