/* The experiment of Pontillo et al. (2023), on any table of files at releases, under both known
 * and hindsight labels. docs/studies.md describes each question and its records. */
#pragma once

#include "corpus/progress.h"
#include "forest/study/findings.h"

typedef struct {
    const FcDataset *dataset;

    /* Its learner answers the questions that are about features. What it leaves usual is as in the
     * paper's tables: min-max scaling, no balancing and an RBF kernel. */
    FcRecipe recipe;
    size_t max_releases; /* to test in each project */
    FcFindings *findings;
} FcDefectStudy;

bool fc_study_defects(const FcDefectStudy *study, FcProgress progress, GError **error);
