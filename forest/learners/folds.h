/* Ways to hold rows out, and forecasts for every row from models that never saw it. */
#pragma once

#include "corpus/progress.h"
#include "forest/learners/pipeline.h"

typedef enum {
    FC_FOLDS_STRATIFIED,   /* ten, each with both labels in proportion */
    FC_FOLDS_GROUPED,      /* ten, with each `group` in one */
    FC_FOLDS_PROGRAM,      /* one for each `program` */
    FC_FOLDS_WALK_FORWARD, /* not a partition: see walk.h */
} FcProtocol;

const char *fc_protocol_name(FcProtocol protocol);
bool fc_protocol_named(const char *name, FcProtocol *protocol);

#define FC_NO_PART UINT32_MAX

/* The rows of a dataset sorted into numbered parts. Arrays follow the order of its view. */
typedef struct {
    uint32_t n_parts;
    uint32_t *part_of;
} FcPartition;

void fc_partition_clear(FcPartition *partition);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(FcPartition, fc_partition_clear)

/* A part for each value of the field, and one for each row in which it is unknown. */
FcPartition fc_partition_by(const FcDataset *dataset, const char *field);

/* A part for each `program` or, in a table without that field, for each first folder of `id`.
 * It has no parts if some row's program is unknown. */
FcPartition fc_partition_by_program(const FcDataset *dataset);

bool fc_make_folds(const FcDataset *dataset, FcProtocol protocol, uint64_t seed, FcPartition *folds,
                   GError **error);

/* Holds out one fold. Its views lie in `rows`, which is as long as the dataset's view. */
FcSplit fc_fold_split(const FcDataset *dataset, const FcPartition *folds, uint32_t fold,
                      size_t *rows);

/* A probability for each row, owned by the caller. */
double *fc_cross_validate(const FcDataset *dataset, const FcPartition *folds,
                          const FcRecipe *recipe, FcProgress progress, GError **error);
