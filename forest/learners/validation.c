#include "forest/learners/validation.h"

#include "forest/learners/folds.h"
#include "forest/learners/scores.h"
#include "forest/learners/walk.h"

static void add_split(FcValidation *validation, FcSplit split)
{
    size_t i = validation->n_splits++;
    validation->splits[i] = split;
    validation->starts[i + 1] = validation->starts[i] + split.held_out.n;
}

/* The last release that can be judged, and others evenly spaced before it. */
static bool add_walk(FcValidation *validation, FcLabelling labelling, GError **error)
{
    const FcDataset *dataset = &validation->dataset;
    g_auto(FcWalk) walk = {0};
    size_t n = 0;

    if (!fc_make_walk(dataset, labelling, &walk, error))
        return false;
    for (size_t i = 0; i < walk.n; i++) {
        FcSplit split = walk.splits[i];
        if (fc_has_both_labels(dataset, split.held_out, labelling, FC_TODAY) &&
            fc_has_both_labels(dataset, split.training, labelling, split.release))
            walk.splits[n++] = split;
    }
    size_t n_taken = MIN(n, FC_MAX_VALIDATION_SPLITS);
    for (size_t i = 1; i <= n_taken; i++)
        add_split(validation, walk.splits[i * n / n_taken - 1]);
    g_ptr_array_add(validation->owned, g_steal_pointer(&walk.rows));
    return true;
}

static void add_folds(FcValidation *validation, uint64_t seed)
{
    const FcDataset *dataset = &validation->dataset;
    g_auto(FcPartition) folds = {0};

    if (!fc_make_folds(dataset, dataset->releases ? FC_FOLDS_PROGRAM : FC_FOLDS_GROUPED, seed,
                       &folds, NULL) &&
        !fc_make_folds(dataset, FC_FOLDS_STRATIFIED, seed, &folds, NULL))
        return;
    for (size_t i = 0; i < dataset->view.n; i++)
        folds.part_of[i] %= FC_MAX_VALIDATION_SPLITS;
    for (uint32_t fold = 0; fold < MIN(folds.n_parts, FC_MAX_VALIDATION_SPLITS); fold++) {
        size_t *rows = g_new(size_t, dataset->view.n);
        FcSplit split = fc_fold_split(dataset, &folds, fold, rows);
        g_ptr_array_add(validation->owned, rows);
        if (fc_has_both_labels(dataset, split.training, FC_LABELS_HINDSIGHT, FC_TODAY))
            add_split(validation, split);
    }
}

static bool is_one_history(const FcDataset *dataset)
{
    const FcReleases *releases = dataset->releases;
    uint32_t first = UINT32_MAX, last = 0;

    for (size_t i = 0; releases && i < dataset->view.n; i++) {
        first = MIN(first, releases->release_of[dataset->view.rows[i]]);
        last = MAX(last, releases->release_of[dataset->view.rows[i]]);
    }
    return releases && first < last && releases->program_of[first] == releases->program_of[last];
}

FcValidation *fc_validation_new(const FcDataset *dataset, const FcRecipe *recipe, FcSplit split,
                                GError **error)
{
    g_autoptr(FcValidation) validation = g_new0(FcValidation, 1);
    FcDataset *inner = &validation->dataset;

    validation->owned = g_ptr_array_new_with_free_func(g_free);
    validation->labels.numbers = g_new0(double, dataset->table->n_rows);
    *inner = *dataset;
    inner->labels = &validation->labels;
    inner->view = split.training;
    inner->n_positive = 0;
    for (size_t i = 0; i < inner->view.n; i++) {
        size_t row = inner->view.rows[i];
        bool label = fc_dataset_label_at(dataset, row, recipe->labelling, split.release);
        validation->labels.numbers[row] = label;
        inner->n_positive += label;
    }
    if (!is_one_history(inner))
        add_folds(validation, recipe->seed);
    else if (!add_walk(validation, recipe->labelling, error))
        return NULL;
    return g_steal_pointer(&validation);
}

void fc_validation_free(FcValidation *validation)
{
    g_ptr_array_unref(validation->owned);
    g_free(validation->labels.numbers);
    g_free(validation);
}

size_t fc_validation_best(const FcValidation *validation, const double *forecasts, size_t n_choices)
{
    double best_mcc = -INFINITY, best_squares = 0;
    size_t best = 0;

    for (size_t choice = 0; choice < n_choices; choice++) {
        double counts[2][2] = {{0}}, squares = 0, scores[FC_N_SCORES];
        for (size_t k = 0; k < validation->n_splits; k++) {
            FcView rows = validation->splits[k].held_out;
            for (size_t i = 0; i < rows.n; i++, forecasts++) {
                bool label = fc_dataset_label(&validation->dataset, rows.rows[i]);
                counts[label][*forecasts > 0.5]++;
                squares += (*forecasts - label) * (*forecasts - label);
            }
        }
        fc_score_counts(counts[1][1], counts[0][1], counts[1][0], counts[0][0], scores);
        double mcc = isnan(scores[FC_MCC]) ? 0 : scores[FC_MCC];
        if (mcc > best_mcc || (mcc == best_mcc && squares < best_squares)) {
            best = choice;
            best_mcc = mcc;
            best_squares = squares;
        }
    }
    return best;
}
