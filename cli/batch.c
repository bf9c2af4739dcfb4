#include "cli/report/completeness.h"
#include "cli/sources.h"
#include "extract/benchmark.h"

#include <math.h>

extern const unsigned char fc_genprog105_manifest_csv[];
extern const size_t fc_genprog105_manifest_csv_size;

static bool run_benchmark(const FcContext *context, const FcBatchOptions *batch, GError **error)
{
    static const char *const columns[] = {"id", "label", "IP1", "IP4",   "L1",
                                          "L3", "E5",    "S9",  "lacks", NULL};
    const FcOptions *options = context->options;
    bool is_published = g_strcmp0(options->runs.labels, "logs") != 0;

    if (options->at != FC_AT_UNSET)
        return fc_fail(error, NULL, 0,
                       "--benchmark gives a row for each bug, and --at for each trial\n"
                       "Leave one of them out.");
    if (is_published && !(isnan(batch->limits.budget) && isnan(batch->limits.killed_after)))
        return fc_fail(error, NULL, 0,
                       "the published outcomes have no times for --budget or --killed-after\n"
                       "Add --labels logs.");

    g_autoptr(FcTable) manifest =
        fc_table_parse("the manifest", (const char *)fc_genprog105_manifest_csv,
                       fc_genprog105_manifest_csv_size, error);
    g_autoptr(FcCompleteness) completeness = fc_completeness_new(fc_output_sink(context->output));

    context->output->look.columns = columns;
    context->output->withholds_diagnostics = true;
    if (!manifest || !fc_benchmark((const char *const *)options->arguments, manifest,
                                   is_published ? FC_LABELS_PUBLISHED : FC_LABELS_LOGS, batch,
                                   fc_completeness_sink(completeness),
                                   fc_console_progress(context->console), error))
        return false;
    /* On a terminal the summary belongs under the rows. */
    if (context->output->format == FC_FORMAT_TABLE && !fc_output_commit(context->output, error))
        return false;
    fc_completeness_report(completeness, is_published ? "the published outcomes" : "their logs",
                           context->console);
    return true;
}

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

    context->output->is_uniform = true;
    fc_parser_scratch(parser, NULL); /* without it, parsing is only slower */
    if (options->runs.is_benchmark)
        return run_benchmark(context, &batch, error);
    if (options->arguments[1])
        return fc_fail(error, NULL, 0,
                       "batch takes DIR, and more only with --benchmark\nGive the folder that "
                       "holds them all.");
    if (g_strcmp0(options->runs.labels, "published") == 0)
        return fc_fail(error, NULL, 0,
                       "only a benchmark has published labels\nAdd --benchmark genprog105.");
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
    .max_arguments = G_MAXUINT,
    .help = "  fixcast batch runs/ --budget 2h | fixcast train - -o model.json\n"
            "  fixcast batch BugZoo/ logs/ --benchmark genprog105 | fixcast evaluate -\n\n"
            "Gives one row for each bug, with label 1 if any of its trials repaired it in time.\n"
            "DIR holds run folders at any depth, or IntroClass.",
    .options = "at:rows counts parse-timeout budget killed-after trials benchmark labels:source "
               "shard format",
    .look = {.columns = (const char *const[]){"id", "generation", "label", "status", "trials_ok",
                                              "trials_repaired", "repair_seconds", NULL}},
    .run = run,
};
