/* What the files of the repair study's page share. */
#pragma once

#include "cli/report/studies.h"

extern const FcSection fc_repair_sections[];

void fc_section_budgets(FcPage *page);
void fc_section_training_size(FcPage *page);
void fc_section_active_learning(FcPage *page);
void fc_section_features(FcPage *page);
void fc_section_misses(FcPage *page);
void fc_section_next(FcPage *page);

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
