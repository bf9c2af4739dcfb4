#include "forest/learners/folds.h"

#include "forest/learners/tasks.h"
#include "forest/random.h"

enum { N_FOLDS = 10 };

static const char *const protocol_names[] = {"stratified", "grouped", "program", "walk-forward"};

const char *fc_protocol_name(FcProtocol protocol)
{
    return protocol_names[protocol];
}

bool fc_protocol_named(const char *name, FcProtocol *protocol)
{
    int choice = fc_choice_named(name, protocol_names, G_N_ELEMENTS(protocol_names));
    *protocol = (FcProtocol)MAX(choice, 0);
    return choice >= 0;
}

void fc_partition_clear(FcPartition *partition)
{
    g_clear_pointer(&partition->part_of, g_free);
    partition->n_parts = 0;
}

/* The key is the text up to the first of `stops`. Returns how many rows have none. */
static size_t sort_into_parts(const FcDataset *dataset, const FcColumn *column, const char *stops,
                              FcPartition *partition)
{
    g_autoptr(GHashTable) parts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    size_t n_unknown = 0;

    *partition = (FcPartition){0, g_new(uint32_t, dataset->view.n)};
    for (size_t i = 0; i < dataset->view.n; i++) {
        const char *text = fc_column_text(column, dataset->view.rows[i]);
        size_t length = text ? strcspn(text, stops) : 0;
        if (length == 0 || (stops[0] && !text[length])) {
            partition->part_of[i] = partition->n_parts++;
            n_unknown++;
            continue;
        }
        g_autofree char *key = g_strndup(text, length);
        void *part = NULL;
        if (!g_hash_table_lookup_extended(parts, key, NULL, &part)) {
            part = GUINT_TO_POINTER(partition->n_parts++);
            g_hash_table_insert(parts, g_steal_pointer(&key), part);
        }
        partition->part_of[i] = GPOINTER_TO_UINT(part);
    }
    return n_unknown;
}

FcPartition fc_partition_by(const FcDataset *dataset, const char *field)
{
    FcPartition partition;
    sort_into_parts(dataset, field ? fc_table_field(dataset->table, field) : NULL, "", &partition);
    return partition;
}

FcPartition fc_partition_by_program(const FcDataset *dataset)
{
    const FcColumn *programs = fc_table_field(dataset->table, "program");
    FcPartition partition;

    if (sort_into_parts(dataset, programs ? programs : fc_table_field(dataset->table, "id"),
                        programs ? "" : "/", &partition) > 0)
        fc_partition_clear(&partition);
    return partition;
}

/* Rows that stay together. */
typedef struct {
    uint32_t number;
    uint32_t size;
    bool label; /* of its last row */
    uint64_t lot;
} Unit;

/* Large units first, while there is room to even them out. Units of one size and label are
 * neighbours, so they spread evenly over the folds. */
static int compare_units(const void *first, const void *second)
{
    const Unit *a = first, *b = second;
    if (a->size != b->size)
        return a->size > b->size ? -1 : 1;
    if (a->label != b->label)
        return a->label - b->label;
    return (a->lot > b->lot) - (a->lot < b->lot);
}

/* Turns a partition into units into one into folds: each unit goes to the smallest so far. */
static void deal(const FcDataset *dataset, FcPartition *partition, uint64_t seed)
{
    uint32_t n_units = partition->n_parts, n_folds = MIN(n_units, N_FOLDS);
    g_autofree Unit *units = g_new0(Unit, n_units);
    g_autofree uint32_t *fold_of = g_new0(uint32_t, n_units);
    size_t sizes[N_FOLDS] = {0};

    for (size_t i = 0; i < dataset->view.n; i++) {
        uint32_t number = partition->part_of[i];
        units[number] =
            (Unit){number, units[number].size + 1, fc_dataset_label(dataset, dataset->view.rows[i]),
                   fc_seed_for(seed, number)};
    }
    qsort(units, n_units, sizeof *units, compare_units);

    for (uint32_t i = 0; i < n_units; i++) {
        uint32_t smallest = 0;
        for (uint32_t fold = 1; fold < n_folds; fold++)
            smallest = sizes[fold] < sizes[smallest] ? fold : smallest;
        sizes[smallest] += units[i].size;
        fold_of[units[i].number] = smallest;
    }
    for (size_t i = 0; i < dataset->view.n; i++)
        partition->part_of[i] = fold_of[partition->part_of[i]];
    partition->n_parts = n_folds;
}

bool fc_make_folds(const FcDataset *dataset, FcProtocol protocol, uint64_t seed, FcPartition *folds,
                   GError **error)
{
    /* A trial's rows from different generations share one outcome, so they are never parted. */
    const char *together = protocol == FC_FOLDS_GROUPED   ? "group"
                           : dataset->meaning.is_by_trial ? "id"
                                                          : NULL;
    size_t n_unknown = 0;

    if (protocol == FC_FOLDS_PROGRAM) {
        *folds = fc_partition_by_program(dataset);
    } else {
        n_unknown = sort_into_parts(
            dataset, together ? fc_table_field(dataset->table, together) : NULL, "", folds);
        deal(dataset, folds, seed);
    }
    if (folds->n_parts > 1 && (protocol != FC_FOLDS_GROUPED || n_unknown == 0))
        return true;

    fc_partition_clear(folds);
    return fc_fail(error, dataset->table->name, 0,
                   "these folds need a `%s` in every row, with at least two values\n"
                   "Add it, as `fixcast batch` does, or choose other --folds.",
                   protocol == FC_FOLDS_PROGRAM ? "program" : together);
}

FcSplit fc_fold_split(const FcDataset *dataset, const FcPartition *folds, uint32_t fold,
                      size_t *rows)
{
    size_t n = dataset->view.n, n_training = 0;

    for (size_t i = 0; i < n; i++)
        n_training += folds->part_of[i] != fold;
    size_t next[] = {0, n_training};
    for (size_t i = 0; i < n; i++)
        rows[next[folds->part_of[i] == fold]++] = dataset->view.rows[i];
    return (FcSplit){{rows, n_training}, {rows + n_training, n - n_training}, FC_TODAY};
}

typedef struct {
    const FcDataset *dataset;
    const FcPartition *folds;
    const FcRecipe *recipe;
    double *probabilities;
} CrossValidation;

static bool try_fold(const void *data, size_t fold, GError **error)
{
    const CrossValidation *job = data;
    size_t n = job->dataset->view.n;
    g_autofree size_t *rows = g_new(size_t, n);
    FcSplit split = fc_fold_split(job->dataset, job->folds, (uint32_t)fold, rows);
    g_autofree double *forecasts = g_new(double, split.held_out.n);
    FcRecipe own = *job->recipe;

    own.seed = fc_seed_for(own.seed, fold);
    if (!fc_pipeline_try(job->dataset, &own, split, forecasts, error))
        return false;
    for (size_t i = 0, next = 0; i < n; i++)
        if (job->folds->part_of[i] == fold)
            job->probabilities[i] = forecasts[next++];
    return true;
}

double *fc_cross_validate(const FcDataset *dataset, const FcPartition *folds,
                          const FcRecipe *recipe, FcProgress progress, GError **error)
{
    g_autofree double *probabilities = g_new(double, dataset->view.n);

    return fc_run_tasks(try_fold, &(CrossValidation){dataset, folds, recipe, probabilities},
                        folds->n_parts, recipe->learner, progress, error)
               ? g_steal_pointer(&probabilities)
               : NULL;
}
