/* The rows and columns of a table that can be learned from. */
#pragma once

#include "corpus/status.h"
#include "forest/learners/recipe.h"
#include "forest/learners/releases.h"

/* Some rows of a table, by their numbers. */
typedef struct {
    const size_t *rows;
    size_t n;
} FcView;

/* Rows to learn from, and rows to forecast. */
typedef struct {
    FcView training, held_out;
    uint32_t release; /* that is forecast; FC_TODAY if every label is known */
} FcSplit;

/* What a table's labels and features mean. A model is good only for rows that mean the same. */
typedef struct {
    bool is_by_trial; /* a row is one trial at one moment, not a bug */
    FcCounting counting;
    double budget;                            /* in seconds; NaN for none */
    double first_generation, last_generation; /* NaN if the table does not say */
} FcMeaning;

/* As the rows of `batch --at all` do. */
static inline bool fc_follows_trials(const FcMeaning *meaning)
{
    return meaning->is_by_trial && meaning->first_generation < meaning->last_generation;
}

typedef struct {
    const FcTable *table;
    const FcColumn *labels;
    GPtrArray *columns; /* of FcColumn */
    FcView view;
    size_t n_positive;
    FcMeaning meaning;
    FcReleases *releases; /* or NULL */

    /* Left out. */
    size_t n_early, n_unlabelled, n_short, n_featureless;
    GPtrArray *empty_columns; /* of FcColumn */
} FcDataset;

/* `features` lists sets and names, separated by commas; NULL takes all. Borrows the table. */
FcDataset *fc_dataset_new(const FcTable *table, const char *features, GError **error);
void fc_dataset_free(FcDataset *dataset);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FcDataset, fc_dataset_free)

static inline bool fc_dataset_label(const FcDataset *dataset, size_t row)
{
    return dataset->labels->numbers[row] == 1;
}

/* The label that a row has in training, when this release is forecast. */
static inline bool fc_dataset_label_at(const FcDataset *dataset, size_t row, FcLabelling labelling,
                                       uint32_t release)
{
    return fc_dataset_label(dataset, row) &&
           (labelling == FC_LABELS_HINDSIGHT || !dataset->releases ||
            dataset->releases->known_at[row] <= release);
}

/* The table's columns of these names, in order. Those that it lacks are refused by name. */
GPtrArray *fc_bind_columns(const FcTable *table, const char *const *names, const char *remedy,
                           GError **error);

bool fc_has_both_labels(const FcDataset *dataset, FcView view, FcLabelling labelling,
                        uint32_t release);
bool fc_has_values(const FcColumn *column, FcView view);
bool fc_any_is_known(const GPtrArray *columns, size_t row);

/* Whether any of the columns depends on `--counts`. */
bool fc_any_is_counted(const GPtrArray *columns);
