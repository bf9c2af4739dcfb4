/* The studies' pages. Each is made from its study's findings alone. */
#pragma once

#include "cli/report/page.h"

#include <math.h>

/* Each returns its main finding, in a sentence that the caller owns. */
char *fc_write_repair_page(FcPage *page);
char *fc_write_defects_page(FcPage *page);

/* Those pages' sections. */
extern const FcSection fc_repair_sections[], fc_defects_sections[];

/* A learner or baseline in words, and a remark on it or NULL. */
const char *fc_learner_words(const char *name);
const char *fc_learner_remark(const char *name);

/* What a feature measures, or NULL if fixcast does not know it. */
const char *fc_feature_words(const char *name);

/* Which rows the study left out, as sentences. */
void fc_page_left_out(FcPage *page);

static inline const cJSON *fc_page_study(const FcPage *page)
{
    return fc_finding_where(page->findings, "study");
}

/* The score of the repair paper's model, or of a baseline, under a protocol. */
static inline const cJSON *fc_repair_score(const FcPage *page, const char *learner,
                                           const char *folds)
{
    return fc_finding_where(page->findings, "score", "learner", learner, "folds", folds);
}

/* Whether all of a score's interval lies above this value. */
static inline bool fc_is_above(const cJSON *finding, const char *name, double value)
{
    return fc_finding_interval(finding, name).low > value;
}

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
