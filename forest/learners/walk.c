#include "forest/learners/walk.h"

#include "corpus/number.h"

#include <math.h>

/* A fix comes after the release that it makes failure-prone. If it seems not to, the rows have been
 * sorted, and the walk would learn from the future. */
static bool check_order(const FcDataset *dataset, GError **error)
{
    const FcTable *table = dataset->table;

    for (size_t i = 0; i < dataset->view.n; i++) {
        size_t row = dataset->view.rows[i];
        if (fc_dataset_label(dataset, row) &&
            dataset->releases->known_at[row] < dataset->releases->release_of[row])
            return fc_fail(error, table->name, table->lines[row],
                           "release %.60s comes after %.60s, which holds its fix\n"
                           "Keep the rows as `fixcast mine` orders them, oldest release first.",
                           fc_column_text(fc_table_field(table, "release"), row),
                           fc_column_text(fc_table_field(table, "known_release"), row));
    }
    return true;
}

static bool check_table(const FcDataset *dataset, FcLabelling labelling, GError **error)
{
    if (!dataset->releases)
        return fc_fail(error, dataset->table->name, 0,
                       "walking forward needs a `release` in every row\n"
                       "Make the table with `fixcast mine`, or choose other --folds.");
    if (labelling == FC_LABELS_KNOWN && !dataset->releases->has_known_release)
        return fc_fail(error, dataset->table->name, 0,
                       "the table has no `known_release`, so it does not say when each label "
                       "could be known\nMake it with `fixcast mine`, or use --labels hindsight, "
                       "which flatters.");
    return check_order(dataset, error);
}

bool fc_make_walk(const FcDataset *dataset, FcLabelling labelling, FcWalk *walk, GError **error)
{
    *walk = (FcWalk){0};
    if (!check_table(dataset, labelling, error))
        return false;

    const FcReleases *releases = dataset->releases;
    FcView view = dataset->view;
    g_autofree size_t *ends = g_new0(size_t, releases->n + 1);

    *walk = (FcWalk){g_new(FcSplit, releases->n), 0, g_new(size_t, view.n)};
    for (size_t i = 0; i < view.n; i++)
        ends[releases->release_of[view.rows[i]] + 1]++;
    for (size_t release = 1; release < releases->n; release++)
        ends[release] += ends[release - 1];
    for (size_t i = 0; i < view.n; i++)
        walk->rows[ends[releases->release_of[view.rows[i]]]++] = view.rows[i];

    size_t origin = 0; /* the program's first row */
    for (uint32_t release = 1; release < releases->n; release++) {
        size_t start = ends[release - 1];
        if (releases->program_of[release] != releases->program_of[release - 1])
            origin = start;
        if (origin < start && start < ends[release])
            walk->splits[walk->n++] = (FcSplit){{walk->rows + origin, start - origin},
                                                {walk->rows + start, ends[release] - start},
                                                release};
    }
    if (walk->n > 0)
        return true;
    fc_walk_clear(walk);
    return fc_fail(error, dataset->table->name, 0,
                   "walking forward needs a program with two releases\n"
                   "Mine more releases, or choose other --folds.");
}

void fc_walk_clear(FcWalk *walk)
{
    g_free(walk->splits);
    g_free(walk->rows);
    *walk = (FcWalk){0};
}

bool fc_copy_last_label(const FcDataset *dataset, FcLabelling labelling, FcSplit split,
                        double *values)
{
    const FcColumn *files = fc_table_field(dataset->table, "file"),
                   *formers = fc_table_field(dataset->table, "previous_file");
    const uint32_t *release_of = dataset->releases->release_of;
    const size_t *rows = split.training.rows;
    g_autoptr(GHashTable) positive = g_hash_table_new(g_str_hash, g_str_equal);

    if (!files)
        return false;
    for (size_t i = split.training.n;
         i > 0 && release_of[rows[i - 1]] == release_of[rows[split.training.n - 1]]; i--)
        if (files->texts[rows[i - 1]] &&
            fc_dataset_label_at(dataset, rows[i - 1], labelling, split.release))
            g_hash_table_add(positive, (void *)files->texts[rows[i - 1]]);
    for (size_t i = 0; i < split.held_out.n; i++) {
        const char *former = fc_column_text(formers, split.held_out.rows[i]),
                   *file = former ? former : files->texts[split.held_out.rows[i]];
        values[i] = file && g_hash_table_contains(positive, file);
    }
    return true;
}

bool fc_rank_by_length(const FcDataset *dataset, FcSplit split, double *values)
{
    const FcColumn *code = fc_table_feature(dataset->table, "lines_code"),
                   *lines = fc_table_feature(dataset->table, "lines");
    size_t n = split.held_out.n;

    if (!code && !lines)
        return false;
    for (size_t i = 0; i < n; i++) {
        double length = fc_column_number(code, split.held_out.rows[i]);
        values[i] =
            fmax(isnan(length) ? fc_column_number(lines, split.held_out.rows[i]) : length, 0);
    }
    g_autofree double *sorted = g_memdup2(values, n * sizeof *values);
    qsort(sorted, n, sizeof *sorted, fc_number_compare);
    double median = sorted[(n - 1) / 2] / 2 + sorted[n / 2] / 2;
    for (size_t i = 0; i < n; i++)
        values[i] = values[i] > 0 ? values[i] / (values[i] + median) : 0;
    return true;
}
