#include "forest/study/forecast.h"

#include "corpus/features.h"
#include "corpus/number.h"
#include "forest/study/familiar.h"
#include "forest/study/forecast_record.h"
#include "forest/study/reasons.h"
#include "forest/study/stop_rule.h"

#define SEE_EXTRACT "`fixcast extract` on the run says why."

typedef struct {
    const FcForecaster *forecaster;
    const FcTable *table;
    GPtrArray *columns; /* the model's */
    const FcColumn *ids, *bugs, *statuses, *generations, *searches, *signatures, *early_repairs;
    GPtrArray *initial_columns; /* the same features at generation 0; NULL if the table lacks any */
    double only_moment;         /* the one generation that the model can judge; NaN if it can any */
    FcColumn unknown;           /* stands for a feature that the table may lack */
    FcPace pace;
    FcTrainingRanges *ranges;
    FcMatrix matrix;
    double *probabilities; /* NaN where a row allows none */
    FcSink sink;
} Forecasts;

static void clear_forecasts(Forecasts *forecasts)
{
    g_clear_pointer(&forecasts->columns, g_ptr_array_unref);
    g_clear_pointer(&forecasts->initial_columns, g_ptr_array_unref);
    g_array_unref(forecasts->ranges);
    g_free(forecasts->unknown.numbers);
    fc_matrix_clear(&forecasts->matrix);
    g_free(forecasts->probabilities);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Forecasts, clear_forecasts)

static FcStatus status_of(const Forecasts *forecasts, size_t row)
{
    return fc_status_named(fc_column_text(forecasts->statuses, row));
}

static bool has_population(const Forecasts *forecasts, size_t row)
{
    const char *search = fc_column_text(forecasts->searches, row);
    return !search || g_str_equal(search, "ga") || g_str_equal(search, "gp") ||
           g_str_equal(search, "genetic");
}

/* Its initial population is short, so its features are not yet what a model expects. */
static bool is_too_early(const Forecasts *forecasts, size_t row)
{
    return forecasts->generations && isnan(fc_column_number(forecasts->generations, row));
}

/* The `search` features change as a run goes on. A model that has seen one moment knows no other.
 */
static double find_only_moment(const FcModel *model)
{
    bool is_one = model->meaning.first_generation == model->meaning.last_generation;
    return is_one && (fc_model_uses(model, "search") || fc_model_uses(model, "outlook"))
               ? model->meaning.first_generation
               : NAN;
}

static bool is_other_moment(const Forecasts *forecasts, size_t row)
{
    return islessgreater(fc_column_number(forecasts->generations, row), forecasts->only_moment);
}

/* The tables of release 0.1 have no `outlook` set, which then counts as unknown. */
static bool bind_columns(Forecasts *forecasts, GError **error)
{
    const FcTable *table = forecasts->table;
    char **names = forecasts->forecaster->model->features;
    g_autoptr(GPtrArray) needed = g_ptr_array_new();

    forecasts->unknown = (FcColumn){(char *)"", true, g_new(double, table->n_rows), NULL};
    for (size_t row = 0; row < table->n_rows; row++)
        forecasts->unknown.numbers[row] = NAN;
    forecasts->columns = g_ptr_array_new();
    for (; *names; names++) {
        const FcFeature *feature = fc_feature_named(*names);
        const FcColumn *column = fc_table_feature(table, *names);
        g_ptr_array_add(forecasts->columns, column ? (void *)column : &forecasts->unknown);
        if (!feature || !g_str_equal(feature->set, "outlook"))
            g_ptr_array_add(needed, *names);
    }
    g_ptr_array_add(needed, NULL);
    g_autoptr(GPtrArray) found =
        fc_bind_columns(table, (const char *const *)needed->pdata,
                        "The model needs them. `fixcast extract RUN` gives a run's.", error);
    return found;
}

static GPtrArray *bind_initial_columns(const Forecasts *forecasts)
{
    g_autoptr(GPtrArray) columns = g_ptr_array_new();

    for (size_t i = 0; i < forecasts->columns->len; i++) {
        const FcColumn *column = forecasts->columns->pdata[i];
        const FcFeature *feature = fc_feature_named(column->name);
        g_autofree char *name = g_strconcat(FC_INITIAL_PREFIX, column->name, NULL);
        if (feature && fc_feature_is_of_moment(feature))
            column = fc_table_field(forecasts->table, name);
        if (!column)
            return NULL;
        g_ptr_array_add(columns, (void *)column);
    }
    return g_steal_pointer(&columns);
}

