#include "forest/learners/weights.h"

#include "forest/learners/folds.h"

double *fc_weigh_programs(const FcDataset *dataset)
{
    g_auto(FcPartition) programs = fc_partition_by(dataset, "program");
    g_auto(FcPartition) trials = fc_partition_by(dataset, "id");
    g_autofree double *n_trials = g_new0(double, programs.n_parts);
    g_autofree bool *is_counted = g_new0(bool, trials.n_parts);
    double *weights = g_new(double, dataset->view.n), sum = 0, squares = 0;

    for (size_t i = 0; i < dataset->view.n; i++) {
        n_trials[programs.part_of[i]] += !is_counted[trials.part_of[i]];
        is_counted[trials.part_of[i]] = true;
    }
    for (size_t i = 0; i < dataset->view.n; i++) {
        weights[i] = 1 / fmax(n_trials[programs.part_of[i]], 1);
        sum += weights[i];
        squares += weights[i] * weights[i];
    }
    for (size_t i = 0; i < dataset->view.n; i++)
        weights[i] *= sum / squares;
    return weights;
}
