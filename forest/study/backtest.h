/* How well each way to rank files would have done in a repository's earlier periods. */
#pragma once

#include "corpus/table.h"

/* On a tie the earlier wins, so the model is used only where it beats both baselines. */
typedef enum { FC_BY_LENGTH, FC_BY_FIXES, FC_BY_MODEL, FC_N_RANKERS } FcRanker;

extern const char *const fc_ranker_names[FC_N_RANKERS];

typedef struct {
    double auc;
    double recall; /* the share of the fixed files that were in its top fifth */
} FcMerit;

typedef struct {
    size_t first_row, n_files, n_fixed;
    FcMerit merits[FC_N_RANKERS]; /* NaN unless some files were fixed and some were not */
} FcTrial;

typedef struct {
    GArray *trials; /* of FcTrial, one for each earlier period, the latest first */
    size_t n_scored;
    FcMerit means[FC_N_RANKERS];
    FcRanker best;         /* means nothing if no period could be scored */
    double expected_share; /* of files to be fixed next; NaN if no period had a fix */
} FcBacktest;

/* Rows have a `period` and come in its order; those with no `label` are passed over. `scores` holds
 * each ranker's value for every row. */
FcBacktest fc_backtest(const FcTable *table, const double *const scores[FC_N_RANKERS]);
void fc_backtest_clear(FcBacktest *backtest);

/* A `score` record for each period that was scored, and each ranker. */
void fc_backtest_write(const FcBacktest *backtest, const FcTable *table, FcSink sink);
