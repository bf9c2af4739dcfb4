/* The repair study's sections in order, and those that compare scores. */
#include "cli/report/chart.h"
#include "cli/report/repair.h"

enum { N_PROTOCOLS = 3 };

static const struct {
    const char *name, *words, *remark, *style;
} protocols[N_PROTOCOLS] = {
    {"stratified", "Stratified", "the paper’s ten folds", "orange dashed"},
    {"grouped", "Grouped", "related bugs kept together", "blue"},
    {"program", "By program", "one left out at a time", "green"},
};

static GPtrArray *curve(const FcPage *page, const char *kind, const char *folds,
                        const char *balance)
{
    return fc_findings_where(page->findings, kind, "folds", folds, "balance", balance);
}

static void draw_accuracy(FcPage *page)
{
    FcChart roc = {
        .title = "ROC curves",
        .caption = "Every cut-off of the held-out forecasts. The diagonal is chance.",
        .x = fc_score_axis("Failures delegated", "false_positive_rate"),
        .y = fc_score_axis("Repairs delegated", "true_positive_rate"),
        .has_diagonal = true,
    };
    g_autofree char *title =
        g_strdup_printf("Calibration, on %s folds", fc_page_about(page, "folds"));
    FcChart calibration = {
        .title = title,
        .caption = "On the diagonal, a forecast can be read as a rate. The balanced model’s is a "
                   "share of votes, made as if half of all bugs were repaired.",
        .x = fc_score_axis("Forecast", "probability"),
        .y = fc_score_axis("Share repaired", "rate"),
        .has_diagonal = true,
        .series = {{"The paper’s model", "blue dots whiskers",
                    curve(page, "calibration", fc_page_about(page, "folds"), "ensemble")},
                   {"One forest", "grey dots",
                    curve(page, "calibration", fc_page_about(page, "folds"), "none")}},
    };

    for (size_t i = 0; i < N_PROTOCOLS; i++)
        roc.series[i] = (FcSeries){protocols[i].words, protocols[i].style,
                                   curve(page, "roc", protocols[i].name, "ensemble")};
    fc_page_add(page, "<div class='pair'>\n");
    fc_chart_draw(page, &roc);
    fc_chart_draw(page, &calibration);
    fc_page_add(page, "</div>\n");
}

static void write_accuracy(FcPage *page)
{
    static const char *const shown[] = {"precision", "recall", "f1", "auc", "program_auc", NULL};
    const cJSON *stratified = fc_repair_score(page, "forest", "stratified"),
                *grouped = fc_repair_score(page, "forest", "grouped");

    fc_page_add(page, "<p>The paper’s folds give F %s and AUC %s.", FC_SCORE(stratified, "f1"),
                FC_SCORE(stratified, "auc"));
    if (grouped)
        fc_page_add(page,
                    " They can put near copies of a bug on both sides of a test. With related bugs "
                    "kept together, F is %s and AUC is %s.",
                    FC_SCORE(grouped, "f1"), FC_SCORE(grouped, "auc"));
    fc_page_add(page, "</p>\n");

    fc_rows_open(page, "<Folds|Precision|Recall|F|AUC|AUC within a program");
    for (size_t i = 0; i < N_PROTOCOLS; i++) {
        const cJSON *score = fc_repair_score(page, "forest", protocols[i].name);
        if (!score)
            continue;
        fc_row_open(page,
                    g_str_equal(protocols[i].name, fc_page_about(page, "folds")) ? "lead" : NULL,
                    protocols[i].words, protocols[i].remark);
        fc_cell_scores(page, score, shown);
    }
    fc_row_open(page, "paper", "Published", "stratified, on other data");
    fc_cell_scores(page, fc_page_published(page, "accuracy"), shown);
    fc_rows_close(page);
    fc_page_excuse(page, "grouped");
    fc_page_excuse(page, "program");
    draw_accuracy(page);
}

static void cell_published(FcPage *page, const char *question, const char *learner)
{
    const cJSON *paper =
        fc_finding_where(page->findings, "published", "question", question, "learner", learner);
    fc_page_add(page, "<td class='paper'>%s</td>", FC_SCORE(paper, "f1"));
}

