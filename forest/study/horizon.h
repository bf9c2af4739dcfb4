/* How far ahead a forecast looks: to the search's own end, or to that of a time budget. */
#pragma once

#include "corpus/table.h"

/* In seconds; NaN where the user gave none. */
typedef struct {
    double budget;  /* for the whole run */
    double elapsed; /* of it; without this, each row's `seconds` */
} FcTimeLimit;

/* What is left after a row's generation. NaN where that is not known. */
typedef struct {
    double generations, variants, seconds;
    bool is_cut_short; /* by the budget */
} FcHorizon;

/* The columns that a horizon is read from. Any may be NULL. */
typedef struct {
    const FcColumn *generations, *log_generations_left, *variants, *variants_logged, *seconds;
} FcPace;

FcPace fc_pace_of(const FcTable *table);

/* By the search's own settings. */
double fc_generations_left(const FcPace *pace, size_t row);

/* A budget is worth the variants that it allows at the pace of the run so far. */
FcHorizon fc_horizon_at(const FcPace *pace, size_t row, FcTimeLimit limit);

/* As in "in the 7 generations left (about 280 variants)". NULL if nothing is known. */
char *fc_horizon_words(FcHorizon horizon);

/* As in "1h 05m". */
char *fc_duration_words(double seconds);