/* The columns that describe the row at a moment that the model knows, or NULL. */
static const GPtrArray *columns_for(const Forecasts *forecasts, size_t row)
{
    const GPtrArray *columns =
        is_other_moment(forecasts, row) ? forecasts->initial_columns : forecasts->columns;
    return columns && !is_too_early(forecasts, row) && fc_any_is_known(columns, row) ? columns
                                                                                     : NULL;
}

static bool check_counting(const Forecasts *forecasts, GError **error)
{
    const FcTable *table = forecasts->table;
    const FcColumn *counts =
        fc_any_is_counted(forecasts->columns) ? fc_table_field(table, "counts") : NULL;
    const char *wanted = fc_counting_name(forecasts->forecaster->model->meaning.counting);

    for (size_t row = 0; counts && row < table->n_rows; row++) {
        const char *given = fc_column_text(counts, row);
        if (given && g_ascii_strcasecmp(given, wanted) != 0)
            return fc_fail(error, table->name, table->lines[row],
                           "S1 to S9 are counted %.40s here, but the model's are %s\nExtract the "
                           "rows again with --counts %s.",
                           given, wanted, wanted);
    }
    return true;
}

static int position_of_horizon(const FcModel *model)
{
    for (int i = 0; model->features[i]; i++)
        if (g_str_equal(model->features[i], fc_features[FC_LOG_GENERATIONS_LEFT].name))
            return i;
    return -1;
}

bool fc_model_knows_horizons(const FcModel *model)
{
    return fc_follows_trials(&model->meaning) && position_of_horizon(model) >= 0;
}

/* The time limit says nothing of a run that has ended. */
static FcHorizon horizon_of(const Forecasts *forecasts, size_t row)
{
    bool is_live = status_of(forecasts, row) == FC_INCOMPLETE;
    return fc_horizon_at(&forecasts->pace, row,
                         is_live ? forecasts->forecaster->limit : (FcTimeLimit){NAN, NAN});
}

static void apply_budget(Forecasts *forecasts)
{
    int position = position_of_horizon(forecasts->forecaster->model);
    FcMatrix *matrix = &forecasts->matrix;

    for (size_t row = 0; position >= 0 && row < matrix->n_rows; row++) {
        FcHorizon horizon = horizon_of(forecasts, row);
        if (horizon.is_cut_short)
            matrix->values[row * matrix->n_columns + (size_t)position] =
                (float)log1p(horizon.generations);
    }
}

static void predict_all(Forecasts *forecasts)
{
    const FcModel *model = forecasts->forecaster->model;
    size_t n = forecasts->table->n_rows;
    bool has_budget = !isnan(forecasts->forecaster->limit.budget);

    forecasts->matrix = fc_matrix_of_table(forecasts->columns, n, model->medians);
    for (size_t row = 0; row < n; row++)
        if (forecasts->initial_columns && is_other_moment(forecasts, row))
            fc_fill_row(forecasts->initial_columns, row, model->medians,
                        forecasts->matrix.values + row * forecasts->matrix.n_columns);
    if (has_budget)
        apply_budget(forecasts);

    forecasts->probabilities = g_new(double, n);
    fc_model_predict(model, &forecasts->matrix, forecasts->probabilities);
    for (size_t row = 0; row < n; row++) {
        double *probability = &forecasts->probabilities[row];
        bool is_spent = has_budget && horizon_of(forecasts, row).seconds == 0;
        *probability = is_spent                      ? 0
                       : columns_for(forecasts, row) ? fc_number_round(*probability)
                                                     : NAN;
    }
}

static const char *advise(const Forecasts *forecasts, size_t row, double probability)
{
    if (isnan(probability))
        return NULL;
    return fc_is_hopeless(probability,
                          fc_cutoff_for(forecasts->forecaster, horizon_of(forecasts, row)))
               ? "hand-over"
               : "delegate";
}

static const char *verdict_of(const Forecasts *forecasts, size_t row)
{
    if (status_of(forecasts, row) != FC_INCOMPLETE)
        return fc_status_name(status_of(forecasts, row));
    if (isnan(forecasts->probabilities[row]) && is_too_early(forecasts, row) &&
        has_population(forecasts, row))
        return "wait";
    return advise(forecasts, row, forecasts->probabilities[row]);
}

