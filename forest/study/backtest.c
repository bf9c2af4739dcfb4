#include "forest/study/backtest.h"

#include "corpus/number.h"
#include "forest/learners/scores.h"
#include "forest/study/ranking.h"

#include <math.h>

const char *const fc_ranker_names[FC_N_RANKERS] = {"length", "past-fixes", "model"};

/* Files that tie at the edge of the top fifth share the places that are left. */
static double recall_in_top(const FcTrial *trial, const double *scores, const double *labels)
{
    g_autofree double *sorted = g_memdup2(scores, trial->n_files * sizeof *scores);
    size_t n_top = (trial->n_files + 4) / 5;
    double n_above = 0, fixed_above = 0, n_tied = 0, fixed_tied = 0;

    qsort(sorted, trial->n_files, sizeof *sorted, fc_number_compare);
    double edge = sorted[trial->n_files - n_top];
    for (size_t i = 0; i < trial->n_files; i++) {
        n_above += scores[i] > edge;
        fixed_above += (scores[i] > edge) * labels[i];
        n_tied += scores[i] == edge;
        fixed_tied += (scores[i] == edge) * labels[i];
    }
    return (fixed_above + fixed_tied * ((double)n_top - n_above) / n_tied) / (double)trial->n_fixed;
}

static bool is_scored(const FcTrial *trial)
{
    return trial->n_fixed > 0 && trial->n_fixed < trial->n_files;
}

static FcMerit merit_of(const FcTrial *trial, const double *scores, const double *labels)
{
    g_autofree FcGuess *guesses = g_new(FcGuess, trial->n_files);
    double all[FC_N_SCORES];

    if (!is_scored(trial))
        return (FcMerit){NAN, NAN};
    for (size_t i = 0; i < trial->n_files; i++)
        guesses[i] = (FcGuess){.value = scores[i], .label = labels[i] == 1};
    fc_score(guesses, trial->n_files, 0, all);
    return (FcMerit){all[FC_AUC], recall_in_top(trial, scores, labels)};
}

/* Each period weighs half as much as the one after it. Half a file keeps the share off 0 and 1. */
static double expect_share(const GArray *trials)
{
    double n_fixed = 0, n_files = 0;

    for (size_t i = 0; i < trials->len; i++) {
        n_fixed += ldexp((double)g_array_index(trials, FcTrial, i).n_fixed, -(int)i);
        n_files += ldexp((double)g_array_index(trials, FcTrial, i).n_files, -(int)i);
    }
    return n_fixed > 0 ? (n_fixed + 0.5) / (n_files + 1) : NAN;
}

static void sum_up(FcBacktest *backtest)
{
    for (size_t i = 0; i < backtest->trials->len; i++) {
        const FcTrial *trial = &g_array_index(backtest->trials, FcTrial, i);
        backtest->n_scored += is_scored(trial);
        for (size_t k = 0; k < FC_N_RANKERS && is_scored(trial); k++) {
            backtest->means[k].auc += trial->merits[k].auc;
            backtest->means[k].recall += trial->merits[k].recall;
        }
    }
    double n = backtest->n_scored > 0 ? (double)backtest->n_scored : NAN;
    for (FcRanker ranker = 0; ranker < FC_N_RANKERS; ranker++) {
        FcMerit *mean = &backtest->means[ranker];
        *mean = (FcMerit){fc_number_round(mean->auc / n), mean->recall / n};
        if (mean->auc > backtest->means[backtest->best].auc)
            backtest->best = ranker;
    }
    backtest->expected_share = expect_share(backtest->trials);
}

FcBacktest fc_backtest(const FcTable *table, const double *const scores[FC_N_RANKERS])
{
    const double *periods = fc_table_field(table, "period")->numbers;
    const double *labels = fc_table_field(table, "label")->numbers;
    FcBacktest backtest = {.trials = g_array_new(false, false, sizeof(FcTrial))};

    for (size_t first = 0, end = 0; first < table->n_rows; first = end) {
        FcTrial trial = {.first_row = first};
        for (; end < table->n_rows && periods[end] == periods[first]; end++)
            trial.n_fixed += labels[end] == 1;
        if (isnan(labels[first]))
            continue;
        trial.n_files = end - first;
        for (size_t k = 0; k < FC_N_RANKERS; k++)
            trial.merits[k] = merit_of(&trial, scores[k] + first, labels + first);
        g_array_append_val(backtest.trials, trial);
    }
    sum_up(&backtest);
    return backtest;
}

void fc_backtest_clear(FcBacktest *backtest)
{
    g_array_unref(backtest->trials);
}

void fc_backtest_write(const FcBacktest *backtest, const FcTable *table, FcSink sink)
{
    for (size_t i = 0; i < backtest->trials->len; i++) {
        const FcTrial *trial = &g_array_index(backtest->trials, FcTrial, i);
        for (size_t k = 0; k < FC_N_RANKERS && is_scored(trial); k++) {
            g_autoptr(FcRecord) record = fc_record_new("score");
            fc_json_add_text(record->fields, "learner", fc_ranker_names[k]);
            fc_json_add_number(record->fields, "period",
                               fc_column_number(fc_table_field(table, "period"), trial->first_row));
            fc_copy_fields(record, table, trial->first_row,
                           (const char *const[]){"commit", "date", NULL});
            fc_json_add_number(record->fields, "n_files", (double)trial->n_files);
            fc_json_add_number(record->fields, "n_fixed", (double)trial->n_fixed);
            fc_json_add_number(record->fields, "auc", fc_number_round(trial->merits[k].auc));
            fc_json_add_number(record->fields, "recall", fc_number_round(trial->merits[k].recall));
            sink.record(sink.data, record);
        }
    }
}
