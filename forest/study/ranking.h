/* Rows of code in the order of their risk. */
#pragma once

#include "forest/learners/model.h"

/* Whether the rows are functions, files or changes, and not runs. */
bool fc_is_code_table(const FcTable *table);

/* A `forecast` record for each row, in the table's order, with its `rank` by the model's
 * probability, or by length if `model` is NULL. A `change` row is judged as it is after the change.
 */
GPtrArray *fc_rank_code(const FcTable *table, const FcModel *model, bool explains, GError **error);

/* The place of each score from 1, the highest first and the earlier of equals first. NaN has none.
 */
double *fc_places(const double *scores, size_t n);

/* By `rank`. Records with none come last. */
void fc_sort_by_rank(GPtrArray *records);

/* Adds the list, and as `why` the texts of the first few that push the same way as the first. */
void fc_set_reasons(FcRecord *record, cJSON *reasons);

/* Those of the named fields that the table has, as text. */
void fc_copy_fields(FcRecord *record, const FcTable *table, size_t row, const char *const *names);
