/* The defects study's four questions. Known labels stand first, and hindsight beside. */
#include "cli/report/chart.h"
#include "cli/report/defects.h"

enum { N_SIDES = 2, N_FEATURES_SHOWN = 10 };

static const struct {
    const char *name, *title, *colour;
} sides[N_SIDES] = {{"known", "Known at the time", "blue"},
                    {"hindsight", "With hindsight", "orange"}};

static const char *const baselines[] = {"file-length", "copy-last-label"};

static FcWords sets_of(const FcPage *page, const char *role)
{
    return fc_words_sets(fc_page_about(page, role));
}

/* The first of the sides that the table has. */
static size_t first_side(const FcPage *page)
{
    return !g_str_equal(fc_fairest_labels(page), sides[0].name);
}

/* The record of this kind about the same model as `like`, under some labels. */
static const cJSON *twin(const FcPage *page, const char *kind, const char *labels,
                         const cJSON *like)
{
    return fc_finding_where(page->findings, kind, "labels", labels, "sets",
                            fc_json_text(like, "sets"), "learner", fc_json_text(like, "learner"));
}

static int by_falling(const void *first, const void *second, void *name)
{
    double a = fmax(fc_json_number(*(const cJSON *const *)first, name), -INFINITY),
           b = fmax(fc_json_number(*(const cJSON *const *)second, name), -INFINITY);
    return (a < b) - (a > b);
}

static void open_model_row(FcPage *page, const cJSON *score, const char *style)
{
    const char *sets = fc_json_text(score, "sets"), *learner = fc_json_text(score, "learner");

    if (sets)
        fc_row_open(page, style, fc_words_sets(sets).text, NULL);
    else
        fc_row_open(page, "baseline", fc_learner_words(learner), fc_learner_remark(learner));
}

static void write_mcc_bars(FcPage *page, const cJSON *like)
{
    for (size_t side = 0; side < N_SIDES; side++) {
        const cJSON *score = twin(page, "score", sides[side].name, like);
        fc_cell_score(page, score, "mcc");
        fc_cell_bar(page, fc_json_text(like, "sets") ? sides[side].colour : "grey",
                    fc_json_number(score, "mcc"), (FcInterval){-0.1, 1});
    }
}

/* The scores of the page's learner on each set alone, then of the baselines. */
static GPtrArray *list_singles(const FcPage *page)
{
    GPtrArray *scores = fc_findings_where(page->findings, "score", "labels", "hindsight", "learner",
                                          fc_page_about(page, "learner"));

    for (guint i = scores->len; i-- > 0;)
        if (strchr(fc_json_text(scores->pdata[i], "sets"), '+'))
            g_ptr_array_remove_index(scores, i);
    for (size_t i = 0; i < G_N_ELEMENTS(baselines); i++)
        g_ptr_array_add(scores, (void *)fc_defects_score(page, "hindsight", NULL, baselines[i]));
    return scores;
}

static void write_side_by_side(FcPage *page)
{
    static const char *const shown[] = {"precision",         "recall", "f1", "f1_micro", "f1_macro",
                                        "average_precision", "auc",    NULL};
    g_autoptr(GPtrArray) scores = list_singles(page);

    fc_page_add(page,
                "<p>Each release is forecast from those before it, and scored against the final "
                "labels. Only the training labels differ: <em>known</em> ones rest on the fixes "
                "that were out by then, and <em>hindsight</em> ones on all. Only the first says "
                "what a maintainer would have got.</p>\n");
    fc_rows_open(page, "<Metrics|Known MCC||Hindsight MCC|");
    for (size_t i = 0; i < scores->len; i++) {
        open_model_row(page, scores->pdata[i], NULL);
        write_mcc_bars(page, scores->pdata[i]);
    }
    fc_rows_close(page);
    fc_page_tests(page, "hypothesis", NULL);

    fc_page_add(page, "<details><summary>The other scores</summary>\n");
    fc_rows_open(page, "<Metrics|Precision|Recall|F|Micro F|Macro F|Average precision|AUC");
    for (size_t side = first_side(page); side < N_SIDES; side++) {
        fc_row_heading(page, sides[side].title, G_N_ELEMENTS(shown));
        for (size_t i = 0; i < scores->len; i++) {
            open_model_row(page, scores->pdata[i], NULL);
            fc_cell_scores(page, twin(page, "score", sides[side].name, scores->pdata[i]), shown);
        }
    }
    fc_rows_close(page);
    fc_page_add(page,
                "<p class='note'>%s of the tested files are failure-prone, which is the precision "
                "of chance.</p>\n</details>\n",
                FC_PERCENT(fc_page_study(page), "tested_positive_share"));
}

