#include "tests/fuzz/harness.h"

#include "corpus/sheet.h"
#include "corpus/writer.h"
#include "extract/inputs.h"
#include "extract/source/file.h"
#include "forest/study/forecast.h"
#include "forest/study/stop_rule.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    fuzz((FcSpan){(const char *)data, (const char *)data + size});
    return 0;
}

FcSpan fuzz_take_part(FcSpan *text)
{
    const char *feed = fc_span_find(*text, "\f");
    FcSpan part = {text->start, feed ? feed : text->end};

    text->start = feed ? feed + 1 : text->end;
    return part;
}

GString *fuzz_string(FcSpan text)
{
    return g_string_new_len(text.start, (gssize)fc_span_length(text));
}

static void write_record(G_GNUC_UNUSED void *data, const FcRecord *record)
{
    g_autoptr(GString) out = g_string_new(NULL), draft = g_string_new(NULL);
    FcSheet *sheet = fc_sheet_new(FC_SHEET_CSV);

    fc_write_jsonl(out, record);
    g_assert(g_utf8_validate_len(out->str, out->len, NULL));
    fc_sheet_draft(sheet, record, draft);
    fc_sheet_write_rows(sheet, draft, out);
    fc_sheet_free(sheet);
}

static void check_failure(G_GNUC_UNUSED void *data, const GError *error)
{
    g_assert(error->message[0]);
}

const FcSink fuzz_sink = {write_record, check_failure, NULL};

static const FcModel *built_in_model(void)
{
    static FcModel *model;

    if (!model) {
        g_autoptr(GString) text = fc_read_file(FC_MODEL_PATH, NULL);
        model = fc_model_parse(FC_MODEL_PATH, text->str, text->len, NULL);
    }
    return model;
}

void fuzz_forecast(const FcModel *model, const FcTable *table)
{
    g_autoptr(GError) error = NULL;

    model = model ? model : built_in_model();
    FcForecaster forecaster = {model, .max_loss = model->stop_rule ? FC_USUAL_MAX_LOSS : NAN,
                               .limit = {NAN, NAN}, .explains = true};
    bool is_done = fc_forecast(&forecaster, table, fuzz_sink, &error);
    g_assert(is_done == !error);
}

void fuzz_run(FcSpan text, int stop_after)
{
    g_autoptr(GArray) inputs = fc_run_inputs_new();
    g_autoptr(GError) error = NULL;

    fc_run_inputs_add(inputs, "input", fuzz_string(text));
    g_autoptr(FcLog) log =
        fc_run_input_read(&g_array_index(inputs, FcRunInput, 0), stop_after, &error);
    g_assert(!log != !error);
    if (!log)
        return;

    FcRecord *run = fc_run_record(log, "bug", &(FcRunOptions){.moment = FC_USUAL_MOMENT});
    g_autoptr(GPtrArray) records = fc_run_moments(log, run, 2);
    g_ptr_array_add(records, run);
    write_record(NULL, run);
    g_autoptr(FcTable) table = fc_table_from_records("input", records);
    fuzz_forecast(NULL, table);
}
