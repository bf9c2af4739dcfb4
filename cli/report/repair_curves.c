/* The repair study's questions about budgets, training size and active learning. */
#include "cli/report/chart.h"
#include "cli/report/repair.h"
#include "forest/learners/scores.h"

typedef struct {
    const char *name, *title, *axis;
    FcWords (*say)(double budget);
} Unit;

static GPtrArray *budgets_of(const FcPage *page, const Unit *unit, const char *balance)
{
    return fc_findings_where(page->findings, "budget", "unit", unit->name, "balance", balance);
}

static void write_budget_unit(FcPage *page, const Unit *unit)
{
    g_autoptr(GPtrArray) balanced = budgets_of(page, unit, "ensemble");
    g_autoptr(GPtrArray) lone = budgets_of(page, unit, "none");

    if (balanced->len == 0)
        return;
    fc_page_add(page, "<div>\n");
    fc_chart_draw(
        page,
        &(FcChart){
            .title = unit->title,
            .x = {.title = unit->axis, .field = "budget", .say = unit->say, .follows_data = true},
            .y = fc_score_axis("F-measure", "f1"),
            .series = {{"Balanced", "blue dots band", g_ptr_array_ref(balanced)},
                       {"One forest", "orange dots dashed", g_ptr_array_ref(lone)},
                       {"All effective", "grey dots", budgets_of(page, unit, NULL)}},
        });
    fc_rows_open(page, "<Budget|One forest|Balanced|Gain in F");
    for (size_t i = 0; i < balanced->len; i++) {
        const cJSON *budget = balanced->pdata[i];
        g_autofree char *remark = g_strdup_printf(
            "%s of %s repaired", FC_COUNT(budget, "positives"), FC_COUNT(budget, "rows"));
        fc_row_open(page, NULL, unit->say(fc_json_number(budget, "budget")).text, remark);
        fc_cell(page, FC_SCORE(lone->pdata[i], "f1"));
        fc_cell(page, FC_SCORE(budget, "f1"));
        fc_page_add(page, "<td>%s <small>%s</small></td>", FC_CHANGE(budget, "f1_gain"),
                    FC_INTERVAL(budget, "f1_gain"));
    }
    fc_rows_close(page);
    fc_page_add(page, "</div>\n");
}

void fc_section_budgets(FcPage *page)
{
    static const Unit units[] = {
        {"seconds", "Budget in time", "Time allowed", fc_words_duration},
        {"variants", "Budget in variants", "Variants allowed", fc_words_count}};
    g_autoptr(GPtrArray) all = fc_findings_where(page->findings, "budget", "balance", "ensemble");
    g_autoptr(GPtrArray) paper =
        fc_findings_where(page->findings, "published", "question", "budgets");
    double lowest = NAN, highest = NAN, n_helped = 0, n_harmed = 0;

    for (size_t i = 0; i < all->len; i++) {
        lowest = fmin(lowest, fc_json_number(all->pdata[i], "f1"));
        highest = fmax(highest, fc_json_number(all->pdata[i], "f1"));
        n_helped += fc_is_above(all->pdata[i], "f1_gain", 0);
        n_harmed += fc_finding_interval(all->pdata[i], "f1_gain").high < 0;
    }
    if (all->len > 0)
        fc_page_add(
            page,
            "<p>Here a bug counts as repaired only within a budget. On %s folds, F then lies "
            "between %s and %s, beside %s for the table’s own labels. Of %u budget%s, balancing "
            "clearly helps at %s and clearly harms at %s.</p>\n",
            fc_page_about(page, "folds"), fc_words_score(lowest).text, fc_words_score(highest).text,
            FC_SCORE(fc_repair_score(page, "forest", fc_page_about(page, "folds")), "f1"), all->len,
            fc_plural(all->len), fc_words_tally(n_helped).text, fc_words_tally(n_harmed).text);
    fc_page_add(page, "<div class='pair'>\n");
    for (size_t i = 0; i < G_N_ELEMENTS(units); i++)
        write_budget_unit(page, &units[i]);
    fc_page_add(page, "</div>\n");
    for (size_t i = 0; i < G_N_ELEMENTS(units); i++)
        fc_page_excuse(page, units[i].name);
    fc_page_add(page,
                "<p class='note paper'>Published: F from %s at %s to %s at %s. Balancing added up "
                "to %s.</p>\n",
                FC_SCORE(paper->pdata[0], "f1"),
                fc_words_duration(fc_json_number(paper->pdata[0], "budget")).text,
                FC_SCORE(paper->pdata[1], "f1"),
                fc_words_duration(fc_json_number(paper->pdata[1], "budget")).text,
                FC_PERCENT(fc_page_published(page, "balancing"), "largest_relative_gain"));
}

