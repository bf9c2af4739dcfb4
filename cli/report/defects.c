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
    return fc_is_significant(test) && fc_json_number(test, "difference") > 0 &&
           fc_json_number(test, "rank_biserial") > 0;
}

/* Whether file length scores above every learner on every set. */
static bool length_wins(const FcPage *page, const char *labels)
{
    g_autoptr(GPtrArray) scores = fc_findings_where(page->findings, "score", "labels", labels);
    double length = fc_json_number(fc_defects_score(page, labels, NULL, "file-length"), "mcc");

    for (size_t i = 0; i < scores->len; i++)
        if (fc_json_text(scores->pdata[i], "sets") &&
            fc_json_number(scores->pdata[i], "mcc") >= length)
            return false;
    return !isnan(length);
}

/* Neighbouring releases are alike, so a test that pairs them proves less than its p-value says. */
static bool pairs_releases(const FcPage *page)
{
    return g_str_equal(fc_page_about(page, "unit"), "release");
}

/* Below this, Cliff's delta is by convention negligible. */
#define SMALL_DELTA 0.147

static void append_verdict(GString *text, const FcPage *page, const cJSON *test)
{
    bool is_fair = g_str_equal(fc_fairest_labels(page), "known");
    const cJSON *passed = helps(test) ? test : main_test(page, "hindsight");

    if (!helps(passed)) {
        g_string_append(text, !test                     ? " could not be tested here"
                              : fc_is_significant(test) ? " do not help"
                                                        : " are not shown to help");
        return;
    }
    g_string_append(text, pairs_releases(page) ? " seem to help" : " help");
    if (passed != test || !is_fair)
        g_string_append(text, is_fair ? " only in hindsight" : " in hindsight");
    else if (fc_json_number(test, "cliffs_delta") < SMALL_DELTA)
        g_string_append(text, " a little");
}

static char *headline(const FcPage *page)
{
    const char *labels = fc_fairest_labels(page), *subject = fc_page_about(page, "subject");
    const cJSON *test = main_test(page, labels);
    GString *text =
        g_string_new(g_str_equal(subject, "pdg") ? "Graph" : fc_words_sets(subject).text);

    text->str[0] = g_ascii_toupper(text->str[0]);
    append_verdict(g_string_append(text, " metrics"), page, test);
    if (length_wins(page, labels))
        g_string_append_printf(text, ", %s file length alone beats every model",
                               helps(test) ? "but" : "and");
    return g_string_free(text, false);
}

/* The first mention of a set says what it is. */
static const char *introduce(const FcPage *page, const char *role)
{
    const char *set = fc_page_about(page, role);
    return g_str_equal(set, "pdg")   ? "dependence-graph (PDG)"
           : g_str_equal(set, "ico") ? "plain code (ICO)"
                                     : set;
}

static void write_test(FcPage *page, const char *labels)
{
    const cJSON *test = main_test(page, labels);

    fc_page_add(
        page, "a model of the %s metrics has a mean MCC of %s, where 0 is chance and 1 is perfect.",
        introduce(page, "subject"), FC_SCORE(model(page, labels, "subject"), "mcc"));
    if (test && fc_page_about(page, "rival"))
        fc_page_add(
            page, " Adding them to the %s metrics changes MCC by %s, which over %s %s%s is %s.",
            introduce(page, "rival"), FC_CHANGE(test, "difference"), FC_COUNT(test, "n"),
            fc_page_about(page, "unit"), fc_plural(fc_json_number(test, "n")),
            fc_is_significant(test) && pairs_releases(page)
                ? "significant, though neighbouring releases are too alike for that to be proof"
                : fc_significance_words(test));
}

static void write_baseline(FcPage *page, const char *labels, const char *name, const char *words)
{
    const cJSON *score = fc_defects_score(page, labels, NULL, name);

    if (!isnan(fc_json_number(score, "mcc")))
        fc_page_add(page, " %s scores %s.", words, FC_SCORE(score, "mcc"));
}

static void write_hindsight(FcPage *page)
{
    fc_page_add(page, "the %s model scores %s", fc_words_sets(fc_page_about(page, "subject")).text,
                FC_SCORE(model(page, "hindsight", "subject"), "mcc"));
    if (fc_page_about(page, "rival"))
        fc_page_add(page, " and the %s model %s", fc_words_sets(fc_page_about(page, "rival")).text,
                    FC_SCORE(model(page, "hindsight", "rival"), "mcc"));
    fc_page_add(page, ".");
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
        write_hindsight(page);
    else
        write_test(page, "hindsight");
    if (!isnan(fc_json_number(fc_page_study(page), "future_share")))
        fc_page_add(page,
                    " But %s of the failure-prone files in the latest training release owe that "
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
        fc_page_tile(page, label, figure, "with known labels<br>%s with hindsight",
                     FC_SCORE(fc_defects_score(page, "hindsight", sets, learner), "mcc"));
    else
        fc_page_tile(page, label, figure, "with hindsight");
}

char *fc_write_defects_page(FcPage *page)
{
    static const char *const roles[] = {"subject", "rival"};
    static const char *const baselines[] = {"file-length", "copy-last-label"};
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
    fc_page_excuse(page, "untested");
    fc_page_sections(page, fc_defects_sections);
    fc_page_close(page);
    return g_strdup_printf("%s\nWith %s labels the %s metrics have MCC %s, and file length has %s.",
                           finding, labels, fc_page_about(page, "subject"),
                           FC_SCORE(model(page, labels, "subject"), "mcc"),
                           FC_SCORE(fc_defects_score(page, labels, NULL, "file-length"), "mcc"));
}
