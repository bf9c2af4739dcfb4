/* The seven questions on the repair study's page, and what follows them. */
#include "cli/report/chart.h"
#include "cli/report/studies.h"
#include "forest/learners/scores.h"

enum { N_FEATURES_SHOWN = 10, N_PROTOCOLS = 3 };

static const struct {
    const char *name, *words, *remark, *style;
} protocols[N_PROTOCOLS] = {
    {"stratified", "Stratified", "the paper’s ten folds", "orange dashed"},
    {"grouped", "Grouped", "related bugs kept together", "blue"},
    {"program", "By program", "one left out at a time", "green"},
};

static const char *folds_of(const FcPage *page)
{
    return fc_json_text(fc_page_study(page), "folds");
}

static const cJSON *published(const FcPage *page, const char *question)
{
    return fc_finding_where(page->findings, "published", "question", question);
}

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
    g_autofree char *title = g_strdup_printf("Calibration, on %s folds", folds_of(page));
    FcChart calibration = {
        .title = title,
        .caption = "On the diagonal, a forecast can be read as a rate. The balanced model’s is a "
                   "share of votes, made as if half of all bugs were repaired.",
        .x = fc_score_axis("Forecast", "probability"),
        .y = fc_score_axis("Share repaired", "rate"),
        .has_diagonal = true,
        .series = {{"The paper’s model", "blue dots whiskers",
                    curve(page, "calibration", folds_of(page), "ensemble")},
                   {"One forest", "grey dots dashed",
                    curve(page, "calibration", folds_of(page), "none")}},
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
        fc_row_open(page, g_str_equal(protocols[i].name, folds_of(page)) ? "lead" : NULL,
                    protocols[i].words, protocols[i].remark);
        fc_cell_scores(page, score, shown);
    }
    fc_row_open(page, "paper", "Published", "stratified, on other data");
    fc_cell_scores(page, published(page, "accuracy"), shown);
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
    GPtrArray *scores = fc_findings_where(page->findings, "score", "folds", folds_of(page));

    for (guint i = scores->len; i-- > 0;)
        if (is_baseline(scores->pdata[i]) != wants_baselines)
            g_ptr_array_remove_index(scores, i);
    return scores;
}

static void write_baselines(FcPage *page)
{
    static const char *const shown[] = {"precision", "recall", "auc", "f1", NULL};
    g_autoptr(GPtrArray) scores = list_scores(page, true);
    const cJSON *model = fc_repair_score(page, "forest", folds_of(page)),
                *best = fc_findings_best(scores, "auc");

    fc_page_add(
        page, "<p>On %s folds the model’s F differs by %s (%s) from that of delegating every bug.",
        folds_of(page), FC_CHANGE(model, "f1_gain"), FC_INTERVAL(model, "f1_gain"));
    if (fc_json_number(best, "auc") > 0.5)
        fc_page_add(
            page, " The baseline that ranks best is “%s”, with AUC %s. The model’s %s is %s.",
            fc_learner_words(fc_json_text(best, "learner")), FC_SCORE(best, "auc"),
            FC_SCORE(model, "auc"),
            fc_is_above(model, "auc", fc_json_number(best, "auc")) ? "clearly above that"
                                                                   : "not clearly above that");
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

static void write_budgets(FcPage *page)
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
            "<p>Here a bug counts as repaired only within a budget. Over %u budget%s, on %s "
            "folds, F lies between %s and %s. Balancing clearly helps at %.0f of them, and "
            "clearly harms at %.0f.</p>\n",
            all->len, fc_plural(all->len), folds_of(page), fc_words_score(lowest).text,
            fc_words_score(highest).text, n_helped, n_harmed);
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
                FC_PERCENT(published(page, "balancing"), "largest_relative_gain"));
}

static const cJSON *published_rank(const FcPage *page, const cJSON *feature)
{
    return fc_finding_where(page->findings, "published", "feature",
                            fc_json_text(feature, "feature"));
}

static void list_features(FcPage *page, const GPtrArray *features, size_t first, size_t end)
{
    FcInterval scale = {0, fc_json_number(fc_findings_best(features, "fisher"), "fisher")};

    fc_rows_open(page,
                 "<Feature|Fisher score||Mean if repaired|Mean if not|Known for|Published rank");
    for (size_t i = first; i < end; i++) {
        const cJSON *feature = features->pdata[i];
        const char *name = fc_json_text(feature, "feature");
        double score = fc_json_number(feature, "fisher");
        if (isnan(score) && !isnan(fc_json_number(feature, "rank")))
            score = INFINITY;
        fc_row_open(page, NULL, name, fc_feature_words(name));
        fc_page_add(page,
                    isinf(score)   ? "<td>∞</td>"
                    : isnan(score) ? "<td>–</td>"
                                   : "<td>%.3f</td>",
                    score);
        fc_cell_bar(page, "blue", score, scale);
        fc_cell(page, FC_COUNT(feature, "mean_positive"));
        fc_cell(page, FC_COUNT(feature, "mean_negative"));
        fc_cell(page, FC_COUNT(feature, "rows"));
        fc_page_add(page, "<td class='paper'>%s</td>",
                    FC_COUNT(published_rank(page, feature), "rank"));
    }
    fc_rows_close(page);
}

