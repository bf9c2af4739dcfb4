#include "forest/learners/walk.h"

#include "corpus/number.h"
#include "forest/learners/tasks.h"
#include "forest/random.h"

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
                       "walking forward needs a `release` in every row, and no rows of runs\n"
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

FcPartition fc_walk_folds(const FcDataset *dataset, const FcWalk *walk)
{
    g_autofree uint32_t *split_of = g_new(uint32_t, dataset->releases->n);
    FcPartition folds = {(uint32_t)walk->n, g_new(uint32_t, dataset->view.n)};

    for (size_t release = 0; release < dataset->releases->n; release++)
        split_of[release] = FC_NO_PART;
    for (uint32_t i = 0; i < walk->n; i++)
        split_of[walk->splits[i].release] = i;
    for (size_t i = 0; i < dataset->view.n; i++)
        folds.part_of[i] = split_of[dataset->releases->release_of[dataset->view.rows[i]]];
    return folds;
}

/* Where a split's values go, among values in the order of the walk's rows. */
static double *share_of(const FcWalk *walk, FcSplit split, double *values)
{
    return values + (split.held_out.rows - walk->rows);
}

static double *in_view_order(const FcDataset *dataset, const FcWalk *walk, double *values)
{
    g_auto(FcPartition) folds = fc_walk_folds(dataset, walk);
    g_autofree size_t *n_taken = g_new0(size_t, walk->n);
    double *ordered = g_new(double, dataset->view.n);

    for (size_t i = 0; i < dataset->view.n; i++) {
        uint32_t k = folds.part_of[i];
        ordered[i] =
            k == FC_NO_PART ? (double)NAN : share_of(walk, walk->splits[k], values)[n_taken[k]++];
    }
    return ordered;
}

typedef struct {
    const FcDataset *dataset;
    const FcWalk *walk;
    const FcRecipe *recipe;
    double *probabilities;
} Walker;

/* The longest histories go first, so that the cores finish together. */
static bool try_release(const void *data, size_t index, GError **error)
{
    const Walker *walker = data;
    FcSplit split = walker->walk->splits[walker->walk->n - 1 - index];
    FcRecipe own = *walker->recipe;

    own.seed = fc_seed_for(own.seed, split.training.n); /* which no later release changes */
    return fc_pipeline_try(walker->dataset, &own, split,
                           share_of(walker->walk, split, walker->probabilities), error);
}

double *fc_walk_forward(const FcDataset *dataset, const FcWalk *walk, const FcRecipe *recipe,
                        FcProgress progress, GError **error)
{
    g_autofree double *probabilities = g_new(double, dataset->view.n);

    return fc_run_tasks(try_release, &(Walker){dataset, walk, recipe, probabilities}, walk->n,
                        recipe->learner, progress, error)
               ? in_view_order(dataset, walk, probabilities)
               : NULL;
}

double *fc_walk_by_rule(const FcDataset *dataset, const FcWalk *walk, FcLabelling labelling,
                        FcWalkRule *rule)
{
    g_autofree double *values = g_new(double, dataset->view.n);

    for (size_t i = 0; i < walk->n; i++)
        if (!rule(dataset, labelling, walk->splits[i], share_of(walk, walk->splits[i], values)))
            return NULL;
    return in_view_order(dataset, walk, values);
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
