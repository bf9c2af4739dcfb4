#include "forest/study/risk.h"

#include "corpus/number.h"
#include "forest/study/ranking.h"
#include "forest/study/reasons.h"

#include <math.h>

/* A feature is given as a reason once it moves the odds by a tenth. */
#define LEAST_EFFECT 0.1

/* A faded sum means little to a reader, so each reason is put as a plain count. */
typedef struct {
    FcActivityFeature feature;
    const char *count, *one, *many; /* with no count, the words for a low and a high effect */
} Wording;

static const Wording wordings[] = {
    {FC_VOCABULARY, "lines", "line", "lines"},
    {FC_FADED_FIXES, "past_fixes", "fix so far", "fixes so far"},
    {FC_RECENT_WORK, "recent_commits", "recent commit", "recent commits"},
    {FC_LASTING_WORK, "past_commits", "commit in all", "commits in all"},
    {FC_PARTNER_ACTIVITY, NULL, "seldom changes with busy files", "changes with busy files"},
    {FC_IN_VARS, NULL, "in a vars folder", "in a vars folder"},
};

enum { N_WORDINGS = G_N_ELEMENTS(wordings) };

typedef struct {
    const FcTable *table;
    size_t n_files; /* today */
    FcRanker ranker;
    const FcEffects *effects;
    FcEffects mean_values, mean_effects;
} Today;

static const double *column_of(const FcTable *table, const char *name)
{
    return fc_table_feature(table, name)->numbers;
}

static char *put_in_words(const Wording *wording, double count, bool is_low)
{
    if (!wording->count)
        return g_strdup(is_low ? wording->one : wording->many);
    if (count == 0)
        return g_strconcat("no ", wording->many, NULL);
    return g_strdup_printf("%s%.0f %s", is_low ? "only " : "", count,
                           count == 1 ? wording->one : wording->many);
}

static void add_reason(cJSON *reasons, const Today *today, size_t row, const Wording *wording,
                       double effect)
{
    const char *name =
        today->ranker == FC_BY_MODEL ? fc_activity_features[wording->feature].name : wording->count;
    double count = wording->count ? column_of(today->table, wording->count)[row] : NAN;
    g_autofree char *text = put_in_words(wording, count, effect <= -LEAST_EFFECT);

    /* Work that has not quite faded may be older than any recent commit. */
    if (count != 0 || !(effect >= LEAST_EFFECT))
        fc_add_reason(reasons, name, column_of(today->table, name)[row], effect, text);
}

/* What sets the file apart from today's average one, the strongest first; or else its size. */
static void add_model_reasons(cJSON *reasons, const Today *today, size_t row)
{
    double effects[N_WORDINGS], strengths[N_WORDINGS];

    for (size_t i = 0; i < N_WORDINGS; i++) {
        FcActivityFeature feature = wordings[i].feature;
        double value = column_of(today->table, fc_activity_features[feature].name)[row];
        bool is_high = value > today->mean_values.of[feature];

        effects[i] = today->effects[row].of[feature] - today->mean_effects.of[feature];
        bool is_telling = feature == FC_IN_VARS ? is_high : is_high == (effects[i] > 0);
        strengths[i] = is_telling && fabs(effects[i]) >= LEAST_EFFECT ? fabs(effects[i]) : NAN;
    }
    g_autofree double *places = fc_places(strengths, N_WORDINGS);
    for (size_t place = 1; place <= N_WORDINGS; place++)
        for (size_t i = 0; i < N_WORDINGS; i++)
            if (places[i] == (double)place)
                add_reason(reasons, today, row, &wordings[i], effects[i]);
    if (!reasons->child)
        add_reason(reasons, today, row, &wordings[0], effects[0]);
}

