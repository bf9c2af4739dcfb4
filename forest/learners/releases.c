#include "forest/learners/releases.h"

#include "corpus/number.h"

#include <math.h>

/* A run's label is its own outcome, which no later release changes, so its `release` is a note. */
static bool is_dated(const FcTable *table, const FcColumn *names)
{
    const FcColumn *labels = fc_table_field(table, "label"), *kinds = fc_table_field(table, "kind");

    for (size_t row = 0; names && row < table->n_rows; row++)
        if (g_strcmp0(fc_column_text(kinds, row), "run") == 0 ||
            (!names->texts[row] && !isnan(fc_column_number(labels, row))))
            return false;
    return names != NULL;
}

/* The table's rows, in a list for each program. */
static GPtrArray *list_programs(const FcTable *table)
{
    const FcColumn *programs = fc_table_field(table, "program");
    g_autoptr(GHashTable) found = g_hash_table_new(NULL, NULL);
    GPtrArray *lists = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);

    for (size_t row = 0; row < table->n_rows; row++) {
        const char *program = fc_column_text(programs, row);
        GArray *rows = g_hash_table_lookup(found, program);
        if (!rows) {
            rows = g_array_new(false, false, sizeof(size_t));
            g_hash_table_insert(found, (void *)program, rows);
            g_ptr_array_add(lists, rows);
        }
        g_array_append_val(rows, row);
    }
    return lists;
}

bool fc_is_whole_number(const char *name)
{
    return !name[strspn(name, "0123456789")];
}

static bool is_numbered(const FcColumn *names, const GArray *rows)
{
    for (size_t i = 0; i < rows->len; i++) {
        const char *name = names->texts[g_array_index(rows, size_t, i)];
        if (name && !fc_is_whole_number(name))
            return false;
    }
    return true;
}

/* When a row stood and when its label was known, on any scale that rises with time. */
typedef struct {
    double stood, known; /* `known` is NaN for never */
} Times;

static double time_of(GHashTable *times, const char *name)
{
    void *time = name ? g_hash_table_lookup(times, name) : NULL;
    return time ? (double)GPOINTER_TO_UINT(time) : (double)NAN;
}

static Times *read_times(const FcTable *table, const GArray *rows)
{
    const FcColumn *names = fc_table_field(table, "release"),
                   *known = fc_table_field(table, "known_release");
    g_autoptr(GHashTable) order = g_hash_table_new(g_str_hash, g_str_equal);
    bool by_number = is_numbered(names, rows);
    Times *times = g_new(Times, rows->len);

    for (size_t i = 0; !by_number && i < rows->len; i++) {
        const char *name = names->texts[g_array_index(rows, size_t, i)];
        if (name && !g_hash_table_contains(order, name))
            g_hash_table_insert(order, (void *)name,
                                GUINT_TO_POINTER(g_hash_table_size(order) + 1));
    }
    for (size_t i = 0; i < rows->len; i++) {
        size_t row = g_array_index(rows, size_t, i);
        times[i] = by_number ? (Times){names->numbers[row], fc_column_number(known, row)}
                             : (Times){time_of(order, names->texts[row]),
                                       time_of(order, fc_column_text(known, row))};
        times[i].stood = fmin(times[i].stood, INFINITY); /* an unlabelled row may have none */
    }
    return times;
}

/* The first of the rising times that is not before this one; `n` if there is none. */
static uint32_t find_time(const double *times, uint32_t n, double time)
{
    uint32_t low = 0;
    while (low < n) {
        uint32_t middle = low + (n - low) / 2;
        if (times[middle] >= time)
            n = middle;
        else
            low = middle + 1;
    }
    return low;
}

static void number_program(FcReleases *releases, const FcTable *table, const GArray *rows,
                           uint32_t program)
{
    g_autofree Times *times = read_times(table, rows);
    g_autofree double *distinct = g_new(double, rows->len);
    uint32_t first = releases->n, n = 0;

    for (size_t i = 0; i < rows->len; i++)
        distinct[i] = times[i].stood;
    qsort(distinct, rows->len, sizeof *distinct, fc_number_compare);
    for (size_t i = 0; i < rows->len; i++) {
        if (n == 0 || distinct[i] > distinct[n - 1]) {
            distinct[n++] = distinct[i];
            releases->program_of[releases->n++] = program;
        }
    }
    for (size_t i = 0; i < rows->len; i++) {
        size_t row = g_array_index(rows, size_t, i);
        uint32_t known = find_time(distinct, n, times[i].known);
        releases->release_of[row] = first + find_time(distinct, n, times[i].stood);
        releases->known_at[row] = known < n ? first + known : FC_TODAY;
    }
}

FcReleases *fc_releases_new(const FcTable *table)
{
    if (!is_dated(table, fc_table_field(table, "release")))
        return NULL;

    g_autoptr(GPtrArray) programs = list_programs(table);
    FcReleases *releases = g_new(FcReleases, 1);
    *releases = (FcReleases){
        .program_of = g_new(uint32_t, table->n_rows),
        .release_of = g_new(uint32_t, table->n_rows),
        .known_at = g_new(uint32_t, table->n_rows),
        .has_known_release = fc_table_field(table, "known_release") != NULL,
    };
    for (uint32_t i = 0; i < programs->len; i++)
        number_program(releases, table, programs->pdata[i], i);
    return releases;
}

void fc_releases_free(FcReleases *releases)
{
    g_free(releases->program_of);
    g_free(releases->release_of);
    g_free(releases->known_at);
    g_free(releases);
}