/* Says why a row has no probability, or what had to be filled in to give it one. */
static void diagnose_row(const Forecasts *forecasts, size_t row, FcDiagnostics *diagnostics)
{
    const GPtrArray *columns = columns_for(forecasts, row);
    int line = forecasts->table->lines[row];
    const char *file = line > 0 ? forecasts->table->name : fc_column_text(forecasts->ids, row);
    double trained = forecasts->forecaster->model->meaning.first_generation;
    g_autoptr(GString) unknown = NULL;

    for (size_t i = 0; columns && i < columns->len; i++) {
        if (!isnan(fc_column_number(columns->pdata[i], row)))
            continue;
        unknown = unknown ? unknown : g_string_new(NULL);
        g_string_append_printf(unknown, " %s", forecasts->forecaster->model->features[i]);
    }
    if (unknown)
        fc_diagnose(diagnostics, file, line,
                    "typical values stand in for the unknown%s\n" SEE_EXTRACT, unknown->str);
    else if (columns)
        return;
    else if (!has_population(forecasts, row))
        fc_diagnose(
            diagnostics, file, line,
            "this search has no population to forecast from\nRun GenProg with --search ga.");
    else if (is_other_moment(forecasts, row))
        fc_diagnose(diagnostics, file, line,
                    "this row is from generation %g, but the model knows only generation %g\n"
                    "Extract it with --at %g, or give `predict` the run itself.",
                    fc_column_number(forecasts->generations, row), trained, trained);
    else if (!is_too_early(forecasts, row))
        fc_diagnose(diagnostics, file, line, "none of the model's features is known\n%s",
                    line > 0 ? "Give a row from a log with a whole initial population, or a model "
                               "of the features that this one has."
                             : SEE_EXTRACT);
    else if (trained > 0)
        fc_diagnose(
            diagnostics, file, line,
            "this model forecasts after generation %g\nAsk once the run has outlasted that.",
            trained);
}

static void forecast_row(const Forecasts *forecasts, size_t row)
{
    const FcModel *model = forecasts->forecaster->model;
    double probability = forecasts->probabilities[row];
    FcStatus status = status_of(forecasts, row);
    const GPtrArray *columns = columns_for(forecasts, row);
    g_autofree char *unfamiliar =
        probability > 0
            ? fc_describe_unfamiliar(forecasts->ranges, row, columns != forecasts->columns)
            : NULL;
    g_autoptr(cJSON) reasons =
        columns && forecasts->forecaster->explains
            ? fc_reasons(model, columns, row, fc_matrix_row(&forecasts->matrix, row))
            : NULL;
    g_autoptr(GArray) diagnostics = fc_diagnostics_new();
    FcForecast forecast = {
        .id = fc_column_text(forecasts->ids, row),
        .scope = "run",
        .status = status,
        .generation = columns && columns == forecasts->initial_columns
                          ? 0
                          : fc_column_number(forecasts->generations, row),
        .early_repair = fc_column_number(forecasts->early_repairs, row),
        .probability = probability,
        .verdict = verdict_of(forecasts, row),
        .first_verdict = status != FC_INCOMPLETE ? advise(forecasts, row, probability) : NULL,
        .n_seeds = 1,
        .unfamiliar = unfamiliar,
        .reasons = reasons,
        .diagnostics = diagnostics,
        .horizon = horizon_of(forecasts, row),
    };

    diagnose_row(forecasts, row, diagnostics);
    fc_send_forecast(forecasts->forecaster, &forecast, forecasts->sink);
}

/* Live seeds decide while there are any. After that, the seeds' first forecasts are shown. */
static double combine_probabilities(const Forecasts *forecasts, size_t first, size_t end,
                                    FcStatus status)
{
    const FcModel *model = forecasts->forecaster->model;
    double n = 0, sum = 0, log_misses = 0, best = 0;

    for (size_t row = first; row < end; row++) {
        double probability = forecasts->probabilities[row];
        if (isnan(probability) ||
            (status == FC_INCOMPLETE && status_of(forecasts, row) != FC_INCOMPLETE))
            continue;
        n++;
        sum += probability;
        log_misses += log1p(-probability);
        best = fmax(best, probability);
    }
    if (n == 0 || !model->meaning.is_by_trial) /* then each seed forecasts the whole bug */
        return sum / n;
    return fc_chance_of_any(model->stop_rule ? model->stop_rule->independence : 0, n, log_misses,
                            best);
}

