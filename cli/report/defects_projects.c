/* The defects study, project by project. */
#include "cli/report/chart.h"
#include "cli/report/defects.h"

enum { MIN_CHARTED_RELEASES = 4, MAX_PROJECT_CHARTS = 4 };

static GPtrArray *release_scores(const FcPage *page, const char *program, const char *labels,
                                 const char *role)
{
    return fc_findings_where(page->findings, "release-score", "program", program, "labels", labels,
                             "sets", role ? fc_page_about(page, role) : NULL, "learner",
                             role ? fc_page_about(page, "learner") : "file-length");
}

static void draw_project(FcPage *page, const cJSON *project)
{
    const char *name = fc_json_text(project, "program");
    double n = fc_json_number(project, "tested_releases");
    g_autofree char *known = g_strconcat(fc_words_sets(fc_page_about(page, "subject")).text,
                                         ", known", NULL),
                    *hindsight = g_strconcat(fc_words_sets(fc_page_about(page, "subject")).text,
                                             ", hindsight", NULL);

    if (n >= (double)MIN_CHARTED_RELEASES)
        fc_chart_draw(
            page,
            &(FcChart){
                .title = name ? name : "Release by release",
                .x = {.title = "Tested release, in order",
                      .field = "test",
                      .low = 0.5,
                      .high = n + 0.5,
                      .say = fc_words_count},
                .y = {.title = "MCC", .field = "mcc", .low = -1, .high = 1, .say = fc_words_count},
                .series = {{known, "blue dots", release_scores(page, name, "known", "subject")},
                           {hindsight, "orange dots",
                            release_scores(page, name, "hindsight", "subject")},
                           {"File length", "grey dashed",
                            release_scores(page, name, "hindsight", NULL)}},
            });
}

static void write_project(FcPage *page, const cJSON *project)
{
    const char *name = fc_json_text(project, "program"), *learner = fc_page_about(page, "learner");
    const char *const models[][2] = {{fc_page_about(page, "subject"), learner},
                                     {fc_page_about(page, "rival"), learner},
                                     {NULL, "file-length"},
                                     {NULL, "copy-last-label"}};
    g_autofree char *remark =
        g_strdup_printf("%s of %s releases tested", FC_COUNT(project, "tested_releases"),
                        FC_COUNT(project, "releases"));

    fc_row_open(page, NULL, name, remark);
    fc_cell(page, FC_PERCENT(project, "tested_positive_share"));
    for (size_t i = 0; i < G_N_ELEMENTS(models); i++) {
        for (size_t side = 0; side < FC_N_LABELLINGS; side++)
            fc_page_add(page, side == 0 ? "<td>%s" : " <small>%s</small></td>",
                        FC_SCORE(fc_finding_where(page->findings, "project-score", "program", name,
                                                  "labels", fc_labelling_names[side], "sets",
                                                  models[i][0], "learner", models[i][1]),
                                 "mcc"));
    }
}

void fc_section_projects(FcPage *page)
{
    g_autoptr(GPtrArray) projects = fc_findings_where(page->findings, "project");
    g_autofree char *headings = g_strdup_printf(
        "<Project|Failure-prone|%s|%s|File length|Copy",
        fc_words_sets(fc_page_about(page, "subject")).text,
        fc_page_about(page, "rival") ? fc_words_sets(fc_page_about(page, "rival")).text : "–");
    bool folds = projects->len > MAX_PROJECT_CHARTS;

    fc_page_add(page,
                "<p>Each project learns from its own past alone. These are its mean MCC with known "
                "labels and, in small type, with hindsight.</p>\n");
    fc_rows_open(page, headings);
    for (size_t i = 0; i < projects->len; i++)
        write_project(page, projects->pdata[i]);
    fc_rows_close(page);
    fc_page_add(page, folds ? "<details><summary>Release by release</summary>\n<div class='pair'>\n"
                            : "<div class='pair'>\n");
    for (size_t i = 0; i < projects->len; i++)
        draw_project(page, projects->pdata[i]);
    fc_page_add(page, folds ? "</div>\n</details>\n" : "</div>\n");
}
