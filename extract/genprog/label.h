/* Whether a bug's trials repaired it in time. */
#pragma once

#include "corpus/json.h"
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

/* The same for all the trials of a bug, with a diagnostic if one leaves the label open. */
FcOutcome fc_outcome_of_bug(const GPtrArray *logs, bool has_all_trials, FcLimits limits,
                            FcDiagnostics *diagnostics);

/* The fields that start `repair_`; and those of a bug alone, which start `trials_`, with
 * `early_repair`. */
void fc_add_repair_fields(cJSON *fields, const FcOutcome *outcome, FcLimits limits);
void fc_add_trial_fields(cJSON *fields, const FcOutcome *outcome, const GPtrArray *logs);

bool fc_has_whole_population(const FcLog *log);

/* Whether the first trial that got so far was repaired inside its initial population. */
bool fc_is_repaired_at_once(const GPtrArray *logs);

/* The trial that gives a bug its features: the first with a whole initial population or, failing
 * that, the one that says most. */
const FcLog *fc_choose_trial(const GPtrArray *logs);