static FcAxis share_axis(const char *title, double low, double high)
{
    return (FcAxis){
        .title = title, .field = "share", .low = low, .high = high, .say = fc_words_percent};
}

void fc_section_training_size(FcPage *page)
{
    g_autoptr(GPtrArray) sizes = fc_findings_where(page->findings, "training-size");
    const cJSON *first = sizes->pdata[0], *last = sizes->pdata[sizes->len - 1];
    const char *folds = fc_page_about(page, "folds");

    fc_page_add(page,
                "<p>Trained on about %s of the bugs, one forest has a mean F of %s on the rest. On "
                "about %s, it has %s. Each size is drawn %s times%s.</p>\n<div class='pair'>\n",
                FC_PERCENT(first, "share"), FC_SCORE(first, "f1"), FC_PERCENT(last, "share"),
                FC_SCORE(last, "f1"), FC_COUNT(first, "samples"),
                g_str_equal(folds, "grouped")   ? ", in whole groups"
                : g_str_equal(folds, "program") ? ", in whole programs"
                                                : "");
    fc_chart_draw(
        page,
        &(FcChart){
            .title = "Learning curve",
            .caption =
                "The band holds 95% of the draws. It widens where few bugs are left to test on.",
            .x = share_axis("Bugs trained on", 0.15, 0.95),
            .y = fc_score_axis("F-measure", "f1"),
            .series = {{"One forest", "blue dots band", g_ptr_array_ref(sizes)},
                       {"Published", "paper dots unjoined",
                        fc_findings_where(page->findings, "published", "question",
                                          "training-size")}},
        });
    fc_rows_open(page, "<Share|Bugs|Precision|Recall|F|AUC");
    for (size_t i = 0; i < sizes->len; i++) {
        fc_page_add(page, "\n<tr><td class='left'>%s</td>", FC_PERCENT(sizes->pdata[i], "share"));
        fc_cell(page, FC_COUNT(sizes->pdata[i], "rows"));
        for (FcScore score = FC_PRECISION; score <= FC_AUC; score++)
            fc_cell(page, FC_SCORE(sizes->pdata[i], fc_score_names[score]));
    }
    fc_rows_close(page);
    fc_page_add(page, "</div>\n");
}

void fc_section_active_learning(FcPage *page)
{
    GPtrArray *active =
                  fc_findings_where(page->findings, "active-learning", "strategy", "uncertain"),
              *random = fc_findings_where(page->findings, "active-learning", "strategy", "random");
    g_autoptr(GPtrArray) paper =
        fc_findings_where(page->findings, "published", "question", "active-learning");
    const cJSON *chosen = active->pdata[active->len - 1], *drawn = random->pdata[random->len - 1];
    FcInterval ours = fc_finding_interval(chosen, "f1"), theirs = fc_finding_interval(drawn, "f1");

    fc_page_add(
        page,
        "<p>Starting from %s of the training bugs and adding those it is least sure of, one "
        "forest reaches F %s with %s labelled, on %s folds. Adding bugs at random gives %s. "
        "Over %s random starts the two ranges %s.</p>\n<div class='pair'>\n",
        FC_PERCENT(active->pdata[0], "share"), FC_SCORE(chosen, "f1"), FC_PERCENT(chosen, "share"),
        fc_page_about(page, "folds"), FC_SCORE(drawn, "f1"), FC_COUNT(chosen, "samples"),
        ours.low > theirs.high || ours.high < theirs.low ? "do not overlap" : "overlap");
    fc_chart_draw(page,
                  &(FcChart){
                      .title = "Choosing which bugs to run",
                      .caption = "The bands span the random starts.",
                      .x = share_axis("Training bugs labelled", 0.095, 0.205),
                      .y = fc_score_axis("F-measure", "f1"),
                      .series = {{"Most uncertain", "blue dots band", active},
                                 {"At random", "orange dots dashed band", random},
                                 {"Published", "paper dots unjoined", g_ptr_array_ref(paper)}},
                  });
    fc_page_add(page, "<div>\n");
    fc_rows_open(page, "<Choice|F|Published F");
    for (size_t i = 0; i < paper->len; i++) {
        fc_row_open(page, NULL, fc_json_text(paper->pdata[i], "strategy"), NULL);
        fc_cell_score(page, chosen, "f1");
        fc_page_add(page, "<td class='paper'>%s</td>", FC_SCORE(paper->pdata[i], "f1"));
    }
    fc_row_open(page, "baseline", "at random", NULL);
    fc_cell_score(page, drawn, "f1");
    fc_cell(page, NULL);
    fc_rows_close(page);
    fc_page_add(page,
                "<p class='note'>With two classes, the paper’s three measures of uncertainty put "
                "bugs in the same order. So they share one result here, and the published "
                "differences between them can only be sampling noise.</p>\n</div>\n</div>\n");
}
