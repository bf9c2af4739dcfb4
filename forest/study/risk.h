/* Today's files, ranked by whichever way did best in the repository's own past. */
#pragma once

#include "forest/study/backtest.h"
#include "forest/study/risk_pool.h"

typedef struct {
    FcBacktest backtest;
    FcRanker ranker;
    GPtrArray *files; /* `risk` records, the riskiest first */
} FcRisk;

/* The table holds today's rows, with no label, and then those of earlier periods. */
FcRisk fc_risk_of(const FcTable *table, const FcPool *pool);
void fc_risk_clear(FcRisk *risk);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(FcRisk, fc_risk_clear)
