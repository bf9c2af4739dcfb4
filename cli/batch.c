#include "extract/batch.h"
#include "cli/sources.h"

static bool run(const FcContext *context, GError **error)
{
    const FcOptions *options = context->options;
    const char *root = options->arguments[0];
    g_autoptr(FcParser) parser = fc_open_parser(options);
    FcBatchOptions batch = {
        .parser = parser,
        .counting = options->runs.counting,
        .limits = {options->runs.budget, options->runs.killed_after},
        .max_trials = (size_t)options->runs.trials,
        .shard = options->shard,
        .at = options->at,
    };

    if (!fc_batch(root, &batch, fc_output_sink(context->output),
                  fc_console_progress(context->console), error))
        return false;
    if (context->output->n_records == 0 && context->output->n_failures == 0 &&
        options->shard.count <= 1)
        return fc_fail(
            error, root, 0,
            "no trial outlasted that generation\nChoose an earlier one, or leave --at out.");
    return true;
}

const FcCommand fc_batch_command = {
    .name = "batch",
    .summary = "Labelled rows for all the runs under a folder",
    .arguments = "DIR",
    .min_arguments = 1,
    .max_arguments = 1,
    .help = "  fixcast batch runs/ --budget 2h | fixcast train - -o model.json\n\n"
            "Gives one row for each bug, with label 1 if any of its trials repaired it in time.\n"
            "DIR holds run folders at any depth, or IntroClass.",
    .options = "at:rows counts parse-timeout budget killed-after trials shard format",
    .look = {.columns = (const char *const[]){"id", "generation", "label", "status", "trials_ok",
                                              "trials_repaired", "repair_seconds", NULL}},
    .run = run,
};
