#include "forest/study/forecast.h"

#include "corpus/features.h"
#include "corpus/number.h"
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
    FcMatrix matrix;
    double *probabilities; /* NaN where a row allows none */
} Forecasts;

static void clear_forecasts(Forecasts *forecasts)
{
    g_clear_pointer(&forecasts->columns, g_ptr_array_unref);
    g_clear_pointer(&forecasts->initial_columns, g_ptr_array_unref);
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
    return is_one && fc_model_uses(model, "search") ? model->meaning.first_generation : NAN;
}

static bool is_other_moment(const Forecasts *forecasts, size_t row)
{
    return islessgreater(fc_column_number(forecasts->generations, row), forecasts->only_moment);
}

static GPtrArray *bind_initial_columns(const Forecasts *forecasts)
{
    g_autoptr(GPtrArray) columns = g_ptr_array_new();

    for (size_t i = 0; i < forecasts->columns->len; i++) {
        const FcColumn *column = forecasts->columns->pdata[i];
        const FcFeature *feature = fc_feature_named(column->name);
        g_autofree char *name = g_strconcat(FC_INITIAL_PREFIX, column->name, NULL);
        if (feature && g_str_equal(feature->set, "search"))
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

static void predict_all(Forecasts *forecasts)
{
    const FcModel *model = forecasts->forecaster->model;
    size_t n = forecasts->table->n_rows;
    g_autofree size_t *rows = g_new(size_t, n);

    for (size_t row = 0; row < n; row++)
        rows[row] = row;
    forecasts->matrix = fc_matrix_of(forecasts->columns, (FcView){rows, n}, model->medians);
    for (size_t row = 0; row < n; row++)
        if (forecasts->initial_columns && is_other_moment(forecasts, row))
            fc_fill_row(forecasts->initial_columns, row, model->medians,
                        forecasts->matrix.values + row * forecasts->matrix.n_columns);

    forecasts->probabilities = g_new(double, n);
    fc_model_predict(model, &forecasts->matrix, forecasts->probabilities);
    for (size_t row = 0; row < n; row++)
        forecasts->probabilities[row] =
            columns_for(forecasts, row) ? fc_number_round(forecasts->probabilities[row]) : NAN;
}

static const char *advise(const Forecasts *forecasts, double probability)
{
    if (isnan(probability))
        return NULL;
    return probability < forecasts->forecaster->cutoff ? "hand-over" : "delegate";
}

static const char *verdict_of(const Forecasts *forecasts, size_t row)
{
    if (status_of(forecasts, row) != FC_INCOMPLETE)
        return fc_status_name(status_of(forecasts, row));
    if (is_too_early(forecasts, row) && has_population(forecasts, row))
        return "wait";
    return advise(forecasts, forecasts->probabilities[row]);
}

typedef struct {
    const char *id, *scope;
    FcStatus status;
    double generation, probability;
    const char *verdict;
    const char *first_verdict; /* of a run that has ended */
    size_t n_seeds;
    double early_repair; /* 1, 0 or NaN */
} Forecast;

static FcRecord *to_record(const Forecasts *forecasts, const Forecast *forecast)
{
    FcRecord *record = fc_record_new("forecast");

    fc_json_add_text(record->fields, "id", forecast->id);
    fc_json_add_number(record->fields, "probability", forecast->probability);
    fc_json_add_text(record->fields, "verdict", forecast->verdict);
    fc_json_add_text(record->fields, "status", fc_status_name(forecast->status));
    fc_json_add_number(record->fields, "generation", forecast->generation);
    fc_json_add_text(record->fields, "first_verdict", forecast->first_verdict);
    cJSON_AddItemToObject(record->fields, "early_repair",
                          isnan(forecast->early_repair)
                              ? cJSON_CreateNull()
                              : cJSON_CreateBool(forecast->early_repair == 1));
    fc_json_add_number(record->fields, "cutoff", forecasts->forecaster->cutoff);
    fc_json_add_number(record->fields, "max_loss", forecasts->forecaster->max_loss);
    fc_json_add_text(record->fields, "scope", forecast->scope);
    fc_json_add_number(record->fields, "seeds", (double)forecast->n_seeds);
    return record;
}

/* Says why a row has no probability, or what had to be filled in to give it one. */
static void diagnose_row(const Forecasts *forecasts, size_t row, FcDiagnostics *diagnostics)
{
    const GPtrArray *columns = columns_for(forecasts, row);
    int line = forecasts->table->lines[row];
    const char *file = line > 0 ? forecasts->table->name : fc_column_text(forecasts->ids, row);
    double trained = forecasts->forecaster->model->meaning.first_generation;
    g_autoptr(GString) unknown = g_string_new(NULL);

    for (size_t i = 0; columns && i < columns->len; i++)
        if (isnan(fc_column_number(columns->pdata[i], row)))
            g_string_append_printf(unknown, " %s", forecasts->forecaster->model->features[i]);

    if (unknown->len > 0)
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
        fc_diagnose(diagnostics, file, line, "none of the model's features is known\n" SEE_EXTRACT);
    else if (trained > 0)
        fc_diagnose(
            diagnostics, file, line,
            "this model forecasts after generation %g\nAsk once the run has outlasted that.",
            trained);
}

static FcRecord *forecast_row(const Forecasts *forecasts, size_t row)
{
    const FcModel *model = forecasts->forecaster->model;
    double probability = forecasts->probabilities[row];
    FcStatus status = status_of(forecasts, row);
    const GPtrArray *columns = columns_for(forecasts, row);
    Forecast forecast = {
        .id = fc_column_text(forecasts->ids, row),
        .scope = "run",
        .status = status,
        .generation = columns && columns == forecasts->initial_columns
                          ? 0
                          : fc_column_number(forecasts->generations, row),
        .early_repair = fc_column_number(forecasts->early_repairs, row),
        .probability = probability,
        .verdict = verdict_of(forecasts, row),
        .first_verdict = status != FC_INCOMPLETE ? advise(forecasts, probability) : NULL,
        .n_seeds = 1,
    };
    FcRecord *record = to_record(forecasts, &forecast);

    diagnose_row(forecasts, row, record->diagnostics);
    if (columns && forecasts->forecaster->explains)
        cJSON_AddItemToObject(
            record->fields, "reasons",
            fc_reasons(model, columns, row, fc_matrix_row(&forecasts->matrix, row)));
    return record;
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
        return advise(forecasts, probability);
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

static FcRecord *forecast_bug(const Forecasts *forecasts, size_t first, size_t end)
{
    Forecast forecast = {fc_column_text(forecasts->bugs, first),
                         "bug",
                         FC_ABORTED,
                         NAN,
                         .n_seeds = end - first,
                         .early_repair = NAN};

    for (size_t row = first; row < end; row++)
        forecast.status = fc_status_combine(forecast.status, status_of(forecasts, row));
    forecast.probability =
        fc_number_round(combine_probabilities(forecasts, first, end, forecast.status));
    forecast.verdict = forecast.status == FC_INCOMPLETE
                           ? combine_verdicts(forecasts, first, end, forecast.probability)
                           : fc_status_name(forecast.status);
    return to_record(forecasts, &forecast);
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

bool fc_forecast(const FcForecaster *forecaster, const FcTable *table, const GPtrArray *diagnostics,
                 FcSink sink, GError **error)
{
    g_auto(Forecasts) forecasts = {
        .forecaster = forecaster,
        .table = table,
        .columns =
            fc_bind_columns(table, (const char *const *)forecaster->model->features,
                            "The model needs them. `fixcast extract RUN` gives a run's.", error),
        .only_moment = find_only_moment(forecaster->model),
        .ids = fc_table_field(table, "id"),
        .bugs = fc_table_field(table, "bug"),
        .statuses = fc_table_field(table, "status"),
        .generations = fc_table_field(table, "generation"),
        .searches = fc_table_field(table, "search"),
        .signatures = fc_table_field(table, "signature"),
        .early_repairs = fc_table_field(table, "early_repair"),
    };
    if (!forecasts.columns || !check_counting(&forecasts, error))
        return false;
    if (forecasts.only_moment == 0)
        forecasts.initial_columns = bind_initial_columns(&forecasts);
    predict_all(&forecasts);

    for (size_t first = 0, row = 0; row < table->n_rows; row++) {
        g_autoptr(FcRecord) record = forecast_row(&forecasts, row);
        if (diagnostics)
            fc_diagnostics_extend(record->diagnostics, diagnostics->pdata[row]);
        sink.record(sink.data, record);

        const char *bug = fc_column_text(forecasts.bugs, row);
        if (bug && row + 1 < table->n_rows && fc_column_text(forecasts.bugs, row + 1) == bug)
            continue;
        if (are_seeds(&forecasts, first, row + 1)) {
            g_autoptr(FcRecord) summary = forecast_bug(&forecasts, first, row + 1);
            sink.record(sink.data, summary);
        }
        first = row + 1;
    }
    return true;
}
