/* The experiment of Le, Le and Lo (ISSRE 2015), on any table of bugs. docs/studies.md describes
 * each question and its records. */
#pragma once

#include "forest/study/held_out.h"

typedef struct {
    const FcDataset *dataset;
    FcRecipe recipe; /* of the paper's model */

    /* For the questions that are asked under one protocol only. */
    FcProtocol protocol;

    /* Budgets, of double, in rising order. If both are NULL they are chosen from the table. */
    const GArray *seconds, *variants;
    FcFindings *findings;
} FcRepairStudy;

enum { FC_MIN_OF_EACH_LABEL = 5 };

/* Grouped if the table has groups, and otherwise stratified. */
FcProtocol fc_repair_usual_protocol(const FcDataset *dataset);

bool fc_study_repair(const FcRepairStudy *study, FcProgress progress, GError **error);

/* Its parts, each in a file of its own. */
bool fc_study_accuracy(const FcRepairStudy *study, FcProgress progress, GError **error);
bool fc_study_budgets(const FcRepairStudy *study, FcProgress progress, GError **error);
void fc_study_features(const FcRepairStudy *study);
bool fc_study_training_size(const FcRepairStudy *study, FcProgress progress, GError **error);
bool fc_study_active_learning(const FcRepairStudy *study, FcProgress progress, GError **error);
bool fc_study_next_runs(const FcRepairStudy *study, GError **error);

/* `second` forecasts the same rows, and orders those to which `first` gives one probability. */
void fc_study_misses(const FcRepairStudy *study, const FcHeldOut *first, const FcHeldOut *second);

/* The recipe of one forest, whatever the classes. */
static inline FcRecipe fc_repair_lone_forest(const FcRepairStudy *study)
{
    FcRecipe recipe = study->recipe;
    recipe.balance = FC_BALANCE_NONE;
    return recipe;
}
