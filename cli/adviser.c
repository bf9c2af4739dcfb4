#include "cli/adviser.h"

#include "cli/builtin_model.h"
#include "cli/sources.h"
#include "extract/head_start.h"
#include "extract/source/file.h"
#include "forest/study/stop_rule.h"

#include <math.h>

FcModel *fc_load_model(const char *path, GError **error)
{
    if (!path)
        return fc_model_parse("the built-in model", (const char *)fc_builtin_model,
                              fc_builtin_model_size, error);

    /* An ensemble's file is large, and a copy would cost more than reading it does. */
    bool is_file = !g_str_equal(path, "-") && fc_is_file(path);
    g_autoptr(GMappedFile) file = is_file ? g_mapped_file_new(path, false, NULL) : NULL;
    size_t length = file ? g_mapped_file_get_length(file) : 0;
    if (length > 0 && length >> 20 < FC_MAX_FILE_MIB)
        return fc_model_parse(path, g_mapped_file_get_contents(file), length, error);

    g_autoptr(GString) text = fc_read_input(path, error);
    return text ? fc_model_parse(path, text->str, text->len, error) : NULL;
}

static bool check_choices(const FcModel *model, const FcForecastChoices *choices, GError **error)
{
    if (!isnan(choices->max_loss) && !model->stop_rule)
        return fc_fail(error, choices->model, 0,
                       "this model has no stop rule, and so decides at 0.5\n"
                       "Leave --max-loss out, or train one on `batch --at all`.");
    if (!isnan(choices->budget) && !fc_model_knows_horizons(model))
        return fc_fail(error, choices->model, 0,
                       "this model does not weigh the generations that are left\n"
                       "Leave --budget out, or train one on `batch --at all`.");
    return isnan(choices->elapsed) || !isnan(choices->budget) ||
           fc_fail(error, NULL, 0,
                   "--elapsed says how much of a budget is spent\nGive --budget too.");
}

static bool needs_sources(const FcModel *model)
{
    for (char **name = model->features; *name; name++) {
        const FcFeature *feature = fc_feature_named(*name);
        if (feature && (fc_feature_is_counted(feature) || feature->name[0] == 'L'))
            return true;
    }
    return false;
}

FcAdviser *fc_adviser_new(const FcContext *context, GError **error)
{
    const FcForecastChoices *choices = &context->options->forecast;
    g_autoptr(FcModel) model = fc_load_model(choices->model, error);

    if (!model || !check_choices(model, choices, error))
        return NULL;
    const FcMeaning *meaning = &model->meaning;
    bool reads_sources = needs_sources(model);
    FcAdviser adviser = {
        .forecaster = {model,
                       .max_loss = model->stop_rule && isnan(choices->max_loss) ? FC_USUAL_MAX_LOSS
                                                                                : choices->max_loss,
                       .limit = {choices->budget, choices->elapsed},
                       .explains = choices->explains || context->output->format == FC_FORMAT_TABLE},
        .parser = reads_sources || choices->explains ? fc_open_parser(context->options) : NULL,
        .gives_head_start = choices->explains,
    };
    adviser.reading = fc_run_options(context->options, reads_sources ? adviser.parser : NULL);
    adviser.reading.counting = meaning->counting;
    if (!(meaning->first_generation < meaning->last_generation))
        adviser.reading.moment =
            isnan(meaning->first_generation) ? 0 : (int)meaning->first_generation;
    adviser.model = g_steal_pointer(&model);
    return g_memdup2(&adviser, sizeof adviser);
}

void fc_adviser_free(FcAdviser *adviser)
{
    g_clear_pointer(&adviser->parser, fc_parser_free);
    fc_model_free(adviser->model);
    g_free(adviser);
}

typedef struct {
    const FcAdviser *adviser;
    const GPtrArray *runs, *logs;
    size_t next; /* the run whose forecast comes next */
    FcSink sink;
} Advice;

static bool goes_to_developer(const FcRecord *forecast)
{
    const char *verdict = fc_json_text(forecast->fields, "verdict");
    return g_strcmp0(verdict, "hand-over") == 0 || g_strcmp0(verdict, "not-repaired") == 0;
}

static void complete_forecast(void *data, const FcRecord *forecast)
{
    Advice *advice = data;
    g_autoptr(FcRecord) record = fc_record_copy(forecast);

    if (fc_is_run_forecast(record)) {
        size_t position = advice->next++;
        const FcRecord *run = advice->runs->pdata[position];
        fc_diagnostics_extend(record->diagnostics, run->diagnostics);
        if (advice->logs && advice->adviser->gives_head_start && goes_to_developer(record))
            cJSON_AddItemToObject(record->fields, "head_start",
                                  fc_head_start(advice->logs->pdata[position],
                                                advice->adviser->parser, record->diagnostics));
    }
    advice->sink.record(advice->sink.data, record);
}

bool fc_advise(const FcAdviser *adviser, const GPtrArray *runs, const GPtrArray *logs, FcSink sink,
               GError **error)
{
    if (runs->len == 0)
        return true;
    const FcRecord *first = runs->pdata[0];
    g_autoptr(FcTable) table = fc_table_from_records(fc_json_text(first->fields, "id"), runs);
    Advice advice = {adviser, runs, logs, .sink = sink};

    return fc_forecast(&adviser->forecaster, table,
                       (FcSink){.record = complete_forecast, .data = &advice}, error);
}
