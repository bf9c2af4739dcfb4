#include "cli/report/risk.h"
#include "cli/adviser.h"
#include "cli/history.h"
#include "cli/report/text.h"
#include "extract/mine_periods.h"
#include "extract/mine_releases.h"
#include "forest/study/ranking.h"
#include "forest/study/risk.h"

enum { USUAL_TOP = 15 };

extern const unsigned char fc_risk_jsonl[];

static void write_all(const FcContext *context, const GPtrArray *records, size_t first, size_t end)
{
    for (size_t i = first; i < end; i++)
        fc_output_sink(context->output).record(context->output, records->pdata[i]);
}

/* `source` is one of today's rows. */
static void write_report(const FcContext *context, FcRiskReport report, const FcRecord *source)
{
    FcOutput *output = context->output;
    bool is_for_people = output->format == FC_FORMAT_TABLE;
    size_t top = (size_t)context->options->history.top;

    report.n_shown = MIN(top > 0 ? top : is_for_people ? USUAL_TOP : SIZE_MAX, report.files->len);
    report.program = fc_json_text(source->fields, "program");
    report.commit = fc_json_text(source->fields, "commit");
    report.date = fc_json_text(source->fields, "date");
    if (is_for_people) {
        g_autoptr(GString) text = g_string_new(NULL);
        fc_show_risk(text, &report, fc_text_width(fileno(output->destination->stream)));
        fc_destination_write(output->destination, text);
        return;
    }
    g_autofree char *summary = fc_risk_summary(&report);
    write_all(context, report.files, 0, report.n_shown);
    fc_console_note(context->console, "%s", summary);
}

static bool holds(const char *commit, const void *history)
{
    git_oid id;
    return git_oid_fromstr(&id, commit) == 0 && fc_history_find(history, &id) != FC_NONE;
}

static bool rank_by_history(const FcContext *context, const FcMine *mine, const GPtrArray *rows,
                            FcSpacing period, GError **error)
{
    static const char *const score_columns[] = {"period",  "date", "n_files", "n_fixed",
                                                "learner", "auc",  "recall",  NULL};
    g_autoptr(FcPool) pool =
        fc_pool_parse((const char *)fc_risk_jsonl, holds, mine->history, error);
    if (!pool)
        return false;

    g_autoptr(FcTable) table = fc_table_from_records(mine->program, rows);
    g_auto(FcRisk) risk = fc_risk_of(table, pool);
    FcRiskReport report = {risk.files, .period = period, .backtest = &risk.backtest,
                           .ranker = risk.ranker};
    if (!context->options->history.gives_backtest) {
        write_report(context, report, rows->pdata[0]);
        return true;
    }
    g_autofree char *summary = fc_risk_summary(&report);
    context->output->look.columns = score_columns;
    fc_backtest_write(&risk.backtest, table, fc_output_sink(context->output));
    fc_console_note(context->console, "%s", summary);
    return true;
}

static size_t count_today(const GPtrArray *rows)
{
    size_t n = 0;
    while (n < rows->len &&
           fc_json_number(((const FcRecord *)rows->pdata[n])->fields, "period") == 0)
        n++;
    return n;
}

static bool is_from_past(const FcModel *model)
{
    return fc_model_uses(model, "activity") || fc_model_uses(model, "tally");
}

/* The rows that `mine` would give if today were the next release. */
static GPtrArray *mine_today(const FcContext *context, const FcMine *mine, GError **error)
{
    g_autoptr(GPtrArray) rows = fc_records_new();
    bool are_made_up = false;
    g_autoptr(GArray) releases =
        fc_history_releases(mine->history, context->options->history.releases, &are_made_up, error);

    if (!releases ||
        !fc_mine_today(mine, releases, (FcSink){.record = fc_records_keep, .data = rows}, error))
        return NULL;
    return g_steal_pointer(&rows);
}