static void list_selections(FcPage *page, const GPtrArray *features, size_t first, size_t end)
{
    fc_rows_open(page, "<Metric|Known: kept||Hindsight: kept||Published");
    for (size_t i = first; i < end; i++) {
        const char *name = fc_json_text(features->pdata[i], "feature");
        const cJSON *paper = fc_finding_where(page->findings, "published", "feature", name);
        fc_row_open(page, NULL, name, fc_feature_words(name));
        for (size_t side = 0; side < N_SIDES; side++) {
            const cJSON *own = fc_finding_where(page->findings, "selection", "labels",
                                                sides[side].name, "feature", name);
            fc_cell(page, FC_PERCENT(own, "share"));
            fc_cell_bar(page, sides[side].colour, fc_json_number(own, "share"), (FcInterval){0, 1});
        }
        fc_page_add(page, "<td class='paper'>%s%s</td>", FC_COUNT(paper, "projects"),
                    paper ? " projects" : "");
    }
    fc_rows_close(page);
}

static void write_selection(FcPage *page)
{
    g_autoptr(GPtrArray) features =
        fc_findings_where(page->findings, "selection", "labels", "hindsight");
    size_t n_shown = MIN(features->len, N_FEATURES_SHOWN);

    fc_page_add(
        page, "<p>Recursive elimination chose among the %u %s metrics, on training releases only.",
        features->len, sets_of(page, "subject").text);
    for (size_t side = first_side(page); side < N_SIDES; side++) {
        g_autoptr(GPtrArray) own =
            fc_findings_where(page->findings, "selection", "labels", sides[side].name);
        const cJSON *best = fc_findings_best(own, "share");
        if (best)
            fc_page_add(page,
                        " With %s labels it kept %.1f on average, and none more often than "
                        "<bdi>%s</bdi> (%s of %s times).",
                        sides[side].name, fc_json_number(best, "mean_size"),
                        fc_json_text(best, "feature"), FC_COUNT(best, "kept"),
                        FC_COUNT(best, "runs"));
        else
            fc_page_add(page,
                        " With %s labels, the training files all had one label, so there was "
                        "nothing to choose by.",
                        sides[side].name);
    }
    fc_page_add(
        page, " Being kept says that a metric serves the model, not that the model is good.</p>\n");
    g_ptr_array_sort_with_data(features, by_falling, (void *)"share");
    list_selections(page, features, 0, n_shown);
    if (n_shown < features->len) {
        fc_page_add(page, "<details><summary>The other %zu</summary>\n", features->len - n_shown);
        list_selections(page, features, n_shown, features->len);
        fc_page_add(page, "</details>\n");
    }
}

static void cell_published(FcPage *page, const cJSON *paper)
{
    fc_page_add(page, "<td class='paper'>%s</td>", FC_SCORE(paper, "mcc"));
}

