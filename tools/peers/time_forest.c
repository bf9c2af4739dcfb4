/* fixcast's side of the forest timings in tools/bench_learning.py, with no reading or writing
 * timed.
 *
 * Usage: time_forest FILE COLUMNS TRAINING_ROWS TREES REPEATS
 * FILE holds rows of floats, each with its label last. Prints the best seconds to fit and to score
 * the training rows, and the Brier score on the other rows.
 */
#include "forest/ensemble.h"

#include <omp.h>
#include <stdio.h>

static FcMatrix take_rows(const float *cells, size_t n_rows, size_t n_columns)
{
    FcMatrix rows = {n_rows, n_columns, g_new(float, n_rows *n_columns), g_new(bool, n_rows)};

    for (size_t row = 0; row < n_rows; row++, cells += n_columns + 1) {
        memcpy(rows.values + row * n_columns, cells, n_columns * sizeof *cells);
        rows.labels[row] = cells[n_columns] > 0;
    }
    return rows;
}

int main(int argc, char **argv)
{
    g_autofree char *bytes = NULL;
    size_t size = 0;

    if (argc != 6 || !g_file_get_contents(argv[1], &bytes, &size, NULL))
        return 2;
    size_t n_columns = strtoul(argv[2], NULL, 10), n = strtoul(argv[3], NULL, 10),
           n_all = size / sizeof(float) / (n_columns + 1);
    FcForestSettings settings = {.n_trees = (uint32_t)strtoul(argv[4], NULL, 10), .seed = 1};
    const float *cells = (const void *)bytes;
    g_auto(FcMatrix) training = take_rows(cells, n, n_columns),
                     others = take_rows(cells + n * (n_columns + 1), n_all - n, n_columns);
    g_autofree double *chances = g_new(double, n_all);
    double fitting = INFINITY, scoring = INFINITY, squares = 0;

    for (size_t left = strtoul(argv[5], NULL, 10); left > 0; left--) {
        double start = omp_get_wtime();
        g_autoptr(FcEnsemble) forest = fc_ensemble_fit(&training, settings);
        double middle = omp_get_wtime();
        fc_ensemble_predict(forest, &training, chances);
        scoring = fmin(scoring, omp_get_wtime() - middle);
        fitting = fmin(fitting, middle - start);
        fc_ensemble_predict(forest, &others, chances);
    }
    for (size_t row = 0; row < others.n_rows; row++)
        squares += pow(chances[row] - others.labels[row], 2);
    printf("%g %g %.9g\n", fitting, scoring, squares / (double)others.n_rows);
    return 0;
}
