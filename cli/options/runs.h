/* Options about GenProg runs. */
#pragma once

#include "corpus/status.h"

typedef struct {
    FcCounting counting;
    const char *numbering;
    double budget, killed_after; /* NaN when not given */
    int trials;
    bool is_benchmark;
    const char *labels; /* "published", "logs", or NULL when not given */
} FcRunChoices;
