/* What the learners of trees share: each fits an FcEnsemble, and hands it to these. */
#pragma once

#include "forest/ensemble.h"
#include "forest/learners/learner.h"

/* Takes the ensemble over. */
void *fc_trees_new(FcEnsemble *grown);

void fc_trees_predict(const void *fitted, const FcMatrix *rows, double *probabilities);
void fc_trees_explain(const void *fitted, const float *row, size_t n_columns, double *effects);
cJSON *fc_trees_save(const void *fitted, size_t n_columns);
void *fc_trees_load(const cJSON *json, size_t n_columns);
void fc_trees_free(void *fitted);

#define FC_TREE_METHODS                                                                            \
    .predict = fc_trees_predict, .explain = fc_trees_explain, .save = fc_trees_save,               \
    .load = fc_trees_load, .free = fc_trees_free
