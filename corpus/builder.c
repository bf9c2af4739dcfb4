#include "corpus/builder.h"

#include "corpus/features.h"
#include "corpus/number.h"

#include <math.h>

struct FcDraftColumn {
    char *name;
    bool is_reserved;
    bool must_be_numeric;
    double *numbers;
    const char **texts; /* reserved columns only */
    size_t n_rows, capacity;
    size_t n_numbers, n_words;
    const char *first_word; /* the first cell that is no number */
    int first_word_line;
};

struct FcBuilder {
    char *name;
    GPtrArray *columns;
    GHashTable *by_name; /* every spelling met, and the lower-case one */
    GArray *lines;
    GStringChunk *strings;
    GString *scratch;
};

static void free_column(void *data)
{
    FcDraftColumn *column = data;
    g_free(column->name);
    g_free(column->numbers);
    g_free((void *)column->texts);
    g_free(column);
}

FcBuilder *fc_builder_new(const char *name)
{
    FcBuilder *builder = g_new(FcBuilder, 1);
    *builder = (FcBuilder){
        .name = g_strdup(name),
        .columns = g_ptr_array_new_with_free_func(free_column),
        .by_name = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
        .lines = g_array_new(false, false, sizeof(int)),
        .strings = g_string_chunk_new(4096),
        .scratch = g_string_new(NULL),
    };
    return builder;
}

void fc_builder_free(FcBuilder *builder)
{
    g_clear_pointer(&builder->strings, g_string_chunk_free);
    g_string_free(builder->scratch, true);
    g_array_unref(builder->lines);
    g_hash_table_unref(builder->by_name);
    g_ptr_array_unref(builder->columns);
    g_free(builder->name);
    g_free(builder);
}

/* "Repair Seconds" must stay `repair_seconds`, or an outcome would become a feature. */
static char *fold_name(const char *name)
{
    return g_strdelimit(g_strstrip(g_ascii_strdown(name, -1)), " -", '_');
}

bool fc_builder_knows(const char *name)
{
    g_autofree char *folded = fold_name(name);
    return fc_field_is_reserved(folded) || fc_feature_named(folded);
}

static FcDraftColumn *new_column(const char *name, const char *folded)
{
    static const char *const numeric_fields[] = {"label", "early_repair", "generation", NULL};
    const FcFeature *feature = fc_feature_named(folded);
    FcDraftColumn *column = g_new0(FcDraftColumn, 1);

    column->is_reserved = fc_field_is_reserved(folded);
    column->must_be_numeric = feature || g_strv_contains(numeric_fields, folded);
    if (feature)
        column->name = g_strdup(feature->name);
    else
        column->name = g_strstrip(g_utf8_make_valid(column->is_reserved ? folded : name, -1));
    return column;
}

FcDraftColumn *fc_builder_column(FcBuilder *builder, const char *name, int line, GError **error)
{
    FcDraftColumn *column = g_hash_table_lookup(builder->by_name, name);
    if (column)
        return column;

    g_autofree char *folded = fold_name(name);
    column = g_hash_table_lookup(builder->by_name, folded);
    if (!column) {
        if (builder->columns->len == FC_MAX_COLUMNS) {
            fc_fail(error, builder->name, line, "more than %d columns\nKeep the ones you need.",
                    FC_MAX_COLUMNS);
            return NULL;
        }
        column = new_column(name, folded);
        g_ptr_array_add(builder->columns, column);
        g_hash_table_insert(builder->by_name, g_steal_pointer(&folded), column);
    }
    g_hash_table_insert(builder->by_name, g_strdup(name), column);
    return column;
}

void fc_builder_start_row(FcBuilder *builder, int line)
{
    g_array_append_val(builder->lines, line);
}

static void pad_column(FcDraftColumn *column, size_t n_rows)
{
    if (n_rows > column->capacity) {
        column->capacity = 2 * n_rows;
        column->numbers = g_renew(double, column->numbers, column->capacity);
        if (column->is_reserved)
            column->texts = g_renew(const char *, (void *)column->texts, column->capacity);
    }
    for (; column->n_rows < n_rows; column->n_rows++) {
        column->numbers[column->n_rows] = NAN;
        if (column->is_reserved)
            column->texts[column->n_rows] = NULL;
    }
}

