/* The opening of the defects study's page: its verdict, in plain words. */
#include "cli/report/defects.h"

FcWords fc_words_sets(const char *sets)
{
    g_autoptr(GString) text = g_string_new(sets);
    FcWords words;

    g_string_replace(text, "pdg", "PDG", 0);
    g_string_replace(text, "ico", "ICO", 0);
    g_string_replace(text, "+", " + ", 0);
    g_strlcpy(words.text, text->str, sizeof words.text);
    return words;
}

static const cJSON *model(const FcPage *page, const char *labels, const char *role)
{
    return fc_defects_score(page, labels, fc_page_about(page, role),
                            fc_page_about(page, "learner"));
}

/* Whether the subject adds to its rival or, where it has none, beats file length. */
static const cJSON *main_test(const FcPage *page, const char *labels)
{
    return fc_page_about(page, "rival")
               ? fc_finding_where(page->findings, "comparison", "question", "hypothesis", "labels",
                                  labels, "sets", fc_page_about(page, "hybrid"))
               : fc_finding_where(page->findings, "comparison", "question", "hypothesis", "labels",
                                  labels, "other_learner", "file-length");
}

static bool helps(const cJSON *test)
{
    return fc_is_significant(test) && fc_json_number(test, "difference") > 0;
}

static const cJSON *best_model(const FcPage *page, const char *labels)
{
    g_autoptr(GPtrArray) scores = fc_findings_where(page->findings, "score", "labels", labels,
                                                    "learner", fc_page_about(page, "learner"));
    return fc_findings_best(scores, "mcc");
}

static bool loses_to(const FcPage *page, const char *labels, const char *baseline)
{
    return fc_json_number(fc_defects_score(page, labels, NULL, baseline), "mcc") >
           fc_json_number(best_model(page, labels), "mcc");
}

static char *headline(const FcPage *page)
{
    const char *labels = fc_fairest_labels(page), *subject = fc_page_about(page, "subject");
    const cJSON *test = main_test(page, labels);
    bool is_fair = g_str_equal(labels, "known");
    const char *verdict = !test         ? "could not be tested here"
                          : helps(test) ? is_fair ? "help" : "help in hindsight"
                          : helps(main_test(page, "hindsight")) ? "help only in hindsight"
                          : fc_is_significant(test)             ? "do not help"
                                                                : "are not shown to help";
    char *text = g_strdup_printf(
        "%s metrics %s%s", g_str_equal(subject, "pdg") ? "Graph" : fc_words_sets(subject).text,
        verdict,
        !loses_to(page, labels, "file-length") ? ""
        : helps(test)                          ? ", but file length alone scores higher"
                                               : ", and file length alone scores higher");

    text[0] = g_ascii_toupper(text[0]);
    return text;
}

static void write_test(FcPage *page, const char *labels)
{
    const cJSON *test = main_test(page, labels);

    fc_page_add(
        page, "a model of the %s metrics has a mean MCC of %s, where 0 is chance and 1 is perfect.",
        fc_words_sets(fc_page_about(page, "subject")).text,
        FC_SCORE(model(page, labels, "subject"), "mcc"));
    if (test && fc_page_about(page, "rival"))
        fc_page_add(
            page,
            " Adding them to the %s metrics changes MCC by %s, which is %s (corrected p %s%s, "
            "over %s %s%s).",
            fc_words_sets(fc_page_about(page, "rival")).text, FC_CHANGE(test, "difference"),
            fc_is_significant(test) ? "significant" : "not significant",
            fc_json_number(test, "p_adjusted") < 0.001 ? "" : "= ",
            fc_words_p(fc_json_number(test, "p_adjusted")).text, FC_COUNT(test, "n"),
            fc_page_about(page, "unit"), fc_plural(fc_json_number(test, "n")));
}

static void write_baseline(FcPage *page, const char *labels, const char *name, const char *words)
{
    const cJSON *score = fc_defects_score(page, labels, NULL, name);

    if (!isnan(fc_json_number(score, "mcc")))
        fc_page_add(page, " %s scores %s.", words, FC_SCORE(score, "mcc"));
}

static void write_finding(FcPage *page)
{
    bool is_fair = g_str_equal(fc_fairest_labels(page), "known");

    if (is_fair) {
        fc_page_add(page,
                    "<p class='finding'>Trained only on the fixes that were out at each release, ");
        write_test(page, "known");
        write_baseline(page, "known", "file-length", "Flagging the longer half of the files");
        fc_page_add(page, "</p>\n");
    }
    fc_page_add(page, "<p class='finding'>With hindsight, as in the paper, ");
    if (is_fair)
        fc_page_add(page, "the same model scores %s.",
                    FC_SCORE(model(page, "hindsight", "subject"), "mcc"));
    else
        write_test(page, "hindsight");
    if (!isnan(fc_json_number(fc_page_study(page), "future_share")))
        fc_page_add(page,
                    " But %s of the failure-prone files in its latest training release owe that "
                    "label to a fix that was still to come.",
                    FC_PERCENT(fc_page_study(page), "future_share"));
    write_baseline(page, "hindsight", "copy-last-label", "Copying each file’s last label");
    fc_page_add(page, "</p>\n");
}

static void write_tile(FcPage *page, const char *label, const char *sets, const char *learner)
{
    const cJSON *score = fc_defects_score(page, fc_fairest_labels(page), sets, learner);
    g_autofree char *figure = g_strconcat("MCC ", FC_SCORE(score, "mcc"), NULL);

    if (isnan(fc_json_number(score, "mcc")))
        return;
    if (g_str_equal(fc_fairest_labels(page), "known"))
        fc_page_tile(page, label, figure, "with labels known at the time<br>%s with hindsight",
                     FC_SCORE(fc_defects_score(page, "hindsight", sets, learner), "mcc"));
    else
        fc_page_tile(page, label, figure, "with hindsight");
}

char *fc_write_defects_page(FcPage *page)
{
    static const char *const roles[] = {"subject", "rival"}, *const baselines[] = {
                                                                 "file-length", "copy-last-label"};
    g_autofree char *finding = headline(page);
    const char *labels = fc_fairest_labels(page);

    fc_page_open(page, "Can failure-prone files be forecast?", fc_page_about(page, "table"),
                 finding);
    write_finding(page);
    fc_page_add(page, "<div class='tiles'>\n");
    for (size_t i = 0; i < G_N_ELEMENTS(roles); i++) {
        g_autofree char *label =
            g_strconcat(fc_words_sets(fc_page_about(page, roles[i])).text, " metrics", NULL);
        label[0] = g_ascii_toupper(label[0]);
        write_tile(page, label, fc_page_about(page, roles[i]), fc_page_about(page, "learner"));
    }
    for (size_t i = 0; i < G_N_ELEMENTS(baselines); i++)
        write_tile(page, fc_learner_words(baselines[i]), NULL, baselines[i]);
    fc_page_add(page, "</div>\n");
    fc_page_excuse(page, "graph");
    fc_page_excuse(page, "known");
    fc_page_sections(page, fc_defects_sections);
    fc_page_close(page);
    return g_strdup_printf("%s\nWith %s labels their MCC is %s, and file length's is %s.", finding,
                           labels, FC_SCORE(model(page, labels, "subject"), "mcc"),
                           FC_SCORE(fc_defects_score(page, labels, NULL, "file-length"), "mcc"));
}
