#include "cli/report/run.h"
#include "cli/sources.h"

static bool run(const FcContext *context, G_GNUC_UNUSED GError **error)
{
    g_autoptr(FcParser) parser = fc_open_parser(context->options);
    g_autoptr(GArray) inputs = fc_find_runs(context->options);
    FcRunOptions options = fc_run_options(context->options, parser);

    fc_extract_runs(inputs, &options, fc_output_sink(context->output),
                    fc_console_progress(context->console));
    return true;
}

const FcCommand fc_extract_command = {
    .name = "extract",
    .summary = "The features of GenProg runs",
    .arguments = "RUN...",
    .min_arguments = 1,
    .max_arguments = G_MAXUINT,
    .lacking = FC_HOW_TO_START,
    .help = "  fixcast extract my-run/ | fixcast predict -\n\n"
            "Gives one row for each log. A RUN is a log, a folder that holds logs, or - for\n"
            "standard input.",
    .options = "at:replay kind counts parse-timeout format",
    .look = {.show = fc_show_run},
    .run = run,
};