static void set_cell(FcBuilder *builder, FcDraftColumn *column, double number, const char *text)
{
    size_t row = builder->lines->len - 1;
    pad_column(column, row + 1);
    column->numbers[row] = number;
    column->n_numbers += isnan(number) ? 0 : 1;
    if (column->is_reserved)
        column->texts[row] = g_string_chunk_insert_const(builder->strings, text);
}

void fc_builder_set_number(FcBuilder *builder, FcDraftColumn *column, double number)
{
    if (!isfinite(number))
        return;
    if (column->is_reserved)
        fc_number_append(g_string_truncate(builder->scratch, 0), number);
    set_cell(builder, column, number, builder->scratch->str);
}

/* The words that tables use for a number, or for none. */
static bool parse_word(const char *word, double *number)
{
    static const struct {
        const char *word;
        double number;
    } words[] = {{"true", 1},   {"yes", 1},    {"false", 0},  {"no", 0},    {"na", NAN},
                 {"n/a", NAN},  {"#n/a", NAN}, {"<na>", NAN}, {"nan", NAN}, {"null", NAN},
                 {"none", NAN}, {"?", NAN},    {"-", NAN}};

    for (size_t i = 0; i < G_N_ELEMENTS(words); i++) {
        if (g_ascii_strcasecmp(word, words[i].word) == 0) {
            *number = words[i].number;
            return true;
        }
    }
    return false;
}

void fc_builder_set_text(FcBuilder *builder, FcDraftColumn *column, const char *text, size_t length)
{
    double number = NAN;
    if (length == 0)
        return;
    bool is_number = fc_number_parse(text, length, &number);
    if (is_number && !column->is_reserved) {
        set_cell(builder, column, number, NULL);
        return;
    }

    GString *cell = g_string_truncate(builder->scratch, 0);
    g_string_append_len(cell, text, (gssize)length);
    if (is_number || parse_word(cell->str, &number)) {
        if (!isnan(number) || g_str_equal(column->name, "id")) /* "-" is standard input */
            set_cell(builder, column, number, cell->str);
        return;
    }
    if (column->n_words++ == 0) {
        column->first_word = g_string_chunk_insert_const(builder->strings, cell->str);
        column->first_word_line = g_array_index(builder->lines, int, builder->lines->len - 1);
    }
    set_cell(builder, column, NAN, cell->str);
}

static bool check_column(const FcBuilder *builder, const FcDraftColumn *column, GError **error)
{
    bool is_label = g_str_equal(column->name, "label");
    bool is_numeric =
        column->must_be_numeric || (!column->is_reserved && column->n_numbers > column->n_words);

    if (is_numeric && column->n_words > 0)
        return fc_fail(error, builder->name, column->first_word_line,
                       "'%.40s' in column %s is not %s\nCorrect it, or leave it empty if unknown.",
                       column->first_word, column->name, is_label ? "1 or 0" : "a number");
    for (size_t row = 0; is_label && row < column->n_rows; row++) {
        double label = column->numbers[row];
        if (!isnan(label) && label != 0 && label != 1)
            return fc_fail(error, builder->name, g_array_index(builder->lines, int, row),
                           "the label is %g\nUse 1, 0, or an empty cell if it is unknown.", label);
    }
    return true;
}

FcTable *fc_builder_finish(FcBuilder *builder, GError **error)
{
    for (size_t i = 0; i < builder->columns->len; i++)
        if (!check_column(builder, builder->columns->pdata[i], error))
            return NULL;

    FcTable *table = g_new(FcTable, 1);
    *table = (FcTable){
        .name = g_strdup(builder->name),
        .n_rows = builder->lines->len,
        .columns = g_new(FcColumn, builder->columns->len),
        .strings = g_steal_pointer(&builder->strings),
    };
    table->lines = g_array_steal(builder->lines, NULL);

    for (size_t i = 0; i < builder->columns->len; i++) {
        FcDraftColumn *draft = builder->columns->pdata[i];
        if (!draft->is_reserved && draft->n_words > 0)
            continue; /* the user's own notes */
        pad_column(draft, table->n_rows);
        table->columns[table->n_columns++] = (FcColumn){
            .name = g_steal_pointer(&draft->name),
            .is_feature = !draft->is_reserved,
            .numbers = g_steal_pointer(&draft->numbers),
            .texts = g_steal_pointer(&draft->texts),
        };
    }
    return table;
}