static void write_learner_spreads(FcPage *page, size_t side)
{
    static const char *const shown[] = {"mean", "deviation", "minimum", "median", "maximum", NULL};
    g_autoptr(GPtrArray) spreads =
        fc_findings_where(page->findings, "spread", "labels", sides[side].name, "sets",
                          fc_page_about(page, "subject"), "score", "mcc");

    fc_row_heading(page, sides[side].title, 8);
    for (size_t i = 0; i < spreads->len; i++) {
        const cJSON *spread = spreads->pdata[i];
        fc_row_open(page, spread == fc_findings_best(spreads, "mean") ? "lead" : NULL,
                    fc_learner_words(fc_json_text(spread, "learner")), NULL);
        fc_cell_scores(page, spread, shown);
        fc_cell_box(page, sides[side].colour, spread, (FcInterval){-1, 1});
        cell_published(page, side == 0 ? NULL
                                       : fc_finding_where(page->findings, "published", "sets",
                                                          fc_page_about(page, "subject"), "learner",
                                                          fc_json_text(spread, "learner")));
    }
}

static void write_learner_grid(FcPage *page)
{
    g_autoptr(GPtrArray) scores = fc_findings_where(page->findings, "score", "labels", "hindsight");
    const char *last_sets = NULL;

    fc_page_add(page, "<details><summary>Every learner on the other sets</summary>\n");
    fc_rows_open(page, "<Learner|Known MCC||Hindsight MCC||Published");
    for (size_t i = 0; i < scores->len; i++) {
        const char *sets = fc_json_text(scores->pdata[i], "sets"),
                   *learner = fc_json_text(scores->pdata[i], "learner");
        if (!sets || strchr(sets, '+') || g_str_equal(sets, fc_page_about(page, "subject")))
            continue;
        if (g_strcmp0(sets, last_sets) != 0)
            fc_row_heading(page, fc_words_sets(sets).text, 6);
        last_sets = sets;
        fc_row_open(page, NULL, fc_learner_words(learner), NULL);
        write_mcc_bars(page, scores->pdata[i]);
        cell_published(page, twin(page, "published", NULL, scores->pdata[i]));
    }
    fc_rows_close(page);
    fc_page_add(page, "</details>\n");
}

static void write_best_learner(FcPage *page, const char *labels)
{
    g_autoptr(GPtrArray) scores = fc_findings_where(page->findings, "score", "labels", labels,
                                                    "sets", fc_page_about(page, "subject"));
    g_autoptr(GPtrArray) tests =
        fc_findings_where(page->findings, "comparison", "labels", labels, "question", "learners");
    const cJSON *best = fc_findings_best(scores, "mcc");
    const char *name = fc_json_text(best, "learner");
    size_t n_beaten = 0;

    for (size_t i = 0; best && i < tests->len; i++)
        n_beaten += fc_is_significant(tests->pdata[i]) &&
                    (g_str_equal(fc_json_text(tests->pdata[i], "learner"), name) ||
                     g_str_equal(fc_json_text(tests->pdata[i], "other_learner"), name));
    if (best)
        fc_page_add(
            page,
            " With %s labels the best is “%s”, at %s, significantly above %s of the other %u.",
            labels, fc_learner_words(name), FC_SCORE(best, "mcc"),
            fc_words_tally((double)n_beaten).text, scores->len - 1);
}

static void write_learners(FcPage *page)
{
    fc_page_add(page, "<p>The learners are compared by MCC on the %s metrics.",
                sets_of(page, "subject").text);
    for (size_t side = first_side(page); side < N_SIDES; side++)
        write_best_learner(page, sides[side].name);
    fc_page_add(page, "</p>\n");
    fc_rows_open(page, "<Learner|Mean|SD|Least|Median|Most||Published");
    for (size_t side = first_side(page); side < N_SIDES; side++)
        write_learner_spreads(page, side);
    fc_rows_close(page);
    fc_page_add(
        page,
        "<p class='note wide'>The boxes show the %ss’ quartiles and extremes, from −1 to 1.</p>\n"
        "<details><summary>Every pair of learners</summary>\n",
        fc_page_about(page, "unit"));
    fc_page_tests(page, "learners", NULL);
    fc_page_add(page, "</details>\n");
    if (fc_page_about(page, "rival"))
        write_learner_grid(page);
}

