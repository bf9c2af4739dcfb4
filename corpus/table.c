#include "corpus/table.h"

void fc_table_free(FcTable *table)
{
    for (size_t i = 0; i < table->n_columns; i++) {
        g_free(table->columns[i].name);
        g_free(table->columns[i].numbers);
        g_free((void *)table->columns[i].texts);
    }
    g_string_chunk_free(table->strings);
    g_free(table->columns);
    g_free(table->lines);
    g_free(table->name);
    g_free(table);
}

static int fold(char letter)
{
    return letter == ' ' || letter == '-' ? '_' : g_ascii_tolower(letter);
}

static bool is_same_name(const char *first, const char *second)
{
    for (; *first && fold(*first) == fold(*second); first++)
        second++;
    return *first == *second;
}

static const FcColumn *find_column(const FcTable *table, const char *name, bool is_feature)
{
    for (size_t i = 0; i < table->n_columns; i++) {
        const FcColumn *column = &table->columns[i];
        if (column->is_feature == is_feature && is_same_name(column->name, name))
            return column;
    }
    return NULL;
}

const FcColumn *fc_table_feature(const FcTable *table, const char *name)
{
    return find_column(table, name, true);
}

const FcColumn *fc_table_field(const FcTable *table, const char *name)
{
    return find_column(table, name, false);
}

static int compare_rows(const void *first, const void *second, void *ids)
{
    const char *a = fc_column_text(ids, *(const size_t *)first);
    const char *b = fc_column_text(ids, *(const size_t *)second);
    return a == b ? 0 : strverscmp(a ? a : "", b ? b : "");
}

void fc_table_order_rows(const FcTable *table, size_t *rows, size_t n)
{
    void *ids = (void *)fc_table_field(table, "id");
    size_t n_ordered = 1;

    while (n_ordered < n && compare_rows(&rows[n_ordered - 1], &rows[n_ordered], ids) <= 0)
        n_ordered++;
    if (n_ordered < n)
        g_qsort_with_data(rows, (int)n, sizeof *rows, compare_rows, ids); /* stable */
}