/* With a model of trials, a bug is handed over only when each of its seeds would be. */
static const char *combine_verdicts(const Forecasts *forecasts, size_t first, size_t end,
                                    double probability)
{
    const char *verdict = NULL;

    if (!forecasts->forecaster->model->meaning.is_by_trial && !isnan(probability))
        return advise(forecasts, first, probability);
    for (size_t row = first; row < end; row++) {
        const char *own =
            status_of(forecasts, row) == FC_INCOMPLETE ? verdict_of(forecasts, row) : NULL;
        if (g_strcmp0(own, "delegate") == 0)
            return own;
        if (own && g_strcmp0(verdict, "wait") != 0)
            verdict = own;
    }
    return verdict;
}

static void forecast_bug(const Forecasts *forecasts, size_t first, size_t end)
{
    g_autoptr(GArray) diagnostics = fc_diagnostics_new();
    FcForecast forecast = {fc_column_text(forecasts->bugs, first),
                           "bug",
                           FC_ABORTED,
                           NAN,
                           .n_seeds = end - first,
                           .early_repair = NAN,
                           .horizon = {NAN, NAN, NAN, false},
                           .diagnostics = diagnostics};

    for (size_t row = first; row < end; row++)
        forecast.status = fc_status_combine(forecast.status, status_of(forecasts, row));
    for (size_t row = first; row < end; row++) { /* that of the seed with most to go */
        FcHorizon own = horizon_of(forecasts, row);
        bool counts =
            forecast.status != FC_INCOMPLETE || status_of(forecasts, row) == FC_INCOMPLETE;
        if (counts && !isnan(own.generations) &&
            !islessequal(own.generations, forecast.horizon.generations))
            forecast.horizon = own;
    }
    forecast.probability =
        fc_number_round(combine_probabilities(forecasts, first, end, forecast.status));
    forecast.verdict = forecast.status == FC_INCOMPLETE
                           ? combine_verdicts(forecasts, first, end, forecast.probability)
                           : fc_status_name(forecast.status);
    fc_send_forecast(forecasts->forecaster, &forecast, forecasts->sink);
}

/* Logs that share a folder are seeds of one bug unless their signatures differ. */
static bool are_seeds(const Forecasts *forecasts, size_t first, size_t end)
{
    const char *known = NULL;

    for (size_t row = first; row < end; row++) {
        const char *signature = fc_column_text(forecasts->signatures, row);
        if (known && signature && signature != known)
            return false;
        known = signature ? signature : known;
    }
    return forecasts->signatures && end - first > 1;
}

bool fc_forecast(const FcForecaster *forecaster, const FcTable *table, FcSink sink, GError **error)
{
    g_auto(Forecasts) forecasts = {
        .forecaster = forecaster,
        .table = table,
        .only_moment = find_only_moment(forecaster->model),
        .pace = fc_follows_trials(&forecaster->model->meaning) ? fc_pace_of(table) : (FcPace){0},
        .ranges = fc_bind_ranges(forecaster->model, table),
        .ids = fc_table_field(table, "id"),
        .bugs = fc_table_field(table, "bug"),
        .statuses = fc_table_field(table, "status"),
        .generations = fc_table_field(table, "generation"),
        .searches = fc_table_field(table, "search"),
        .signatures = fc_table_field(table, "signature"),
        .early_repairs = fc_table_field(table, "early_repair"),
        .sink = sink,
    };
    if (!bind_columns(&forecasts, error) || !check_counting(&forecasts, error))
        return false;
    if (forecasts.only_moment == 0)
        forecasts.initial_columns = bind_initial_columns(&forecasts);
    predict_all(&forecasts);

    for (size_t first = 0, row = 0; row < table->n_rows; row++) {
        forecast_row(&forecasts, row);

        const char *bug = fc_column_text(forecasts.bugs, row);
        if (bug && row + 1 < table->n_rows && fc_column_text(forecasts.bugs, row + 1) == bug)
            continue;
        if (are_seeds(&forecasts, first, row + 1))
            forecast_bug(&forecasts, first, row + 1);
        first = row + 1;
    }
    return true;
}