static void write_overlap(FcPage *page)
{
    const cJSON *fairest = fc_finding_where(page->findings, "overlap");
    g_autofree char *first = g_strconcat(sets_of(page, "subject").text, " alone", NULL),
                    *other = g_strconcat(sets_of(page, "rival").text, " alone", NULL);

    fc_page_add(page,
                "<p>The tested releases hold %s failure-prone files, counting a file at each. With "
                "%s labels, the %s model "
                "finds %s that the %s model misses, and misses %s that it finds. Both find %s, and "
                "neither finds %s. False alarms are not counted here.</p>\n<div class='pair'>\n",
                FC_COUNT(fairest, "positives"), fc_json_text(fairest, "labels"),
                sets_of(page, "subject").text, FC_COUNT(fairest, "only_first"),
                sets_of(page, "rival").text, FC_COUNT(fairest, "only_other"),
                FC_COUNT(fairest, "both"), FC_COUNT(fairest, "neither"));
    for (size_t side = first_side(page); side < N_SIDES; side++) {
        const cJSON *overlap =
            fc_finding_where(page->findings, "overlap", "labels", sides[side].name);
        double n = fc_json_number(overlap, "positives");
        FcSlice slices[] = {{"both", "grey", fc_json_number(overlap, "both") / n},
                            {first, "green", fc_json_number(overlap, "only_first") / n},
                            {other, "paper", fc_json_number(overlap, "only_other") / n},
                            {"neither", "pale", fc_json_number(overlap, "neither") / n}};
        fc_chart_shares(page, sides[side].title, slices, G_N_ELEMENTS(slices));
    }
    fc_page_add(page, "</div>\n");
}

static void write_best_hybrid(FcPage *page, const char *labels)
{
    g_autoptr(GPtrArray) scores = fc_findings_where(page->findings, "score", "labels", labels,
                                                    "learner", fc_page_about(page, "learner"));
    const cJSON *best = fc_findings_best(scores, "mcc");
    const char *sets = fc_json_text(best, "sets");
    const cJSON *test =
        fc_finding_where(page->findings, "comparison", "question", "hybrids", "labels", labels,
                         "sets", sets, "other_sets", fc_page_about(page, "rival"));

    fc_page_add(page, "With %s labels the best is %s, at MCC %s", labels, fc_words_sets(sets).text,
                FC_SCORE(best, "mcc"));
    if (test)
        fc_page_add(page, ", which differs from %s alone by %s (%s)", sets_of(page, "rival").text,
                    FC_CHANGE(test, "difference"), fc_significance_words(test));
    fc_page_add(page, ". ");
}

static void write_hybrids(FcPage *page)
{
    g_autoptr(GPtrArray) scores =
        fc_findings_where(page->findings, "score", "labels", fc_fairest_labels(page), "learner",
                          fc_page_about(page, "learner"));

    fc_page_add(page, "<p>");
    for (size_t side = first_side(page); side < N_SIDES; side++)
        write_best_hybrid(page, sides[side].name);
    fc_page_add(page, "The best of %u owes some of its score to luck.</p>\n", scores->len);
    for (size_t i = 0; i < G_N_ELEMENTS(baselines); i++)
        g_ptr_array_add(
            scores, (void *)fc_defects_score(page, fc_fairest_labels(page), NULL, baselines[i]));
    g_ptr_array_sort_with_data(scores, by_falling, (void *)"mcc");

    fc_rows_open(page, "<Metrics|Known MCC||Hindsight MCC||Published");
    for (size_t i = 0; i < scores->len; i++) {
        const char *sets = fc_json_text(scores->pdata[i], "sets");
        open_model_row(page, scores->pdata[i],
                       g_strcmp0(sets, fc_page_about(page, "rival")) == 0 ? "lead" : NULL);
        write_mcc_bars(page, scores->pdata[i]);
        cell_published(page, fc_finding_where(page->findings, "published", "question", "hybrids",
                                              "sets", sets));
    }
    fc_rows_close(page);
    fc_page_add(page,
                "<p class='note'>The published means are with hindsight, and each project’s best "
                "learner.</p>\n"
                "<details><summary>Each against %s alone</summary>\n",
                sets_of(page, "rival").text);
    fc_page_tests(page, "hybrids", fc_page_about(page, "rival"));
    fc_page_add(page, "</details>\n");
}

