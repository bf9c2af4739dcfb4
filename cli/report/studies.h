/* The studies' pages. Each is made from its study's findings alone. */
#pragma once

#include "cli/report/page.h"

#include <math.h>

/* Each returns its main finding, in a sentence that the caller owns. */
char *fc_write_repair_page(FcPage *page);
char *fc_write_defects_page(FcPage *page);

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

/* A text field of that record. */
static inline const char *fc_page_about(const FcPage *page, const char *name)
{
    return fc_json_text(fc_page_study(page), name);
}

static inline const cJSON *fc_page_published(const FcPage *page, const char *question)
{
    return fc_finding_where(page->findings, "published", "question", question);
}
