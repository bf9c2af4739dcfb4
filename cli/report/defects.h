/* What the files of the defects study's page share. */
#pragma once

#include "cli/report/studies.h"

extern const FcSection fc_defects_sections[];

void fc_section_projects(FcPage *page);

/* A question's paired tests. With `other_sets`, only those against these. */
void fc_page_tests(FcPage *page, const char *question, const char *other_sets);

/* A mean score of the defects study. `sets` is NULL for a baseline. */
static inline const cJSON *fc_defects_score(const FcPage *page, const char *labels,
                                            const char *sets, const char *learner)
{
    return fc_finding_where(page->findings, "score", "labels", labels, "sets", sets, "learner",
                            learner);
}

/* Known labels, if the table has them, and otherwise hindsight. */
static inline const char *fc_fairest_labels(const FcPage *page)
{
    return fc_finding_where(page->findings, "score", "labels", "known") ? "known" : "hindsight";
}

static inline bool fc_is_significant(const cJSON *comparison)
{
    return fc_json_number(comparison, "p_adjusted") < 0.05;
}

/* Names of sets as prose has them: "pdg+ico" is "PDG + ICO". */
FcWords fc_words_sets(const char *sets);
