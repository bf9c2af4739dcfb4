/* What a study finds: flat records, of many kinds. Its page is made from these alone. */
#pragma once

#include "forest/learners/dataset.h"
#include "forest/study/statistics.h"

typedef GPtrArray FcFindings; /* of FcRecord, from fc_records_new */

/* Appends a record, and lends its fields. */
cJSON *fc_findings_add(FcFindings *findings, const char *kind);

/* The `study` record, which says what was studied and what was left out. */
cJSON *fc_findings_describe(FcFindings *findings, const char *study, const FcDataset *dataset,
                            const FcRecipe *recipe);

/* Says why a question has no answer on this table and then, after a newline, what would give one.
 */
void fc_findings_excuse(FcFindings *findings, const char *question, const char *format, ...)
    G_GNUC_PRINTF(3, 4);

/* A computed value, rounded as all are. */
void fc_finding_set(cJSON *finding, const char *name, double value);

/* The fields NAME_low and NAME_high. */
void fc_finding_set_interval(cJSON *finding, const char *name, FcInterval interval);
FcInterval fc_finding_interval(const cJSON *finding, const char *name);

/* The fields of the records of a kind in which each named field has the text after its name. The
 * array is the caller's, and its members are lent. */
#define fc_findings_where(findings, ...)                                                           \
    fc_findings_select(findings, (const char *const[]){"kind", __VA_ARGS__, NULL})
GPtrArray *fc_findings_select(const FcFindings *findings, const char *const *conditions);

/* The first of those, or NULL. */
#define fc_finding_where(findings, ...)                                                            \
    fc_findings_first(findings, (const char *const[]){"kind", __VA_ARGS__, NULL})
const cJSON *fc_findings_first(const FcFindings *findings, const char *const *conditions);

/* The first of `selection` with the highest value of a field, or NULL if none has one. */
const cJSON *fc_findings_best(const GPtrArray *selection, const char *name);
