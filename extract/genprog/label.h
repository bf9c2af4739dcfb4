/* Whether a bug's trials repaired it in time. */
#pragma once

#include "extract/genprog/log.h"

/* In seconds; NaN where the user gave none. */
typedef struct {
    double budget;
    double killed_after; /* how long a trial that has no ending had run */
} FcLimits;

typedef struct {
    double label; /* 1, 0 or NaN */
    FcStatus status;
    int n_ended; /* trials that were repaired or searched to their end */
    int n_repaired;
    double seconds, variants, generation; /* each the least over the repairs, or NaN */
} FcOutcome;

FcOutcome fc_outcome_of(FcLog *const *logs, size_t n_logs, FcLimits limits);
