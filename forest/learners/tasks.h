/* Independent fits, shared among the cores. */
#pragma once

#include "corpus/progress.h"
#include "forest/learners/learner.h"

typedef bool FcTask(const void *data, size_t index, GError **error);

/* Runs tasks 0 to n - 1, each of which fits the learner. On failure, gives the error of the first
 * that failed. */
bool fc_run_tasks(FcTask *task, const void *data, size_t n, const FcLearner *learner,
                  FcProgress progress, GError **error);
