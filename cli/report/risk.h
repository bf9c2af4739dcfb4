/* A ranking of files, and its backtest, in words. */
#pragma once

#include "extract/git/releases.h"
#include "forest/study/backtest.h"

typedef struct {
    const GPtrArray *files; /* records, the riskiest first */
    size_t n_shown;
    const char *program, *commit, *date;
    FcSpacing period;
    const FcBacktest *backtest; /* NULL for a user's model */
    FcRanker ranker;
} FcRiskReport;

void fc_show_risk(GString *out, const FcRiskReport *report, int width);

/* How the files are ranked and why, then a newline, then the backtest's figures. */
char *fc_risk_summary(const FcRiskReport *report);
