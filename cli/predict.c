#include "cli/builtin_model.h"
#include "cli/report/run.h"
#include "cli/sources.h"
#include "extract/source/file.h"
#include "forest/study/forecast.h"
#include "forest/study/stop_rule.h"

#define USUAL_MAX_LOSS 0.04

static FcModel *load_model(const char *path, GError **error)
{
    if (!path)
        return fc_model_parse("the built-in model", (const char *)fc_builtin_model,
                              fc_builtin_model_size, error);
    g_autoptr(GString) text = fc_read_input(path, error);
    return text ? fc_model_parse(path, text->str, text->len, error) : NULL;
}

static bool choose_cutoff(FcForecaster *forecaster, const FcOptions *options, GError **error)
{
    const FcStopRule *rule = forecaster->model->stop_rule;

    forecaster->max_loss =
        rule && isnan(options->forecast.max_loss) ? USUAL_MAX_LOSS : options->forecast.max_loss;
    forecaster->cutoff = rule ? fc_stop_rule_cutoff(rule, forecaster->max_loss) : 0.5;
    return rule || isnan(options->forecast.max_loss) ||
           fc_fail(error, options->forecast.model, 0,
                   "this model has no stop rule, and so decides at 0.5\n"
                   "Leave --max-loss out, or train with --learner logistic on `batch --at all`.");
}

typedef struct {
    GPtrArray *records;
    GPtrArray *diagnostics; /* lent by the records */
    FcSink output;
} Collector;

static void collect_record(void *data, const FcRecord *record)
{
    Collector *collector = data;
    FcRecord *copy = fc_record_copy(record);
    g_ptr_array_add(collector->records, copy);
    g_ptr_array_add(collector->diagnostics, copy->diagnostics);
}

static void pass_failure_on(void *data, const GError *error)
{
    const Collector *collector = data;
    collector->output.failure(collector->output.data, error);
}

/* The sources are read only if the model needs them. */
static bool needs_sources(const FcModel *model)
{
    for (char **name = model->features; *name; name++) {
        const FcFeature *feature = fc_feature_named(*name);
        if (feature && (fc_feature_is_counted(feature) || feature->name[0] == 'L'))
            return true;
    }
    return false;
}

static bool predict_runs(const FcContext *context, const FcForecaster *forecaster, GArray *inputs,
                         GError **error)
{
    const FcMeaning *meaning = &forecaster->model->meaning;
    g_autoptr(FcParser) parser =
        needs_sources(forecaster->model) ? fc_open_parser(context->options) : NULL;
    g_autoptr(GPtrArray) records = fc_records_new();
    g_autoptr(GPtrArray) diagnostics = g_ptr_array_new();
    Collector collector = {records, diagnostics, fc_output_sink(context->output)};
    FcRunOptions options = fc_run_options(context->options, parser);

    options.counting = meaning->counting;
    if (!(meaning->first_generation < meaning->last_generation))
        options.moment = isnan(meaning->first_generation) ? 0 : (int)meaning->first_generation;
    fc_extract_runs(inputs, &options, (FcSink){collect_record, pass_failure_on, &collector},
                    fc_console_progress(context->console));
    if (records->len == 0)
        return true;

    g_autoptr(FcTable) table = fc_table_from_records(context->options->arguments[0], records);
    return fc_forecast(forecaster, table, diagnostics, collector.output, error);
}

static bool is_table(const char *path, const GString *text, const FcModel *model)
{
    if (fc_is_run_text(fc_span_of(text)))
        return false;
    return fc_table_is_recognised(text->str, text->len) || strstr(text->str, model->features[0]) ||
           g_str_has_suffix(path, ".csv") || (text->len == 0 && g_str_equal(path, "-"));
}

static bool predict_table(const FcContext *context, const FcForecaster *forecaster,
                          const GString *text, GError **error)
{
    const char *path = context->options->arguments[0];

    if (context->options->at != FC_AT_UNSET)
        return fc_fail(
            error, path, 0,
            "--at replays a log, but this is a table\nGive --at to the command that made it.");
    g_autoptr(FcTable) table = fc_table_parse(path, text->str, text->len, error);
    return table && fc_forecast(forecaster, table, NULL, fc_output_sink(context->output), error);
}

/* A lone file may be a log or a table, and a pipe must be read to tell. */
static bool predict_file(const FcContext *context, const FcForecaster *forecaster, GError **error)
{
    const char *path = context->options->arguments[0];
    g_autoptr(GString) text = fc_read_input(path, error);

    if (!text)
        return false;
    if (is_table(path, text, forecaster->model))
        return predict_table(context, forecaster, text, error);
    g_autoptr(GArray) inputs = fc_run_inputs_new();
    fc_run_inputs_add(inputs, path, g_steal_pointer(&text));
    return predict_runs(context, forecaster, inputs, error);
}

static bool run(const FcContext *context, GError **error)
{
    const FcOptions *options = context->options;
    g_autoptr(FcModel) model = load_model(options->forecast.model, error);
    FcForecaster forecaster = {model, .explains = options->forecast.explains ||
                                                  context->output->format == FC_FORMAT_TABLE};

    if (!model || !choose_cutoff(&forecaster, options, error))
        return false;
    if (options->forecast.explains)
        context->output->look.show = fc_show_explained_forecast;
    if (!options->arguments[1] && !fc_is_folder(options->arguments[0]))
        return predict_file(context, &forecaster, error);
    for (char **path = options->arguments; *path; path++)
        if (g_str_has_suffix(*path, ".csv") || g_str_has_suffix(*path, ".jsonl"))
            return fc_fail(
                error, *path, 0,
                "a table cannot be mixed with other inputs\nForecast one table at a time.");
    g_autoptr(GArray) inputs = fc_find_runs(options);
    return predict_runs(context, &forecaster, inputs, error);
}

const FcCommand fc_predict_command = {
    .name = "predict",
    .summary = "Keep waiting for GenProg, or give the bug to a developer?",
    .arguments = "RUN... | TABLE",
    .min_arguments = 1,
    .max_arguments = G_MAXUINT,
    .lacking = FC_HOW_TO_START,
    .help = "  fixcast predict my-run/\n\n"
            "Gives the chance of a repair and a verdict: delegate (keep the search running),\n"
            "hand-over (give the bug to a developer), or wait. A RUN is a log or a folder of\n"
            "logs. A TABLE holds rows from `extract` or `batch`. Either may be -.",
    .options = "at:replay parse-timeout model max-loss explain format",
    .look = {.show = fc_show_forecast},
    .run = run,
};
