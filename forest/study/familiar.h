/* Whether a run is like those that a model learned from. */
#pragma once

#include "forest/learners/model.h"

/* Gives the model the training range of each of its features of runs, and of the sizes of the
 * program and its test suite. */
void fc_note_ranges(FcModel *model, const FcDataset *dataset);

typedef GArray FcTrainingRanges;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FcTrainingRanges, g_array_unref)

/* The model's ranges, with the table's columns. */
FcTrainingRanges *fc_bind_ranges(const FcModel *model, const FcTable *table);

/* The row's first few values that lie well outside their ranges, in words. NULL if none does.
 * `is_initial` takes the values that it had after generation 0. */
char *fc_describe_unfamiliar(const FcTrainingRanges *ranges, size_t row, bool is_initial);