static bool rank_by_model(const FcContext *context, const FcMine *mine, const GPtrArray *rows,
                          const FcModel *model, GError **error)
{
    g_autoptr(FcTable) table = fc_table_from_records(mine->program, rows);
    g_autoptr(GPtrArray) columns = fc_bind_columns(
        table, (const char *const *)model->features,
        "Give a model that was trained on `mine` or `risk --past`, for files of this language.",
        error);
    g_autoptr(GPtrArray) files = columns ? fc_rank_code(table, model, true, error) : NULL;

    if (!files)
        return false;
    for (size_t i = 0; i < files->len; i++) {
        cJSON *fields = ((FcRecord *)files->pdata[i])->fields;
        cJSON_ReplaceItemInObject(fields, "kind", cJSON_CreateString("risk"));
        cJSON_ReplaceItemInObject(fields, "id", cJSON_CreateString(fc_json_text(fields, "file")));
    }
    fc_sort_by_rank(files);
    write_report(context, (FcRiskReport){.files = files}, rows->pdata[0]);
    return true;
}

static bool assess(const FcContext *context, const FcMine *mine, const FcModel *model,
                   GError **error)
{
    const FcHistoryChoices *choices = &context->options->history;
    FcSpacing period = choices->period.n_commits > 0 || choices->period.seconds > 0
                           ? choices->period
                           : fc_usual_period(mine);
    g_autoptr(GPtrArray) rows =
        model && !is_from_past(model)
            ? mine_today(context, mine, error)
            : fc_mine_periods(mine, period, fc_console_progress(context->console), error);

    if (!rows)
        return false;
    if (rows->len == 0)
        return fc_fail(error, NULL, 0,
                       "the last commit holds no C or Ansible file here\nCheck the folder, --kind "
                       "and --exclude, or name an earlier commit with --rev.");
    if (choices->gives_past && count_today(rows) == rows->len)
        return fc_fail(error, NULL, 0,
                       "the history holds no whole earlier period\nGive a shorter --period.");
    if (choices->gives_past)
        write_all(context, rows, count_today(rows), rows->len);
    else if (!model)
        return rank_by_history(context, mine, rows, period, error);
    else if (is_from_past(model))
        g_ptr_array_set_size(rows, (int)count_today(rows));
    return !model || rank_by_model(context, mine, rows, model, error);
}

static bool run(const FcContext *context, GError **error)
{
    const FcOptions *options = context->options;
    const char *folder = options->arguments[0] ? options->arguments[0] : ".";
    const char *model_path = options->forecast.model;
    g_auto(FcQuarry) quarry = {folder, .program = fc_program_name(folder, options->arguments)};
    g_auto(FcFixRule) rule = {0};

    if (options->history.gives_past + options->history.gives_backtest + (model_path != NULL) > 1)
        return fc_fail(error, NULL, 0,
                       "--past, --backtest and --model do not go together\nGive one. `fixcast "
                       "evaluate` tests a model of your own.");
    g_autoptr(FcModel) model = model_path ? fc_load_model(model_path, error) : NULL;
    return (model || !model_path) && fc_read_fix_rule(&options->history, &rule, error) &&
           fc_quarry_open(&quarry, context, &rule, false, error) &&
           assess(context, quarry.mine, model, error);
}

const FcCommand fc_risk_command = {
    .name = "risk",
    .summary = "Which files will need a fix next?",
    .arguments = "[REPO]",
    .max_arguments = 1,
    .help =
        "  fixcast risk .\n\n"
        "Ranks the C and Ansible files of the last commit by the chance that a fix touches them\n"
        "in the coming period. It first tries its model, file length and past-fix count on the\n"
        "repository's own past, and ranks by whichever did best.",
    .options =
        "top period fixes fix-pattern rev kind exclude backtest past model releases p cflags "
        "parse-timeout format",
    .look = {.columns = (const char *const[]){"period", "date", "file", "label", "lines",
                                              "past_fixes", "recent_commits", NULL}},
    .run = run,
};
