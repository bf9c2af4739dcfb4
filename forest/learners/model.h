/* A fitted pipeline, which finds its columns by name. */
#pragma once

#include "forest/learners/pipeline.h"

#define FC_MODEL_VERSION 2

enum { FC_N_CUTOFFS = 101 };

/* What the training trials showed. Only a calibrated learner's model of
 * trials has one. */
typedef struct {
    /* Stopping a search as soon as a held-out forecast fell below cutoffs[k] lost at most k% of the
     * repairs that were still to come. */
    double cutoffs[FC_N_CUTOFFS];

    /* With fewer generations left than this, stopping saves less, so a cutoff shrinks as the root
     * of the share that is left. 0 if it never does. */
    double taper;

    /* Seeds of one bug tend to fail together: n of them were worth n^this independent ones. */
    double independence;
} FcStopRule;

typedef struct {
    const FcLearner *learner;
    void *fitted;
    GStrv features;
    double *medians;
    FcScaler scaler;
    char *options; /* that gave its fit, after any search; NULL once it is read from a file */
    FcMeaning meaning;
    size_t n_rows, n_positive; /* that it was fitted on */
    FcStopRule *stop_rule;     /* or NULL */
    cJSON *ranges;             /* of its training rows, as [least, greatest] by feature; or NULL */
} FcModel;

/* Selection may leave the model fewer features than the dataset has. */
FcModel *fc_model_fit(const FcDataset *dataset, const FcRecipe *recipe, FcProgress progress,
                      GError **error);
void fc_model_free(FcModel *model);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FcModel, fc_model_free)

/* Rows come from fc_matrix_of, with the model's features and medians. */
void fc_model_predict(const FcModel *model, const FcMatrix *rows, double *probabilities);

/* How far each feature pushes the row's forecast up or down. `effects` starts as zeros. */
void fc_model_explain(const FcModel *model, const float *row, double *effects);

/* Whether it uses any feature of this set. */
bool fc_model_uses(const FcModel *model, const char *set);

/* The model file; docs/models.md describes it. */
bool fc_model_write(const FcModel *model, GString *out, GError **error);
FcModel *fc_model_parse(const char *name, const char *text, size_t length, GError **error);
