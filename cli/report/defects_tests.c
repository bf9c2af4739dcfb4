/* The defects study's paired tests, as a table. */
#include "cli/report/defects.h"

static char *name_contender(const char *sets, const char *learner, bool by_learner)
{
    return g_strdup(by_learner || !sets ? fc_learner_words(learner) : fc_words_sets(sets).text);
}

static void write_test_cells(FcPage *page, const cJSON *test)
{
    fc_page_add(page, fc_is_significant(test) ? "<td><b>%s</b>" : "<td>%s",
                FC_CHANGE(test, "difference"));
    if (test)
        fc_page_add(page, " <small>d&nbsp;%s, δ&nbsp;%s</small>", FC_SCORE(test, "cohens_d"),
                    FC_SCORE(test, "cliffs_delta"));
    fc_page_add(page, "</td>");
    fc_cell(page, fc_words_p(fc_json_number(test, "p_adjusted")).text);
}

void fc_page_tests(FcPage *page, const char *question, const char *other_sets)
{
    g_autoptr(GPtrArray) tests = fc_findings_where(page->findings, "comparison", "question",
                                                   question, "labels", "hindsight");
    bool by_learner = g_str_equal(question, "learners");

    if (tests->len == 0)
        return;
    fc_rows_open(page, "<Paired test on MCC|Known: difference|p|Hindsight: difference|p");
    for (size_t i = 0; i < tests->len; i++) {
        const cJSON *test = tests->pdata[i];
        const char *sets = fc_json_text(test, "sets"), *learner = fc_json_text(test, "learner"),
                   *their_sets = fc_json_text(test, "other_sets"),
                   *their_learner = fc_json_text(test, "other_learner");
        if (other_sets && g_strcmp0(their_sets, other_sets) != 0)
            continue;
        g_autofree char *first = name_contender(sets, learner, by_learner),
                        *second = name_contender(their_sets, their_learner, by_learner),
                        *against = g_strconcat("against: ", second, NULL);
        fc_row_open(page, NULL, first, against);
        write_test_cells(page, fc_finding_where(page->findings, "comparison", "question", question,
                                                "labels", "known", "sets", sets, "learner", learner,
                                                "other_sets", their_sets, "other_learner",
                                                their_learner));
        write_test_cells(page, test);
    }
    fc_rows_close(page);
    fc_page_add(
        page,
        "<p class='note'>Wilcoxon’s test, paired by %s, with p corrected for %s test%s. Bold "
        "is p &lt; 0.05. d is Cohen’s, and δ is Cliff’s.%s</p>\n",
        fc_page_about(page, "unit"), FC_COUNT(tests->pdata[0], "tests"),
        fc_plural(fc_json_number(tests->pdata[0], "tests")),
        !fc_has_power(tests->pdata[0]) ? " With so few pairs, no difference could reach that."
        : g_str_equal(fc_page_about(page, "unit"), "release")
            ? " Neighbouring releases are alike, so these p-values are too small."
            : "");
}
