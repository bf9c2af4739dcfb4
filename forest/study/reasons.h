/* Why a model forecasts what it does, in plain words. */
#pragma once

#include "forest/learners/model.h"

/* A list of `feature`, `value`, `effect` and `text`, the strongest effect first. `values` is the
 * row as the learner saw it. Features that are unknown in the table, or did nothing, are left out.
 */
cJSON *fc_reasons(const FcModel *model, const GPtrArray *columns, size_t row, const float *values);
