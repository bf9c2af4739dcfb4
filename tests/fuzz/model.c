#include "tests/fuzz/harness.h"

static FcRecord *row_for(const FcModel *model, double value)
{
    FcRecord *row = fc_record_new("run");

    fc_json_add_text(row->fields, "status", "incomplete");
    fc_json_add_text(row->fields, "bug", "bug");
    fc_json_add_text(row->fields, "signature", "signature");
    fc_json_add_number(row->fields, "generation", 0);
    for (size_t i = 0; model->features[i]; i++)
        fc_record_add_feature(row, model->features[i], i % 3 == 2 ? NAN : value);
    return row;
}

void fuzz(FcSpan text)
{
    static const double values[] = {0, 0.5, 3, -1e30};
    g_autoptr(GError) error = NULL;
    g_autoptr(FcModel) model = fc_model_parse("input", text.start, fc_span_length(text), &error);
    g_autoptr(GPtrArray) rows = fc_records_new();

    g_assert(!model != !error);
    if (!model)
        return;
    for (size_t i = 0; i < G_N_ELEMENTS(values); i++)
        g_ptr_array_add(rows, row_for(model, values[i]));
    g_autoptr(FcTable) table = fc_table_from_records("rows", rows);
    if (table)
        fuzz_forecast(model, table);
}