static void write_features(FcPage *page)
{
    g_autoptr(GPtrArray) features = fc_findings_where(page->findings, "feature");
    g_autoptr(GPtrArray) paper =
        fc_findings_where(page->findings, "published", "question", "features");
    size_t n_shown = MIN(features->len, N_FEATURES_SHOWN);
    const cJSON *best = features->pdata[0];
    const char *name = fc_json_text(best, "feature"), *words = fc_feature_words(name);

    if (!isnan(fc_json_number(best, "rank")))
        fc_page_add(
            page,
            "<p>Taken alone, <bdi>%s</bdi>%s%s%s parts the bugs best. Its mean is %s for the "
            "repaired and %s for the others, over the %s bugs for which it is known.</p>\n",
            name, words ? " (" : "", words ? words : "", words ? ")" : "",
            FC_COUNT(best, "mean_positive"), FC_COUNT(best, "mean_negative"),
            FC_COUNT(best, "rows"));
    list_features(page, features, 0, n_shown);
    if (n_shown < features->len) {
        fc_page_add(page, "<details><summary>The other %zu</summary>\n", features->len - n_shown);
        list_features(page, features, n_shown, features->len);
        fc_page_add(page, "</details>\n");
    }
    fc_page_add(page, "<p class='note'>A feature that never varies, or is known for fewer than two "
                      "bugs of a label, has no score. A high score can also come from marking out "
                      "one program.</p>\n<p class='note paper'>Published, best first:");
    for (size_t i = 0; i < paper->len; i++)
        fc_page_add(page, " %s%s", fc_json_text(paper->pdata[i], "feature"),
                    i + 1 < paper->len ? "," : ".");
    fc_page_add(page, "</p>\n");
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
    fc_cell_range(page, is_model ? "blue" : "grey", own, "f1",
                  fc_json_number(fc_repair_score(page, "all-effective", folds_of(page)), "f1"));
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
        folds_of(page), FC_SCORE(model, "f1"),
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
        folds_of(page));
}

static FcAxis share_axis(const char *title, double low, double high)
{
    return (FcAxis){
        .title = title, .field = "share", .low = low, .high = high, .say = fc_words_percent};
}

static void write_training_size(FcPage *page)
{
    g_autoptr(GPtrArray) sizes = fc_findings_where(page->findings, "training-size");
    const cJSON *first = sizes->pdata[0], *last = sizes->pdata[sizes->len - 1];
    const char *folds = folds_of(page);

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

static void write_active_learning(FcPage *page)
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
        folds_of(page), FC_SCORE(drawn, "f1"), FC_COUNT(chosen, "samples"),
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

static void list_bugs(FcPage *page, const GPtrArray *bugs, bool has_labels)
{
    fc_rows_open(page, has_labels ? "<Bug|<Outcome|Forecast||Features known"
                                  : "<Bug|<So far|Forecast||Features known");
    for (size_t i = 0; i < bugs->len; i++) {
        const cJSON *bug = bugs->pdata[i];
        const char *id = fc_json_text(bug, "id"), *status = fc_json_text(bug, "status");
        g_autofree char *line = g_strdup_printf("line %.0f", fc_json_number(bug, "line"));
        if (has_labels)
            status = fc_json_number(bug, "label") == 1 ? "repaired" : "not repaired";
        fc_row_open(page, NULL, id ? id : line, NULL);
        fc_page_add(page, "<td class='left'>%s</td>", status ? status : "–");
        fc_cell_score(page, bug, "probability");
        fc_cell_range(page, "blue", bug, "probability", 0.5);
        fc_cell(page, FC_COUNT(bug, "known_features"));
    }
    fc_rows_close(page);
}

static void write_misses(FcPage *page)
{
    g_autoptr(GPtrArray) misses = fc_findings_where(page->findings, "miss");

    if (misses->len == 0) {
        fc_page_add(page,
                    "<p>On %s folds it called every bug rightly. Check that no feature depends "
                    "on the outcome.</p>\n",
                    folds_of(page));
        return;
    }
    fc_page_add(page,
                "<p>These are its most confident mistakes on %s folds, at most one from a group. "
                "They are the place to look for a missing feature or a wrong label.</p>\n",
                folds_of(page));
    list_bugs(page, misses, true);
}

static void write_next(FcPage *page)
{
    g_autoptr(GPtrArray) bugs = fc_findings_where(page->findings, "next");

    fc_page_add(
        page,
        "<p>Of the %s without a label, a forest trained on all the others is least sure of "
        "these, at most one from a group. Question 7 shows what choosing this way gains.</p>\n",
        FC_COUNT(fc_page_study(page), "unlabelled_rows"));
    list_bugs(page, bugs, false);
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
    {"budgets", "3. Budgets", "Does it hold under a tighter budget?", write_budgets},
    {"features", "4. Features", "What marks a bug that gets repaired?", write_features},
    {"learners", "5. Learners", "Would another learner do better?", write_learners},
    {"training-size", "6. Training size", "How many bugs does it need?", write_training_size},
    {"active-learning", "7. Active learning", "Does choosing the bugs save runs?",
     write_active_learning},
    {"misses", "Misses", "Where is the model most wrong?", write_misses},
    {"next", "Next runs", "Which bugs are most worth running next?", write_next},
    {"method", "Method", "How was this measured?", write_method},
    {0},
};