static bool is_baseline(const cJSON *score)
{
    return cJSON_IsTrue(fc_json_member(score, "baseline"));
}

/* The scores under the page's own protocol, of the baselines or else of the learners. */
static GPtrArray *list_scores(const FcPage *page, bool wants_baselines)
{
    GPtrArray *scores =
        fc_findings_where(page->findings, "score", "folds", fc_page_about(page, "folds"));

    for (guint i = scores->len; i-- > 0;)
        if (is_baseline(scores->pdata[i]) != wants_baselines)
            g_ptr_array_remove_index(scores, i);
    return scores;
}

static void write_baselines(FcPage *page)
{
    static const char *const shown[] = {"precision", "recall", "auc", "f1", NULL};
    g_autoptr(GPtrArray) scores = list_scores(page, true);
    const cJSON *model = fc_repair_score(page, "forest", fc_page_about(page, "folds")),
                *best = fc_findings_best(scores, "auc");

    fc_page_add(
        page, "<p>On %s folds the model’s F differs by %s (%s) from that of delegating every bug.",
        fc_page_about(page, "folds"), FC_CHANGE(model, "f1_gain"), FC_INTERVAL(model, "f1_gain"));
    if (fc_json_number(best, "auc") > 0.5)
        fc_page_add(
            page, " The baseline that ranks best is “%s”, with AUC %s beside the model’s %s (%s).",
            fc_learner_words(fc_json_text(best, "learner")), FC_SCORE(best, "auc"),
            FC_SCORE(model, "auc"), FC_INTERVAL(model, "auc"));
    fc_page_add(page, "</p>\n");

    g_ptr_array_insert(scores, 0, (void *)model);
    fc_rows_open(page, "<Forecast|Precision|Recall|AUC|F||Published F");
    for (size_t i = 0; i < scores->len; i++) {
        const char *name = fc_json_text(scores->pdata[i], "learner");
        fc_row_open(page, i == 0 ? "lead" : NULL,
                    i == 0 ? "The paper’s model" : fc_learner_words(name), fc_learner_remark(name));
        fc_cell_scores(page, scores->pdata[i], shown);
        fc_cell_range(page, i == 0 ? "blue" : "grey", scores->pdata[i], "f1", NAN);
        cell_published(page, i == 0 ? "learners" : "baselines", name);
    }
    fc_rows_close(page);
}

static void write_learner(FcPage *page, const cJSON *own, bool is_model)
{
    const char *name = fc_json_text(own, "learner"), *balance = fc_json_text(own, "balance");
    bool is_lone = !is_model && g_str_equal(name, "forest");

    fc_row_open(page, is_model ? "lead" : NULL,
                is_model  ? "The paper’s model"
                : is_lone ? "One forest"
                          : fc_learner_words(name),
                is_lone ? "never balanced" : NULL);
    for (size_t i = 0; i < N_PROTOCOLS; i++) {
        const cJSON *score = fc_finding_where(page->findings, "score", "learner", name, "balance",
                                              balance, "folds", protocols[i].name);
        fc_page_add(page, "<td>%s <small>AUC %s</small></td>", FC_SCORE(score, "f1"),
                    FC_SCORE(score, "auc"));
    }
    fc_cell_range(
        page, is_model ? "blue" : "grey", own, "f1",
        fc_json_number(fc_repair_score(page, "all-effective", fc_page_about(page, "folds")), "f1"));
    cell_published(page, "learners", is_lone ? NULL : name);
}

