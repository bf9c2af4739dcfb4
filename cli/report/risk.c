#include "cli/report/risk.h"

#include "cli/report/text.h"

#include <math.h>

/* With fewer periods, the best ranking is often best by luck. */
enum { FEW_PERIODS = 4, LEAST_REASON_WIDTH = 24 };

static const char *const ranker_words[FC_N_RANKERS] = {"file length", "past-fix count",
                                                       "the model"};

static char *period_in_words(FcSpacing period)
{
    double n = period.n_commits > 0 ? period.n_commits : period.seconds / 86400;
    return g_strdup_printf("%g %s%s", n, period.n_commits > 0 ? "commit" : "day", fc_plural(n));
}

static char *verdict_of(const FcRiskReport *report)
{
    const FcBacktest *backtest = report->backtest;

    if (!backtest)
        return g_strdup("Ranked by your model. It may have learned from this history, so it is not "
                        "backtested here; `fixcast evaluate` tests it.");
    if (backtest->n_scored == 0)
        return g_strdup_printf("Ranked by %s, untested here: a backtest needs an earlier period in "
                               "which some files were fixed and some were not.",
                               ranker_words[report->ranker]);
    const char *caution =
        backtest->means[backtest->best].auc < 0.6
            ? " Even so it was little better than chance, so give it little weight."
        : backtest->n_scored < FEW_PERIODS ? " So few periods are weak evidence."
                                           : "";
    if (backtest->best == FC_BY_MODEL)
        return g_strconcat("Ranked by the model, which beat both baselines here.", caution, NULL);
    return g_strdup_printf("Ranked by %s, which the model did not beat here.%s",
                           ranker_words[backtest->best], caution);
}

static char *backtest_heading(const FcRiskReport *report)
{
    g_autofree char *period = period_in_words(report->period);
    size_t n = report->backtest->n_scored;

    return g_strdup_printf("Backtest on %zu earlier period%s of %s", n, fc_plural((double)n),
                           period);
}

char *fc_risk_summary(const FcRiskReport *report)
{
    const FcBacktest *backtest = report->backtest;
    g_autofree char *verdict = verdict_of(report);

    if (!backtest || backtest->n_scored == 0)
        return g_steal_pointer(&verdict);
    g_autofree char *heading = backtest_heading(report);
    return g_strdup_printf("%s\n%s, mean AUC: model %.3f, file length %.3f, past-fix count %.3f.",
                           verdict, heading, backtest->means[FC_BY_MODEL].auc,
                           backtest->means[FC_BY_LENGTH].auc, backtest->means[FC_BY_FIXES].auc);
}

static char *percent_of(double share)
{
    if (isnan(share))
        return g_strdup("-");
    return share < 0.005   ? g_strdup("<1%")
           : share > 0.995 ? g_strdup(">99%")
                           : g_strdup_printf("%.0f%%", 100 * share);
}

static char *path_of(const FcRiskReport *report, size_t i)
{
    return fc_text_printable(
        fc_json_text(((const FcRecord *)report->files->pdata[i])->fields, "file"));
}

/* As many whole reasons as fit, and at least one. */
static char *reasons_within(const FcRecord *file, glong width)
{
    const char *why = fc_json_text(file->fields, "why");
    char *text = fc_text_printable(why ? why : "");

    for (char *last; g_utf8_strlen(text, -1) > width && (last = strrchr(text, ';'));)
        *last = '\0';
    return text;
}

static void show_files(GString *out, const FcRiskReport *report, int width)
{
    int indent = (int)strlen("   1    100%  ");
    glong path_width = (glong)strlen("file");

    for (size_t i = 0; i < report->n_shown; i++) {
        g_autofree char *path = path_of(report, i);
        glong length = g_utf8_strlen(path, -1);
        if (indent + length + LEAST_REASON_WIDTH <= width)
            path_width = MAX(path_width, length);
    }
    g_string_append_printf(out, "      chance  %-*s  why\n", (int)path_width, "file");
    for (size_t i = 0; i < report->n_shown; i++) {
        const FcRecord *file = report->files->pdata[i];
        g_autofree char *path = path_of(report, i);
        glong length = g_utf8_strlen(path, -1);
        g_autofree char *rank = fc_text_of_number(fc_json_number(file->fields, "rank"));
        g_autofree char *chance = percent_of(fc_json_number(file->fields, "probability"));
        g_autofree char *why = reasons_within(file, width - indent - MAX(length, path_width) - 2);
        g_autofree char *line = g_strdup_printf("%4s  %6s  %s%*s  %s", rank, chance, path,
                                                (int)MAX(path_width - length, 0), "", why);
        g_string_append_printf(out, "%s\n", g_strchomp(line));
    }
    if (report->n_shown < report->files->len)
        g_string_append_printf(out, "%*sand %zu more (--top all)\n", indent, "",
                               report->files->len - report->n_shown);
}

static void show_backtest(GString *out, const FcRiskReport *report, int width)
{
    g_autofree char *heading = backtest_heading(report);

    g_string_append_printf(out, "\n%s\n%18s  AUC   fixed files in its top fifth\n", heading, "");
    for (size_t i = 0; i < FC_N_RANKERS; i++) {
        FcRanker ranker = (FC_BY_MODEL + i) % FC_N_RANKERS;
        FcMerit merit = report->backtest->means[ranker];
        g_string_append_printf(out, "%c %-16s %.3f  %.0f%%\n",
                               ranker == report->backtest->best ? '*' : ' ', ranker_words[ranker],
                               merit.auc, 100 * merit.recall);
    }
    fc_text_append_wrapped(
        out, "AUC is how often a fixed file ranked above another; guessing gives 0.5.", 2, width);
}

void fc_show_risk(GString *out, const FcRiskReport *report, int width)
{
    g_autofree char *period = period_in_words(report->period), *verdict = verdict_of(report);
    g_autofree char *aim = report->backtest
                               ? g_strconcat("the chance of a fix in the ", period, " after", NULL)
                               : g_strdup("your model's probability at");
    g_autofree char *title =
        g_strdup_printf("%s: %s %.8s (%s)", report->program, aim, report->commit,
                        report->date ? report->date : "no date");

    fc_text_append_wrapped(out, title, 0, width);
    show_files(g_string_append_c(out, '\n'), report, width);
    if (report->backtest && report->backtest->n_scored > 0)
        show_backtest(out, report, width);
    fc_text_append_wrapped(g_string_append_c(out, '\n'), verdict, 0, width);
}