static FcRecord *describe(const Today *today, size_t row, double rank, double chance)
{
    const FcTable *table = today->table;
    FcRecord *record = fc_record_new("risk");

    fc_json_add_text(record->fields, "id", fc_column_text(fc_table_field(table, "file"), row));
    fc_copy_fields(record, table, row, (const char *const[]){"file", "program", "commit", NULL});
    fc_json_add_number(record->fields, "rank", rank);
    fc_json_add_text(record->fields, "ranked_by", fc_ranker_names[today->ranker]);
    fc_json_add_number(record->fields, "probability", fc_number_round(chance));

    cJSON *reasons = cJSON_CreateArray();
    if (today->ranker == FC_BY_MODEL)
        add_model_reasons(reasons, today, row);
    else
        add_reason(reasons, today, row, &wordings[today->ranker == FC_BY_FIXES], NAN);
    fc_set_reasons(record, reasons);
    fc_record_add_feature(record, "lines", column_of(table, "lines")[row]);
    for (size_t i = 0; i < FC_N_ACTIVITY_FEATURES; i++) {
        const char *name = fc_activity_features[i].name;
        fc_record_add_feature(record, name, column_of(table, name)[row]);
    }
    return record;
}

static void find_means(Today *today)
{
    double n = (double)today->n_files;

    for (size_t i = 0; i < FC_N_ACTIVITY_FEATURES; i++) {
        const double *values = column_of(today->table, fc_activity_features[i].name);
        for (size_t row = 0; row < today->n_files; row++) {
            today->mean_values.of[i] += values[row] / n;
            today->mean_effects.of[i] += today->effects[row].of[i] / n;
        }
    }
}

/* How often fixes come differs between repositories far more than where they go. So the log-odds
 * are shifted, by bisection, until the mean chance is the share of files that is expected here. */
static double *chances_of(const double *log_odds, size_t n, double share)
{
    double *chances = g_new(double, n), low = -64, high = 64;

    for (int round = 0; round < 40; round++) {
        double shift = isnan(share) ? NAN : (low + high) / 2, sum = 0;
        for (size_t i = 0; i < n; i++)
            sum += chances[i] = 1 / (1 + exp(-log_odds[i] - shift));
        *(sum > share * (double)n ? &high : &low) = shift;
    }
    return chances;
}

/* A baseline's odds grow in step with its count. */
static double *log_counts(const FcTable *table, const char *name)
{
    const double *counts = column_of(table, name);
    double *logs = g_new(double, table->n_rows);

    for (size_t row = 0; row < table->n_rows; row++)
        logs[row] = log1p(counts[row]);
    return logs;
}

/* Many files tie on their count of fixes. The longer then comes first. */
static double *place_files(const double *scores, const double *log_lengths, size_t n)
{
    g_autofree double *keys = g_new(double, n);

    for (size_t i = 0; i < n; i++)
        keys[i] = scores[i] + 1e-10 * log_lengths[i];
    return fc_places(keys, n);
}

/* With no backtest, what other repositories showed decides. But where no fix has been found at all,
 * they are no guide. */
static FcRanker choose_ranker(const FcBacktest *backtest, const double *log_fixes, size_t n)
{
    if (backtest->n_scored > 0)
        return backtest->best;
    for (size_t row = 0; row < n; row++)
        if (log_fixes[row] > 0)
            return FC_BY_MODEL;
    return FC_BY_LENGTH;
}

FcRisk fc_risk_of(const FcTable *table, const FcPool *pool)
{
    const FcColumn *labels = fc_table_field(table, "label");
    size_t n = 0;

    while (n < table->n_rows && isnan(fc_column_number(labels, n)))
        n++;
    g_auto(FcVotes) votes = fc_pool_vote(pool, table, n);
    g_autofree double *lengths = log_counts(table, "lines"),
                      *fixes = log_counts(table, "past_fixes");
    const double *scores[] = {
        [FC_BY_LENGTH] = lengths, [FC_BY_FIXES] = fixes, [FC_BY_MODEL] = votes.log_odds};
    FcRisk risk = {fc_backtest(table, scores), .files = fc_records_new()};

    risk.ranker = choose_ranker(&risk.backtest, fixes, n);
    Today today = {table, n, risk.ranker, .effects = votes.effects};
    g_autofree double *places = place_files(scores[today.ranker], lengths, n);
    g_autofree double *chances = chances_of(scores[today.ranker], n, risk.backtest.expected_share);

    find_means(&today);
    for (size_t row = 0; row < n; row++)
        g_ptr_array_add(risk.files, describe(&today, row, places[row], chances[row]));
    fc_sort_by_rank(risk.files);
    return risk;
}

void fc_risk_clear(FcRisk *risk)
{
    fc_backtest_clear(&risk->backtest);
    g_ptr_array_unref(risk->files);
}
