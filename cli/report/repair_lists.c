/* The repair study's lists: of features, of misses, and of bugs to run next. */
#include "cli/report/chart.h"
#include "cli/report/repair.h"

enum { N_FEATURES_SHOWN = 10 };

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

void fc_section_features(FcPage *page)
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

void fc_section_misses(FcPage *page)
{
    g_autoptr(GPtrArray) misses = fc_findings_where(page->findings, "miss");

    if (misses->len == 0) {
        fc_page_add(page,
                    "<p>On %s folds it called every bug rightly. Check that no feature depends "
                    "on the outcome.</p>\n",
                    fc_page_about(page, "folds"));
        return;
    }
    fc_page_add(page,
                "<p>These are its most confident mistakes on %s folds, at most one from a group. "
                "They are the place to look for a missing feature or a wrong label.</p>\n",
                fc_page_about(page, "folds"));
    list_bugs(page, misses, true);
}

void fc_section_next(FcPage *page)
{
    g_autoptr(GPtrArray) bugs = fc_findings_where(page->findings, "next");

    fc_page_add(
        page,
        "<p>Of the %s without a label, a forest trained on all the others is least sure of "
        "these, at most one from a group. Question 7 shows what choosing this way gains.</p>\n",
        FC_COUNT(fc_page_study(page), "unlabelled_rows"));
    list_bugs(page, bugs, false);
    fc_page_add(page, "<p class='note'>A bug with few known features may be uncertain for that "
                      "reason alone. One that aborted needs its set-up mended first.</p>\n");
}
