#include "cli/command.h"
#include "corpus/catalogue.h"

static bool run(const FcContext *context, G_GNUC_UNUSED GError **error)
{
    FcSink sink = fc_output_sink(context->output);

    for (const FcFeature *const *feature = fc_catalogue(); *feature; feature++) {
        g_autoptr(FcRecord) record = fc_record_new("feature");
        fc_json_add_text(record->fields, "name", (*feature)->name);
        fc_json_add_text(record->fields, "set", (*feature)->set);
        fc_json_add_text(record->fields, "definition", (*feature)->definition);
        sink.record(sink.data, record);
    }
    return true;
}

const FcCommand fc_features_command = {
    .name = "features",
    .summary = "Every feature, with its definition",
    .help = "  fixcast features\n\n"
            "`paper` is the 27 features of Le, Le and Lo (2015). `search` needs only the log,\n"
            "and means the same on any program.",
    .options = "format",
    .look = {.columns = (const char *const[]){"name", "set", "definition", NULL}},
    .run = run,
};
