#include "forest/learners/dataset.h"

#include "corpus/features.h"
#include "forest/matrix.h"

#include <math.h>

GPtrArray *fc_bind_columns(const FcTable *table, const char *const *names, const char *remedy,
                           GError **error)
{
    g_autoptr(GPtrArray) columns = g_ptr_array_new();
    g_autoptr(GString) missing = g_string_new(NULL);

    for (; *names; names++) {
        const FcColumn *column = fc_table_feature(table, *names);
        if (column)
            g_ptr_array_add(columns, (void *)column);
        else
            g_string_append_printf(missing, "%s%s", missing->len > 0 ? ", " : "", *names);
    }
    if (missing->len == 0)
        return g_steal_pointer(&columns);
    fc_fail(error, table->name, 0, "the table lacks these features: %s\n%s", missing->str, remedy);
    return NULL;
}

bool fc_any_is_known(const GPtrArray *columns, size_t row)
{
    for (size_t i = 0; i < columns->len; i++)
        if (!isnan(fc_column_number(columns->pdata[i], row)))
            return true;
    return false;
}

bool fc_any_is_counted(const GPtrArray *columns)
{
    for (size_t i = 0; i < columns->len; i++) {
        const FcFeature *feature = fc_feature_named(((const FcColumn *)columns->pdata[i])->name);
        if (feature && fc_feature_is_counted(feature))
            return true;
    }
    return false;
}

/* A set of file metrics may span languages, so a mined table need not have it all. */
static void add_set(const char *set, const FcTable *table, GPtrArray *names)
{
    g_autoptr(GPtrArray) absent = g_ptr_array_new();
    guint before = names->len;

    for (const FcFeature *const *feature = fc_catalogue(); *feature; feature++)
        if (g_ascii_strcasecmp(set, (*feature)->set) == 0)
            g_ptr_array_add(fc_table_feature(table, (*feature)->name) ? names : absent,
                            (void *)(*feature)->name);
    if (names->len == before || !fc_table_field(table, "release"))
        g_ptr_array_extend(names, absent, NULL, NULL);
}

/* Adds the table's column of that name, or else the features of that set, or else the name. */
static void expand(const char *word, const FcTable *table, GPtrArray *names)
{
    guint before = names->len;

    if (!fc_table_feature(table, word))
        add_set(word, table, names);
    if (g_ascii_strcasecmp(word, "all") == 0) {
        for (size_t i = 0; i < table->n_columns; i++)
            if (table->columns[i].is_feature)
                g_ptr_array_add(names, table->columns[i].name);
    } else if (names->len == before && word[0]) {
        g_ptr_array_add(names, (void *)word);
    }
}

/* From 1; past them all for a name that the catalogue lacks. */
static guint place_of(const FcColumn *column, GHashTable *places)
{
    guint place = GPOINTER_TO_UINT(g_hash_table_lookup(places, column->name));
    return place > 0 ? place : G_MAXUINT;
}

static int compare_columns(const void *first, const void *second, void *places)
{
    const FcColumn *a = *(const FcColumn *const *)first, *b = *(const FcColumn *const *)second;
    guint a_place = place_of(a, places), b_place = place_of(b, places);
    return a_place == b_place ? g_ascii_strcasecmp(a->name, b->name) : a_place < b_place ? -1 : 1;
}

/* The catalogue's order, then by name, so that the order of a file's columns changes nothing. */
static void sort_columns(GPtrArray *columns)
{
    g_autoptr(GHashTable) places = g_hash_table_new(g_str_hash, g_str_equal);
    const FcFeature *const *catalogue = fc_catalogue();

    for (guint i = 0; catalogue[i]; i++)
        g_hash_table_insert(places, (void *)catalogue[i]->name, GUINT_TO_POINTER(i + 1));
    g_ptr_array_sort_with_data(columns, compare_columns, places);
}