static void write_recipe(FcPage *page)
{
    static const char *const choices[][2] = {
        {"scaling", "Scaling"}, {"balance", "Balancing"}, {"kernel", "The SVM’s kernel"}};
    const cJSON *study = fc_page_study(page);

    fc_page_add(page, "<dt>Model</dt><dd>%s, except in question 2. A forest has %s trees.",
                fc_learner_words(fc_page_about(page, "learner")), FC_COUNT(study, "trees"));
    for (size_t i = 0; i < G_N_ELEMENTS(choices); i++)
        if (fc_page_about(page, choices[i][0]))
            fc_page_add(page, " %s: %s.", choices[i][1], fc_page_about(page, choices[i][0]));
    if (cJSON_IsTrue(fc_json_member(study, "selects")))
        fc_page_add(page, " Features are selected for every fit.");
    if (fc_json_number(study, "draws") > 0)
        fc_page_add(page, " The rest is chosen by a random search of %s draws.",
                    FC_COUNT(study, "draws"));
    else
        fc_page_add(page, " Nothing is tuned.");
    fc_page_add(page, " The SVM learns from the latest %s rows at most. Seed %.0f.</dd>\n",
                FC_COUNT(study, "kernel_rows"), fc_json_number(study, "seed"));
}

static void write_method(FcPage *page)
{
    const cJSON *study = fc_page_study(page);

    fc_page_add(page,
                "<dl>\n<dt>Data</dt><dd>%s rows, each a file at a release, with %s features. %s "
                "are failure-prone.",
                FC_COUNT(study, "rows"), FC_COUNT(study, "features"), FC_COUNT(study, "positives"));
    fc_page_left_out(page);
    fc_page_add(
        page,
        " A defect that has not been fixed yet is in no label, so late releases look cleaner than "
        "they are.</dd>\n"
        "<dt>Metrics</dt><dd>PDG metrics describe an Ansible file’s dependence graph, ICO metrics "
        "its "
        "text, and code metrics a C file. Delta metrics are their change since the last release, "
        "and process metrics count the commits and authors in between.</dd>\n");
    write_recipe(page);
    fc_page_add(
        page,
        "<dt>Scores</dt><dd>%s releases of %s project%s were tested, spread evenly over those that "
        "have files of both labels. Means are over %ss. A forecast above 0.5 is a yes. MCC is its "
        "correlation with the labels, and counts as 0 where all files get one answer.</dd>\n"
        "<dt>Published</dt><dd>Pontillo et al., <cite>Infrastructure-as-Code Defect Prediction "
        "Using "
        "Program Dependence Graph Metrics</cite>, 2023. The means are from its replication "
        "package: "
        "%s projects, with hindsight labels.</dd>\n</dl>\n",
        FC_COUNT(study, "tested_releases"), FC_COUNT(study, "projects"),
        fc_plural(fc_json_number(study, "projects")), fc_page_about(page, "unit"),
        FC_COUNT(fc_page_published(page, "study"), "projects"));
}

const FcSection fc_defects_sections[] = {
    {"labels", "Known and hindsight", "What could have been known?", write_side_by_side},
    {"selection", "1. Metrics", "Which metrics predict?", write_selection},
    {"learners", "2. Learners", "Which learner is best?", write_learners},
    {"overlap", "3. Overlap", "Do the models find different defects?", write_overlap},
    {"hybrids", "4. Hybrids", "Does a mix of metrics win?", write_hybrids},
    {"projects", "Projects", "How does each project fare?", fc_section_projects},
    {"method", "Method", "How was this measured?", write_method},
    {0},
};
