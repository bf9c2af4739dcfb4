#include "cli/history.h"
#include "extract/mine_releases.h"

typedef struct {
    FcOutput *output;
    size_t n_rows, n_positive, n_diagnosed;
} Tally;

static void write_row(void *data, const FcRecord *row)
{
    Tally *tally = data;

    tally->n_rows++;
    tally->n_positive += fc_json_number(row->fields, "label") == 1;
    tally->n_diagnosed += row->diagnostics->len > 0;
    fc_output_sink(tally->output).record(tally->output, row);
}

static void sum_up(FcConsole *console, const FcQuarry *quarry, guint n_releases, const Tally *tally)
{
    fc_console_note(console, "%s: commits %u, fixes %u, releases %u, rows %zu, with label 1 %zu\n",
                    quarry->folder, quarry->mine->history->n_commits, quarry->mine->n_fixes,
                    n_releases, tally->n_rows, tally->n_positive);
    if (tally->n_diagnosed > 0)
        fc_console_note(console, "%s: rows with `diagnostics` about their code: %zu\n",
                        quarry->folder, tally->n_diagnosed);
}

static bool mine_one(const FcContext *context, FcQuarry *quarry, const FcFixRule *rule,
                     GError **error)
{
    Tally tally = {.output = context->output};
    bool are_made_up = false;

    if (!fc_quarry_open(quarry, context, rule, true, error))
        return false;
    g_autoptr(GArray) releases = fc_history_releases(
        quarry->mine->history, context->options->history.releases, &are_made_up, error);
    if (!releases)
        return false;
    if (releases->len == 0)
        return fc_fail(error, quarry->folder, 0,
                       "the history is shorter than one release\nGive --releases a smaller step.");
    if (are_made_up)
        fc_console_note(context->console,
                        "%s: fewer than two tags, so a release is cut whenever the history has "
                        "grown by a tenth\nFor even steps, give --releases 90d or 100commits.",
                        quarry->folder);
    if (!fc_mine_releases(quarry->mine, releases, (FcSink){.record = write_row, .data = &tally},
                          fc_console_progress(context->console), error))
        return false;
    if (tally.n_rows == 0)
        return fc_fail(error, quarry->folder, 0,
                       "no release holds a C or Ansible file\nCheck the folder, --kind and "
                       "--exclude, or cut the history with --releases 100commits.");
    sum_up(context->console, quarry, releases->len, &tally);
    return true;
}

static bool run(const FcContext *context, GError **error)
{
    const FcOptions *options = context->options;
    g_autoptr(GHashTable) mined = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_auto(FcFixRule) rule = {0};

    if (!fc_read_fix_rule(&options->history, &rule, error))
        return false;
    context->output->withholds_diagnostics = true;
    for (char **folder = options->arguments; *folder; folder++) {
        g_auto(FcQuarry) quarry = {*folder,
                                   .program = fc_program_name(*folder, options->arguments)};
        g_autoptr(GError) failure = NULL;

        if (fc_shard_takes(options->shard, quarry.program) &&
            g_hash_table_add(mined, g_strdup(quarry.program)) &&
            !mine_one(context, &quarry, &rule, &failure))
            fc_output_sink(context->output).failure(context->output, failure);
    }
    return true;
}

const FcCommand fc_mine_command = {
    .name = "mine",
    .summary = "Labelled rows for each file at each release of a repository",
    .arguments = "REPO...",
    .min_arguments = 1,
    .max_arguments = G_MAXUINT,
    .help = "  fixcast mine my-role/ | fixcast evaluate -\n\n"
            "Gives each C or Ansible file's code, delta and process metrics at each release. Its\n"
            "label is 1 if it held code that a later fix removed; `known_release` says from when\n"
            "that could be known.",
    .options = "fixes fix-pattern releases rev kind exclude p cflags parse-timeout shard format",
    .look = {.columns = (const char *const[]){"program", "release", "tag", "date", "file", "label",
                                              "known_release", "commits_count", NULL}},
    .run = run,
};
