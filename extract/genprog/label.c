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

FcOutcome fc_outcome_of_bug(const GPtrArray *logs, bool has_all_trials, FcLimits limits,
                            FcDiagnostics *diagnostics)
{
    FcOutcome outcome = fc_outcome_of((FcLog **)logs->pdata, logs->len, limits);

    if (!has_all_trials && outcome.label == 0)
        outcome.label = NAN; /* the trial that could not be read may hold a repair */
    for (size_t i = 0; isnan(outcome.label) && i < logs->len; i++) {
        const FcLog *log = logs->pdata[i];
        if (log->status == FC_INCOMPLETE && log->text->len > 0) {
            fc_diagnose(
                diagnostics, log->path, log->n_lines,
                "the log stops with no outcome, so the label is unknown\n"
                "If the run was killed once its budget was spent, say when with --killed-after.");
            break;
        }
    }
    return outcome;
}

void fc_add_repair_fields(cJSON *fields, const FcOutcome *outcome, FcLimits limits)
{
    fc_json_add_number(fields, "repair_budget", limits.budget);
    fc_json_add_number(fields, "repair_seconds", outcome->seconds);
    fc_json_add_number(fields, "repair_variants", outcome->variants);
    fc_json_add_number(fields, "repair_generation", outcome->generation);
}

bool fc_has_whole_population(const FcLog *log)
{
    return log->n_generations_done > 0 && !fc_log_is_early_repair(log);
}

/* Someone who starts the first trial and sees it repair at once asks for no forecast. To keep such
 * bugs because a later trial was slower would fill the table with easy ones. */
bool fc_is_repaired_at_once(const GPtrArray *logs)
{
    for (size_t i = 0; i < logs->len; i++) {
        const FcLog *log = logs->pdata[i];
        if (fc_log_is_early_repair(log) || fc_has_whole_population(log))
            return fc_log_is_early_repair(log);
    }
    return false;
}

void fc_add_trial_fields(cJSON *fields, const FcOutcome *outcome, const GPtrArray *logs)
{
    fc_json_add_number(fields, "trials_ok", outcome->n_ended);
    fc_json_add_number(fields, "trials_repaired", outcome->n_repaired);
    cJSON_AddBoolToObject(fields, "early_repair", fc_is_repaired_at_once(logs));
}

const FcLog *fc_choose_trial(const GPtrArray *logs)
{
    const FcLog *chosen = logs->pdata[0];

    for (size_t i = 0; i < logs->len; i++) {
        const FcLog *log = logs->pdata[i];
        if (fc_has_whole_population(log))
            return log;
        if ((log->members->len > 0 && chosen->members->len == 0) ||
            (!isnan(log->n_statements) && isnan(chosen->n_statements)))
            chosen = log;
    }
    return chosen;
}
