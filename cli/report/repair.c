/* The opening of the repair study's page: what it found, in plain words. */
#include "cli/report/repair.h"

enum { FEW_OF_A_LABEL = 20 };

/* Whether the forecast does more than recognise programs. */
static bool ranks_within_programs(const FcPage *page, const cJSON *score)
{
    return !(fc_json_number(fc_page_study(page), "programs") > 1) ||
           fc_is_above(score, "program_auc", 0.5);
}

static bool transfers(const cJSON *unseen)
{
    return fc_is_above(unseen, "auc", 0.5) && fc_is_above(unseen, "program_auc", 0.5);
}

static const char *headline(const FcPage *page, const cJSON *familiar, const cJSON *unseen)
{
    if (!fc_is_above(familiar, "auc", 0.5))
        return "This table does not show that repair can be forecast";
    if (!ranks_within_programs(page, familiar))
        return "The forecast tells programs apart, but is not shown to tell their bugs apart";
    if (!unseen)
        return "Repair can be forecast better than by chance";
    return transfers(unseen)
               ? "Repair can be forecast, even on a new program"
               : "Repair can be forecast on familiar programs, but maybe not on new ones";
}

static void write_familiar(FcPage *page, const cJSON *score, const char *folds)
{
    const cJSON *study = fc_page_study(page);
    bool is_grouped = g_str_equal(folds, "grouped");

    fc_page_add(page, "<p class='finding'>GenProg repaired %s of these %s bugs. ",
                FC_COUNT(study, "positives"), FC_COUNT(study, "rows"));
    fc_page_add(page, "Tested on bugs %s, the model picked out %s of the repairs",
                is_grouped ? "unrelated to any that it had learned from"
                           : "held out of its training",
                FC_PERCENT(score, "recall"));
    if (!isnan(fc_json_number(score, "precision")))
        fc_page_add(page, ", and %s of its picks were right", FC_PERCENT(score, "precision"));
    fc_page_add(page, ". That is an F-measure of %s, which %s the %s of delegating every bug.",
                FC_SCORE(score, "f1"),
                fc_is_above(score, "f1_gain", 0)                 ? "beats"
                : fc_finding_interval(score, "f1_gain").high < 0 ? "is worse than"
                                                                 : "cannot be told from",
                FC_SCORE(fc_repair_score(page, "all-effective", folds), "f1"));
    if (!ranks_within_programs(page, score) && !isnan(fc_json_number(score, "program_auc")))
        fc_page_add(page,
                    " Among the bugs of one program its AUC is %s (%s), where 0.50 is chance.",
                    FC_SCORE(score, "program_auc"), FC_INTERVAL(score, "program_auc"));
    fc_page_add(page, "</p>\n");
}

static void write_unseen(FcPage *page, const cJSON *score)
{
    fc_page_add(page,
                "<p class='finding'>On a program left out of training, F is %s and AUC is %s, %s. "
                "That rests on %s programs.</p>\n",
                FC_SCORE(score, "f1"), FC_SCORE(score, "auc"),
                transfers(score)                 ? "still above chance"
                : fc_is_above(score, "auc", 0.5) ? "but its ranking within a program may be chance"
                : fc_finding_interval(score, "auc").high < 0.5 ? "which is below chance"
                                                               : "which may be chance",
                FC_COUNT(fc_page_study(page), "programs"));
}

static void write_tiles(FcPage *page)
{
    static const char *const tiles[][2] = {{"stratified", "Stratified folds"},
                                           {"grouped", "Unrelated bugs"},
                                           {"program", "A new program"}};
    const cJSON *paper = fc_page_published(page, "accuracy");
    const cJSON *its_data = fc_page_published(page, "study");

    fc_page_add(page, "<div class='tiles'>\n");
    for (size_t i = 0; i < G_N_ELEMENTS(tiles); i++) {
        const cJSON *score = fc_repair_score(page, "forest", tiles[i][0]);
        g_autofree char *figure = g_strconcat("AUC ", FC_SCORE(score, "auc"), NULL);
        if (score)
            fc_page_tile(page, tiles[i][1], figure, "%s<br>F %s; delegating all, %s",
                         FC_INTERVAL(score, "auc"), FC_SCORE(score, "f1"),
                         FC_SCORE(fc_repair_score(page, "all-effective", tiles[i][0]), "f1"));
    }
    g_autofree char *figure = g_strconcat("AUC ", FC_SCORE(paper, "auc"), NULL);
    fc_page_tile(page, "The paper", figure, "on its own %s bugs<br>F %s",
                 FC_COUNT(its_data, "rows"), FC_SCORE(paper, "f1"));
    fc_page_add(page, "</div>\n");
}

static void write_cautions(FcPage *page)
{
    const cJSON *study = fc_page_study(page);
    g_autoptr(GPtrArray) features = fc_findings_where(page->findings, "feature");
    double rows = fc_json_number(study, "rows"), positives = fc_json_number(study, "positives");
    double minority = fmin(positives, rows - positives), n_sparse = 0;

    for (size_t i = 0; i < features->len; i++)
        n_sparse += 2 * fc_json_number(features->pdata[i], "rows") < rows;
    if (minority < (double)FEW_OF_A_LABEL)
        fc_page_add(page,
                    "<p class='excuse'>Only %.0f bugs have the rarer label, so even the intervals "
                    "are rough.</p>\n",
                    minority);
    if (n_sparse > 0)
        fc_page_add(page,
                    "<p class='excuse'>For most bugs the table lacks %.0f of its %u features, so "
                    "these results say little about what complete rows would give.</p>\n",
                    n_sparse, features->len);
}

char *fc_write_repair_page(FcPage *page)
{
    const char *folds = fc_repair_score(page, "forest", "grouped") ? "grouped" : "stratified";
    const cJSON *familiar = fc_repair_score(page, "forest", folds),
                *unseen = fc_repair_score(page, "forest", "program");
    const char *finding = headline(page, familiar, unseen);

    fc_page_open(page, "Can automated repair be forecast?", fc_page_about(page, "table"), finding);
    write_familiar(page, familiar, folds);
    if (unseen)
        write_unseen(page, unseen);
    write_tiles(page);
    write_cautions(page);
    fc_page_sections(page, fc_repair_sections);
    fc_page_close(page);
    return g_strdup_printf("%s\nF %s and AUC %s on %s folds; delegating every bug gives F %s.",
                           finding, FC_SCORE(familiar, "f1"), FC_SCORE(familiar, "auc"), folds,
                           FC_SCORE(fc_repair_score(page, "all-effective", folds), "f1"));
}