static void write_learners(FcPage *page)
{
    g_autoptr(GPtrArray) scores = list_scores(page, false);
    const cJSON *model = g_ptr_array_steal_index(scores, 0), *best = fc_findings_best(scores, "f1");
    const char *name = fc_json_text(best, "learner");

    fc_page_add(
        page,
        "<p>On %s folds the paper’s model has F %s. The best of the others, %s, has %s. The "
        "difference, %s (%s), is %s.</p>\n",
        fc_page_about(page, "folds"), FC_SCORE(model, "f1"),
        g_str_equal(name, "forest") ? "one forest" : fc_learner_words(name), FC_SCORE(best, "f1"),
        FC_CHANGE(best, "f1_gain"), FC_INTERVAL(best, "f1_gain"),
        fc_is_above(best, "f1_gain", 0) || fc_finding_interval(best, "f1_gain").high < 0
            ? "more than noise"
            : "within noise");
    fc_rows_open(page, "<Learner|F, stratified|F, grouped|F, by program||Published F");
    write_learner(page, model, true);
    for (size_t i = 0; i < scores->len; i++)
        write_learner(page, scores->pdata[i], false);
    fc_rows_close(page);
    fc_page_add(
        page,
        "<p class='note wide'>The dots show F on %s folds, from 0 to 1, with its interval. The "
        "upright mark is F for delegating every bug.</p>\n",
        fc_page_about(page, "folds"));
}

static void write_method(FcPage *page)
{
    const cJSON *study = fc_page_study(page);
    const char *source = fc_json_text(study, "label_source");
    double budget = fc_json_number(study, "repair_budget");

    fc_page_add(page, "<dl>\n<dt>Data</dt><dd>%s bugs, %s of them repaired%s%s, with %s feature%s.",
                FC_COUNT(study, "rows"), FC_COUNT(study, "positives"),
                isnan(budget) ? "" : " within ",
                isnan(budget) ? "" : fc_words_duration(budget).text, FC_COUNT(study, "features"),
                fc_plural(fc_json_number(study, "features")));
    if (source)
        fc_page_add(page, " Source of the labels: %s.", source);
    fc_page_left_out(page);
    fc_page_add(
        page,
        " A repair is a patch that passes the tests, which need not make it correct.</dd>\n"
        "<dt>Model</dt><dd>A random forest of %s trees. Where the classes differ by a tenth of the "
        "training rows or more, 100 such forests vote, each grown on the rarer class and as many "
        "of the other. An unknown value becomes the median of the training rows. Seed %.0f.</dd>\n"
        "<dt>Scores</dt><dd>Held-out forecasts are pooled, and one above 0.5 is a yes. AUC is the "
        "chance that a repaired bug outranks another. AUC within a program is the mean of each "
        "program’s own, which recognising programs cannot raise. Pooled AUC runs low when programs "
        "are left out, as each fold then learns a different rate of repair.</dd>\n"
        "<dt>Intervals</dt><dd>95%%, from %s bootstrap samples of the %s %s. They hold the "
        "forecasts "
        "fixed, so they leave out the variation from training again and from other programs. "
        "“Clearly” means outside such an interval. Calibration has Wilson’s intervals, which take "
        "bugs to be independent.</dd>\n"
        "<dt>Published</dt><dd>Le, Le and Lo, <cite>Should Fixing These Failures be Delegated to "
        "Automated Program Repair?</cite>, ISSRE 2015. Its table and labels are not public. Its "
        "figures are here for scale, and nothing on this page reproduces them.</dd>\n</dl>\n",
        FC_COUNT(study, "trees"), fc_json_number(study, "seed"), FC_COUNT(study, "resamples"),
        FC_COUNT(study, "resampled_units"),
        fc_json_number(study, "resampled_units") < fc_json_number(study, "rows") ? "groups"
                                                                                 : "bugs");
}

const FcSection fc_repair_sections[] = {
    {"accuracy", "1. Accuracy", "How good is the forecast?", write_accuracy},
    {"baselines", "2. Baselines", "Does it beat a rule of thumb?", write_baselines},
    {"budgets", "3. Budgets", "Does it hold under a tighter budget?", fc_section_budgets},
    {"features", "4. Features", "What marks a bug that gets repaired?", fc_section_features},
    {"learners", "5. Learners", "Would another learner do better?", write_learners},
    {"training-size", "6. Training size", "How many bugs does it need?", fc_section_training_size},
    {"active-learning", "7. Active learning", "Does choosing the bugs save runs?",
     fc_section_active_learning},
    {"misses", "Misses", "Where is the model most wrong?", fc_section_misses},
    {"next", "Next runs", "Which bugs are most worth running next?", fc_section_next},
    {"method", "Method", "How was this measured?", write_method},
    {0},
};
