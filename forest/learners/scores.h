/* How good a set of forecasts is. A score that is undefined is NaN. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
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

/* A guess above `cut` counts as positive. Reorders the guesses. */
void fc_score(FcGuess *guesses, size_t n, double cut, double scores[FC_N_SCORES]);

/* The scores that need only the counts of the four outcomes. */
void fc_score_counts(double hits, double false_alarms, double misses, double rejections,
                     double scores[FC_N_SCORES]);