static GPtrArray *choose_columns(const FcTable *table, const char *features, GError **error)
{
    g_auto(GStrv) words = g_strsplit_set(features ? features : "all", ",+", -1);
    g_autoptr(GPtrArray) names = g_ptr_array_new();

    for (char **word = words; *word; word++)
        expand(g_strstrip(*word), table, names);
    g_ptr_array_add(names, NULL);

    GPtrArray *columns = fc_bind_columns(
        table, (const char *const *)names->pdata,
        "Choose among those that it has; `fixcast features` lists the sets.", error);
    if (!columns)
        return NULL;
    sort_columns(columns);
    for (guint i = columns->len; i > 1; i--)
        if (columns->pdata[i - 1] == columns->pdata[i - 2])
            g_ptr_array_remove_index(columns, i - 1);
    return columns;
}

/* In a table of bugs, one with no `generation` had no trial with a whole initial population. Its
 * short counts would tell that it was killed, and nobody forecasts from such a row. */
static const FcColumn *find_population_marks(const FcTable *table)
{
    const FcColumn *generations = fc_table_field(table, "generation");

    for (size_t row = 0; generations && row < table->n_rows; row++)
        if (!isnan(generations->numbers[row]))
            return fc_column_text(fc_table_field(table, "trial"), row) ? NULL : generations;
    return NULL;
}

static void choose_rows(FcDataset *dataset)
{
    const FcColumn *marks = find_population_marks(dataset->table);
    const FcColumn *early = fc_table_field(dataset->table, "early_repair");
    size_t *rows = g_new(size_t, dataset->table->n_rows), n = 0;

    for (size_t row = 0; row < dataset->table->n_rows; row++) {
        if (fc_column_number(early, row) == 1) {
            dataset->n_early++;
        } else if (isnan(dataset->labels->numbers[row])) {
            dataset->n_unlabelled++;
        } else if (marks && isnan(marks->numbers[row])) {
            dataset->n_short++;
        } else if (!fc_any_is_known(dataset->columns, row)) {
            dataset->n_featureless++;
        } else {
            rows[n++] = row;
            dataset->n_positive += fc_dataset_label(dataset, row);
        }
    }
    fc_table_order_rows(dataset->table, rows, n); /* so that joined shards learn as one run does */
    dataset->view = (FcView){rows, n};
}

bool fc_has_values(const FcColumn *column, FcView view)
{
    for (size_t i = 0; i < view.n; i++)
        if (!isnan(fc_column_number(column, view.rows[i])))
            return true;
    return false;
}

bool fc_has_both_labels(const FcDataset *dataset, FcView view, FcLabelling labelling,
                        uint32_t release)
{
    bool is_met[2] = {false};

    for (size_t i = 0; i < view.n && !(is_met[0] && is_met[1]); i++)
        is_met[fc_dataset_label_at(dataset, view.rows[i], labelling, release)] = true;
    return is_met[0] && is_met[1];
}

static void drop_empty_columns(FcDataset *dataset)
{
    for (guint i = 0; i < dataset->columns->len;) {
        if (fc_has_values(dataset->columns->pdata[i], dataset->view))
            i++;
        else
            g_ptr_array_add(dataset->empty_columns, g_ptr_array_remove_index(dataset->columns, i));
    }
}

/* Rows that were made with different options must not be learned from together. With
 * `by_presence`, it matters only whether the field is given. */
static bool check_uniform(const FcDataset *dataset, const char *field, bool by_presence,
                          const char *option, GError **error)
{
    const FcColumn *column = fc_table_field(dataset->table, field);
    size_t first_row = dataset->view.rows[0];
    const char *first = fc_column_text(column, first_row);

    for (size_t i = 1; column && i < dataset->view.n; i++) {
        size_t row = dataset->view.rows[i];
        const char *text = fc_column_text(column, row);
        if (by_presence ? !text != !first : text != first)
            return fc_fail(error, dataset->table->name, dataset->table->lines[row],
                           "`%s` is %s here, but %s on line %d\nMake all rows with the same %s.",
                           field, text ? text : "null", first ? first : "null",
                           dataset->table->lines[first_row], option);
    }
    return true;
}

