/* A fitted pipeline, which finds its columns by name. */
#pragma once

#include "forest/learners/pipeline.h"

#define FC_MODEL_VERSION 1

enum { FC_N_CUTOFFS = 101 };

/* What the training trials showed. Only a calibrated learner's model of
 * trials has one. */
typedef struct {
    /* Stopping a search as soon as a held-out forecast fell below cutoffs[k] lost at most k% of the
     * repairs that were still to come. */
    double cutoffs[FC_N_CUTOFFS];

    /* Seeds of one bug tend to fail together: n of them were worth n^this independent ones. */
    double independence;
} FcStopRule;

typedef struct {
    const FcLearner *learner;
    void *fitted;
    GStrv features;
    double *medians;
    FcMeaning meaning;
    size_t n_rows, n_positive; /* that it was fitted on */
    FcStopRule *stop_rule;     /* or NULL */
} FcModel;

FcModel *fc_model_fit(const FcDataset *dataset, const FcLearner *learner, FcForestSettings settings,
                      GError **error);
void fc_model_free(FcModel *model);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FcModel, fc_model_free)

/* Whether it uses any feature of this set. */
bool fc_model_uses(const FcModel *model, const char *set);

/* The model file; docs/models.md describes it. */
void fc_model_write(const FcModel *model, GString *out);
FcModel *fc_model_parse(const char *name, const char *text, size_t length, GError **error);
