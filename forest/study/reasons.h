/* Why a model forecasts what it does, in plain words. */
#pragma once

#include "forest/learners/model.h"

/* A list of `feature`, `value`, `effect` and `text`, the strongest effect first. `values` is the
 * row as the learner saw it. Features that are unknown in the table, or did nothing, are left out.
 */
cJSON *fc_reasons(const FcModel *model, const GPtrArray *columns, size_t row, const float *values);

/* Appends one to such a list. */
void fc_add_reason(cJSON *reasons, const char *feature, double value, double effect,
                   const char *text);

/* What an explanation calls a feature, and how it gives a value of it. */
const char *fc_name_in_words(const char *name);
char *fc_value_in_words(const char *name, double value);
