/* CSV, JSON Lines or ARFF: the seeds decide which. */
#include "tests/fuzz/harness.h"

void fuzz(FcSpan text)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(FcTable) table = fc_table_parse("input", text.start, fc_span_length(text), &error);

    g_assert(!table != !error);
    if (!table)
        return;
    g_autoptr(FcDataset) dataset = fc_dataset_new(table, NULL, &error);
    g_assert(!dataset != !error);
    fuzz_forecast(NULL, table);
}
