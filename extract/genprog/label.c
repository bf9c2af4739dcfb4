#include "extract/genprog/label.h"

#include <math.h>

/* What one trial says. Each overrules those before it. */
typedef enum { SAYS_NOTHING, NOT_IN_TIME, UNDECIDED, IN_TIME } Finding;

/* Under --continue the footer times the whole search, which only bounds the first repair. */
static bool is_timed(const FcLog *log)
{
    return !isnan(log->seconds) && !fc_settings_flag(log->settings, "--continue");
}

static Finding judge(const FcLog *log, FcLimits limits)
{
    switch (log->status) {
    case FC_REPAIRED:
        if (isnan(limits.budget) || log->seconds <= limits.budget)
            return IN_TIME;
        return is_timed(log) ? NOT_IN_TIME : UNDECIDED;
    case FC_NOT_REPAIRED:
        return NOT_IN_TIME;
    case FC_ABORTED:
        return SAYS_NOTHING;
    default:
        if (log->text->len == 0)
            return SAYS_NOTHING;
        return isnan(limits.killed_after) || limits.killed_after < limits.budget ? UNDECIDED
                                                                                 : NOT_IN_TIME;
    }
}

static void add_repair(FcOutcome *outcome, const FcLog *log)
{
    outcome->n_repaired++;
    if (is_timed(log))
        outcome->seconds = fmin(outcome->seconds, log->seconds);
    if (fc_log_last_generation(log) >= 0) {
        outcome->variants = fmin(outcome->variants, log->fitness->len);
        outcome->generation = fmin(outcome->generation, fc_log_last_generation(log));
    }
}

FcOutcome fc_outcome_of(FcLog *const *logs, size_t n_logs, FcLimits limits)
{
    FcOutcome outcome = {.status = FC_ABORTED, .seconds = NAN, .variants = NAN, .generation = NAN};
    Finding finding = SAYS_NOTHING;
    size_t n_empty = 0;

    for (size_t i = 0; i < n_logs; i++) {
        const FcLog *log = logs[i];
        finding = MAX(finding, judge(log, limits));
        n_empty += log->text->len == 0;
        if (log->text->len > 0)
            outcome.status = fc_status_combine(outcome.status, log->status);
        outcome.n_ended += log->status == FC_REPAIRED || log->status == FC_NOT_REPAIRED;
        if (log->status == FC_REPAIRED)
            add_repair(&outcome, log);
    }
    if (n_empty == n_logs)
        outcome.status = FC_INCOMPLETE;
    outcome.label = finding == IN_TIME ? 1 : finding == NOT_IN_TIME ? 0 : NAN;
    return outcome;
}
