/* Options about mining a history. */
#pragma once

#include "extract/git/releases.h"

typedef struct {
    const char *fixes, *fix_pattern;
    FcSpacing releases, period; /* zeros for the usual */
    int top;                    /* 0 for the usual */
    bool gives_past, gives_backtest;
} FcHistoryChoices;