static bool read_meaning(FcDataset *dataset, GError **error)
{
    const FcTable *table = dataset->table;
    const FcColumn *generations = fc_table_field(table, "generation");
    size_t first = dataset->view.rows[0];
    const char *counts = fc_column_text(fc_table_field(table, "counts"), first);
    FcMeaning *meaning = &dataset->meaning;

    if (!check_uniform(dataset, "trial", true, "--at", error) ||
        !check_uniform(dataset, "repair_budget", false, "--budget", error) ||
        (fc_any_is_counted(dataset->columns) &&
         !check_uniform(dataset, "counts", false, "--counts", error)))
        return false;
    if (counts && !fc_counting_named(counts, &meaning->counting))
        return fc_fail(error, table->name, table->lines[first],
                       "`counts` is '%.40s'\nUse written or lowered.", counts);

    meaning->is_by_trial = fc_column_text(fc_table_field(table, "trial"), first) != NULL;
    meaning->budget = fc_column_number(fc_table_field(table, "repair_budget"), first);
    meaning->first_generation = meaning->last_generation = NAN;
    for (size_t i = 0; i < dataset->view.n; i++) {
        double generation = fc_column_number(generations, dataset->view.rows[i]);
        meaning->first_generation = fmin(meaning->first_generation, generation);
        meaning->last_generation = fmax(meaning->last_generation, generation);
    }
    return true;
}

static bool check_rows(const FcDataset *dataset, GError **error)
{
    size_t n = dataset->view.n;

    if (n > FC_MAX_TRAINING_ROWS)
        return fc_fail(error, dataset->table->name, 0, "more than %d rows\nLearn from a sample.",
                       FC_MAX_TRAINING_ROWS);
    if ((dataset->n_positive == 0 || dataset->n_positive == n) &&
        fc_table_field(dataset->table, "release"))
        return fc_fail(
            error, dataset->table->name, 0,
            "learning needs both labels, but %zu usable rows have label 1 and %zu have 0\n"
            "Mine a longer history, or name its fixes with --fixes.",
            dataset->n_positive, n - dataset->n_positive);
    if (dataset->n_positive == 0 || dataset->n_positive == n)
        return fc_fail(error, dataset->table->name, 0,
                       "learning needs both labels, but of %zu rows, %zu usable ones have label 1 "
                       "and %zu have 0 "
                       "(%zu were repaired inside the initial population, and %zu have no label)\n"
                       "Add runs of the other kind, or change the --budget of `fixcast batch`.",
                       dataset->table->n_rows, dataset->n_positive, n - dataset->n_positive,
                       dataset->n_early, dataset->n_unlabelled);
    return true;
}

FcDataset *fc_dataset_new(const FcTable *table, const char *features, GError **error)
{
    g_autoptr(FcDataset) dataset = g_new0(FcDataset, 1);

    dataset->table = table;
    dataset->empty_columns = g_ptr_array_new();
    dataset->labels = fc_table_field(table, "label");
    if (!dataset->labels) {
        fc_fail(error, table->name, 0,
                "the table has no `label` column\nGive the outcomes that name, as 1 and 0, or make "
                "the table with `fixcast batch DIR` or `fixcast mine REPO`.");
        return NULL;
    }
    dataset->columns = choose_columns(table, features, error);
    if (!dataset->columns)
        return NULL;
    choose_rows(dataset);
    if (!check_rows(dataset, error))
        return NULL;
    drop_empty_columns(dataset);
    dataset->releases = fc_releases_new(table);
    return read_meaning(dataset, error) ? g_steal_pointer(&dataset) : NULL;
}

void fc_dataset_free(FcDataset *dataset)
{
    g_clear_pointer(&dataset->columns, g_ptr_array_unref);
    g_ptr_array_unref(dataset->empty_columns);
    g_clear_pointer(&dataset->releases, fc_releases_free);
    g_free((void *)dataset->view.rows);
    g_free(dataset);
}
