#include "forest/study/ranking.h"

#include "corpus/number.h"
#include "forest/study/reasons.h"

#include <math.h>

enum { MAX_WORDED = 3 };

bool fc_is_code_table(const FcTable *table)
{
    const FcColumn *kinds = fc_table_field(table, "kind");

    for (size_t row = 0; row < table->n_rows; row++)
        if (!fc_kind_is_code(fc_column_text(kinds, row)))
            return false;
    return table->n_rows > 0;
}

static int by_score(const void *first, const void *second, void *scores)
{
    size_t i = *(const size_t *)first, k = *(const size_t *)second;
    double a = ((const double *)scores)[i], b = ((const double *)scores)[k];

    return a != b ? (a < b) - (a > b) : (i > k) - (i < k);
}

double *fc_places(const double *scores, size_t n)
{
    g_autofree size_t *order = g_new(size_t, n);
    double *places = g_new(double, n);
    size_t n_known = 0;

    for (size_t i = 0; i < n; i++) {
        places[i] = NAN;
        if (!isnan(scores[i]))
            order[n_known++] = i;
    }
    qsort_r(order, n_known, sizeof *order, by_score, (void *)scores);
    for (size_t i = 0; i < n_known; i++)
        places[order[i]] = (double)i + 1;
    return places;
}

void fc_sort_by_rank(GPtrArray *records)
{
    g_autofree FcRecord **unsorted = g_memdup2(records->pdata, records->len * sizeof(void *));
    size_t n_placed = 0;

    for (size_t i = 0; i < records->len; i++)
        n_placed += fc_json_number(unsorted[i]->fields, "rank") > 0;
    for (size_t i = 0; i < records->len; i++) {
        double rank = fc_json_number(unsorted[i]->fields, "rank");
        records->pdata[isnan(rank) ? n_placed++ : (size_t)rank - 1] = unsorted[i];
    }
}

void fc_set_reasons(FcRecord *record, cJSON *reasons)
{
    g_autoptr(GString) why = g_string_new(NULL);
    const cJSON *reason = NULL;
    bool lowers = fc_json_number(reasons->child, "effect") < 0;
    int n = 0;

    cJSON_ArrayForEach (reason, reasons) {
        if (n < MAX_WORDED && (fc_json_number(reason, "effect") < 0) == lowers)
            g_string_append_printf(why, "%s%s", n++ > 0 ? "; " : "", fc_json_text(reason, "text"));
    }
    fc_json_add_text(record->fields, "why", why->str);
    cJSON_AddItemToObject(record->fields, "reasons", reasons);
}

void fc_copy_fields(FcRecord *record, const FcTable *table, size_t row, const char *const *names)
{
    for (; *names; names++) {
        const FcColumn *column = fc_table_field(table, *names);
        if (column)
            fc_json_add_text(record->fields, *names, fc_column_text(column, row));
    }
}

static void free_column(void *column)
{
    g_free(((FcColumn *)column)->numbers);
    g_free(column);
}

/* A feature as it stands: in a `change` row, the feature itself is only a difference. NULL if the
 * table lacks it. */
static FcColumn *standing_column(const FcTable *table, const char *name)
{
    g_autofree char *after_name = g_strconcat(FC_AFTER_PREFIX, name, NULL);
    const FcColumn *kinds = fc_table_field(table, "kind");
    const FcColumn *own = fc_table_feature(table, name), *after = fc_table_field(table, after_name);

    if (!own && !after)
        return NULL;
    FcColumn column = {
        .name = (char *)name, .is_feature = true, .numbers = g_new(double, table->n_rows)};
    for (size_t row = 0; row < table->n_rows; row++)
        column.numbers[row] =
            fc_column_number(g_str_equal(fc_column_text(kinds, row), "change") ? after : own, row);
    return g_memdup2(&column, sizeof column);
}

static GPtrArray *standing_columns(const FcTable *table, const char *const *names)
{
    GPtrArray *columns = g_ptr_array_new_with_free_func(free_column);

    for (; *names; names++) {
        FcColumn *column = standing_column(table, *names);
        if (column)
            g_ptr_array_add(columns, column);
    }
    return columns;
}

static FcRecord *start_forecast(const FcTable *table, size_t row, double rank, const char *ranker)
{
    FcRecord *record = fc_record_new("forecast");
    const FcColumn *lines = fc_table_field(table, "line");

    fc_copy_fields(record, table, row,
                   (const char *const[]){"id", "file", "function", "change", NULL});
    if (lines)
        fc_json_add_number(record->fields, "line", fc_column_number(lines, row));
    fc_json_add_number(record->fields, "rank", rank);
    fc_json_add_text(record->fields, "ranked_by", ranker);
    return record;
}

static GPtrArray *rank_by_length(const FcTable *table, GError **error)
{
    g_autoptr(GPtrArray) columns =
        standing_columns(table, (const char *const[]){"lines", "lines_code", NULL});

    if (columns->len == 0) {
        fc_fail(error, table->name, 0,
                "these rows have neither `lines` nor `lines_code` to be ranked by\n"
                "Give the whole output of `extract` or `diff`, or a --model.");
        return NULL;
    }
    double *lengths = ((FcColumn *)columns->pdata[0])->numbers;
    for (size_t row = 0; row < table->n_rows; row++)
        if (isnan(lengths[row]))
            lengths[row] = fc_column_number(columns->pdata[columns->len - 1], row);

    g_autofree double *places = fc_places(lengths, table->n_rows);
    GPtrArray *records = fc_records_new();
    for (size_t row = 0; row < table->n_rows; row++) {
        FcRecord *record = start_forecast(table, row, places[row], "length");
        fc_json_add_number(record->fields, "probability", NAN);
        fc_record_add_feature(record, "lines", lengths[row]);
        g_ptr_array_add(records, record);
    }
    return records;
}

static GPtrArray *rank_by_model(const FcTable *table, const FcModel *model, bool explains,
                                GError **error)
{
    const char *const *names = (const char *const *)model->features;
    g_autoptr(GPtrArray) columns = standing_columns(table, names);

    if (columns->len < g_strv_length(model->features))
        return fc_bind_columns(
            table, names,
            "A model of `mine` rows needs a history: use `fixcast risk --model`, "
            "or train it with --features that these rows have.",
            error);
    g_autofree double *chances = g_new(double, table->n_rows);
    g_auto(FcMatrix) matrix = fc_matrix_of_table(columns, table->n_rows, model->medians);
    fc_model_predict(model, &matrix, chances);
    for (size_t row = 0; row < table->n_rows; row++)
        chances[row] = fc_any_is_known(columns, row) ? chances[row] : NAN;

    g_autofree double *places = fc_places(chances, table->n_rows);
    GPtrArray *records = fc_records_new();
    for (size_t row = 0; row < table->n_rows; row++) {
        FcRecord *record = start_forecast(table, row, places[row], "model");
        fc_json_add_number(record->fields, "probability", fc_number_round(chances[row]));
        if (explains)
            fc_set_reasons(record, fc_reasons(model, columns, row, fc_matrix_row(&matrix, row)));
        g_ptr_array_add(records, record);
    }
    return records;
}

GPtrArray *fc_rank_code(const FcTable *table, const FcModel *model, bool explains, GError **error)
{
    return model ? rank_by_model(table, model, explains, error) : rank_by_length(table, error);
}
