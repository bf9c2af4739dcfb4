/* Splits within a training set, by which selection and tuning judge their choices. */
#pragma once

#include "forest/learners/dataset.h"

enum { FC_MAX_VALIDATION_SPLITS = 5 };

typedef struct {
    FcDataset dataset; /* the training rows, with the labels that they have in training */
    FcColumn labels;

    /* Each has both labels to learn from. With none, there is nothing to judge by. */
    FcSplit splits[FC_MAX_VALIDATION_SPLITS];
    size_t n_splits;
    size_t starts[FC_MAX_VALIDATION_SPLITS + 1]; /* of each one's forecasts among all */
    GPtrArray *owned;
} FcValidation;

/* Walks forward through one program's releases. Otherwise it keeps together the rows of a program
 * with releases, of a group, or of a trial. */
FcValidation *fc_validation_new(const FcDataset *dataset, const FcRecipe *recipe, FcSplit split,
                                GError **error);
void fc_validation_free(FcValidation *validation);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FcValidation, fc_validation_free)

static inline size_t fc_validation_size(const FcValidation *validation)
{
    return validation->starts[validation->n_splits];
}

/* `forecasts` has those of each choice in turn. The best has the highest MCC, then the lowest Brier
 * score, and then the lowest number. */
size_t fc_validation_best(const FcValidation *validation, const double *forecasts,
                          size_t n_choices);
