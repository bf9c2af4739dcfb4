/* Options about GenProg runs. */
#pragma once

#include "corpus/status.h"

typedef struct {
    FcCounting counting;
    const char *numbering;
    double budget, killed_after; /* NaN when not given */
    int trials;
} FcRunChoices;
