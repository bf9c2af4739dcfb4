#include "cli/rank.h"

bool fc_predict_code(const FcContext *context, const FcTable *table, const FcModel *model,
                     GError **error)
{
    static const char *const columns[] = {"rank", "probability", "lines", "file",
                                          "line", "function",    "why",   NULL};
    FcOutput *output = context->output;
    bool is_for_people = output->format == FC_FORMAT_TABLE;
    g_autoptr(GPtrArray) records =
        fc_rank_code(table, model, is_for_people || context->options->forecast.explains, error);

    if (!records)
        return false;
    if (!model)
        fc_console_note(context->console,
                        "these rows are code, not runs, so they are ranked by length alone\n"
                        "`fixcast risk REPO` ranks files by their history, and tests that ranking; "
                        "--model uses your own.");
    if (!model || is_for_people)
        fc_sort_by_rank(records);
    output->look = (FcLook){.columns = columns};
    for (size_t i = 0; i < records->len; i++)
        fc_output_sink(output).record(output, records->pdata[i]);
    return true;
}
