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

/* Whether a test has enough pairs to be significant, if all of them were to point one way. */
static inline bool fc_has_power(const cJSON *comparison)
{
    return fc_json_number(comparison, "tests") * exp2(1 - fc_json_number(comparison, "n")) < 0.05;
}

static inline const char *fc_significance_words(const cJSON *comparison)
{
    return fc_is_significant(comparison) ? "significant"
           : fc_has_power(comparison)    ? "not significant"
                                         : "too little evidence to judge";
}

/* Names of sets as prose has them: "pdg+ico" is "PDG + ICO". */
FcWords fc_words_sets(const char *sets);
