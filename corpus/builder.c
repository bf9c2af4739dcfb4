#include "corpus/builder.h"

#include "corpus/catalogue.h"
#include "corpus/number.h"

#include <math.h>

struct FcBuilder {
    char *name;
    GPtrArray *columns;
    GHashTable *by_name; /* every spelling met, and the lower-case one */
    FcRowStart *starts;
    size_t n_rows, capacity;
    GStringChunk *strings;
    GString *scratch;
    const FcDraftColumn *kinds, *files; /* NULL until met */
    GHashTable *header_functions;
    bool holds_code, lists_features; /* some row does */
};

static void free_column(void *data)
{
    FcDraftColumn *column = data;
    g_free(column->name);
    g_free(column->first_word);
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
        .strings = g_string_chunk_new(4096),
        .scratch = g_string_new(NULL),
        .header_functions = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
    };
    return builder;
}

void fc_builder_free(FcBuilder *builder)
{
    g_hash_table_unref(builder->header_functions);
    g_string_chunk_free(builder->strings);
    g_string_free(builder->scratch, true);
    g_free(builder->starts);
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

bool fc_builder_knows_field(const char *name)
{
    g_autofree char *folded = fold_name(name);
    return fc_field_is_reserved(folded) || fc_field_is_shared(folded);
}

bool fc_builder_knows(const char *name)
{
    g_autofree char *folded = fold_name(name);
    return fc_field_is_reserved(folded) || fc_feature_named(folded);
}

/* Makes room, and makes the cells from `first` on unknown. */
static void extend_column(FcDraftColumn *column, size_t first, size_t capacity)
{
    column->numbers = g_renew(double, column->numbers, capacity);
    for (size_t row = first; row < capacity; row++)
        column->numbers[row] = NAN;
    if (column->is_field && capacity > 0) {
        column->texts = g_renew(const char *, (void *)column->texts, capacity);
        memset((void *)(column->texts + first), 0, (capacity - first) * sizeof *column->texts);
    }
}

static bool describes_runs(const FcFeature *feature)
{
    FcFeatureList list = fc_run_features();

    for (size_t i = 0; i < list.n; i++)
        if (feature == &list.features[i])
            return true;
    return false;
}

/* Outside rows of code, `parameters` may be the user's notes, and `fix` a count. */
static void claim_for_code(void *data, G_GNUC_UNUSED void *unused)
{
    FcDraftColumn *column = data;

    column->is_name = fc_field_is_name(column->name);
    column->must_be_numeric |= fc_feature_named(column->name) != NULL;
}

static FcDraftColumn *new_column(const char *name, const char *folded)
{
    static const char *const numeric_fields[] = {"label", "early_repair", "generation", NULL};
    const FcFeature *feature = fc_feature_named(folded);
    FcDraftColumn *column = g_new0(FcDraftColumn, 1);

    column->is_shared = fc_field_is_shared(folded);
    column->is_field = column->is_shared || fc_field_is_reserved(folded);
    column->is_name = !column->is_shared && fc_field_is_name(folded);
    column->must_be_numeric = describes_runs(feature) || g_strv_contains(numeric_fields, folded);
    if (feature)
        column->name = g_strdup(feature->name);
    else
        column->name = g_strstrip(g_utf8_make_valid(column->is_field ? folded : name, -1));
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
        if (builder->holds_code)
            claim_for_code(column, NULL);
        extend_column(column, 0, builder->capacity);
        g_ptr_array_add(builder->columns, column);
        g_hash_table_insert(builder->by_name, g_steal_pointer(&folded), column);
        builder->kinds = g_hash_table_lookup(builder->by_name, "kind");
        builder->files = g_hash_table_lookup(builder->by_name, "file");
    }
    g_hash_table_insert(builder->by_name, g_strdup(name), column);
    return column;
}

FcDraftColumn *fc_builder_feature(FcBuilder *builder, const char *name, int line, GError **error)
{
    FcDraftColumn *column = fc_builder_column(builder, name, line, error);

    if (column)
        column->is_listed = builder->lists_features = true;
    return column;
}

bool fc_builder_add_to_header(FcBuilder *builder, GPtrArray *header, const char *name, int line,
                              GError **error)
{
    /* pandas and R write their row numbers under an empty name, and pandas reads that back so. */
    bool is_named = name[0] && !g_str_has_prefix(name, "Unnamed: ");
    guint before = builder->columns->len;
    FcDraftColumn *column = is_named ? fc_builder_column(builder, name, line, error) : NULL;

    if (column && builder->columns->len == before)
        return fc_fail(error, builder->name, line,
                       "two columns are called '%.40s'\nRename or remove one.", name);
    g_ptr_array_add(header, column);
    return column || !is_named;
}

size_t fc_builder_start_row(FcBuilder *builder, FcRowStart start)
{
    if (builder->n_rows == builder->capacity) {
        builder->capacity += builder->capacity / 2 + 64;
        builder->starts = g_renew(FcRowStart, builder->starts, builder->capacity);
        for (size_t i = 0; i < builder->columns->len; i++)
            extend_column(builder->columns->pdata[i], builder->n_rows, builder->capacity);
    }
    builder->starts[builder->n_rows] = start;
    return builder->n_rows++;
}

size_t fc_builder_count_rows(const FcBuilder *builder)
{
    return builder->n_rows;
}

void fc_builder_drop_row(FcBuilder *builder)
{
    size_t row = --builder->n_rows;

    for (size_t i = 0; i < builder->columns->len; i++) {
        FcDraftColumn *column = builder->columns->pdata[i];
        column->numbers[row] = NAN;
        if (column->is_field)
            column->texts[row] = NULL;
    }
}

static const char *text_at(const FcDraftColumn *column, size_t row)
{
    return column && column->texts[row] ? column->texts[row] : "";
}

/* Each shard gives the functions of the headers that its own files include. */
void fc_builder_end_row(FcBuilder *builder)
{
    static const char *const identity[] = {"id",      "file",    "function", "line",
                                           "program", "release", "commit",   "label"};
    size_t row = builder->n_rows - 1;
    const char *file = text_at(builder->files, row);

    if (!file[0] || !g_str_equal(text_at(builder->kinds, row), "function") ||
        g_str_has_suffix(file, ".c") || g_str_has_suffix(file, ".i"))
        return;
    GString *key = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(identity); i++)
        g_string_append_printf(key, "%s\n",
                               text_at(g_hash_table_lookup(builder->by_name, identity[i]), row));
    if (!g_hash_table_add(builder->header_functions, g_string_free(key, false)))
        fc_builder_drop_row(builder);
}

FcRowStart fc_builder_drop_last_run(FcBuilder *builder, const char *field)
{
    const FcDraftColumn *column = g_hash_table_lookup(builder->by_name, field);
    size_t first = builder->n_rows - 1;

    /* A header's function, read again, would be taken for a repeat. */
    if (!column || !column->texts[first] || g_hash_table_size(builder->header_functions) > 0)
        return (FcRowStart){0};
    while (first > 0 && column->texts[first - 1] == column->texts[first])
        first--;
    if (first == 0)
        return (FcRowStart){0};
    while (builder->n_rows > first)
        fc_builder_drop_row(builder);
    return builder->starts[first];
}

/* Most fields repeat the row above, which saves a look-up. */
static void set_field(FcBuilder *builder, FcDraftColumn *column, double number, const char *text,
                      size_t length)
{
    size_t row = builder->n_rows - 1;
    const char *above = row > 0 ? column->texts[row - 1] : NULL;

    column->numbers[row] = number;
    column->n_numbers += isnan(number) ? 0 : 1;
    if (above && strncmp(above, text, length) == 0 && !above[length]) {
        column->texts[row] = above;
        return;
    }
    g_string_append_len(g_string_truncate(builder->scratch, 0), text, (gssize)length);
    column->texts[row] = g_string_chunk_insert_const(builder->strings, builder->scratch->str);
    if (column == builder->kinds && !builder->holds_code && fc_kind_is_code(column->texts[row])) {
        builder->holds_code = true;
        g_ptr_array_foreach(builder->columns, claim_for_code, NULL);
    }
}

void fc_builder_set_number(FcBuilder *builder, FcDraftColumn *column, double number)
{
    char digits[FC_NUMBER_SIZE];

    if (!isfinite(number))
        return;
    if (column->is_field)
        set_field(builder, column, number, digits,
                  (size_t)(fc_number_write(digits, number) - digits));
    else
        fc_draft_set_feature(column, builder->n_rows - 1, number);
}

bool fc_parse_table_word(const char *word, size_t length, double *number)
{
    static const struct {
        char word[sizeof "false"];
        double number;
    } words[] = {{"true", 1},   {"yes", 1},    {"false", 0},  {"no", 0},    {"na", NAN},
                 {"n/a", NAN},  {"#n/a", NAN}, {"<na>", NAN}, {"nan", NAN}, {"null", NAN},
                 {"none", NAN}, {"?", NAN},    {"-", NAN}};
    char lower[sizeof words[0].word] = {0};

    if (length >= sizeof lower)
        return false;
    for (size_t i = 0; i < length; i++)
        lower[i] = g_ascii_tolower(word[i]);
    for (size_t i = 0; i < G_N_ELEMENTS(words); i++) {
        if (memcmp(lower, words[i].word, sizeof lower) == 0) {
            *number = words[i].number;
            return true;
        }
    }
    return false;
}

bool fc_parse_class_name(const char *word, size_t length, double *label)
{
    static const char *const names[][2] = {
        {"n", "y"},
        {"negative", "positive"},
        {"ineffective", "effective"},
        {"not-repaired", "repaired"},
        {"clean", "buggy"},
    };

    for (size_t i = 0; i < 2 * G_N_ELEMENTS(names); i++) {
        const char *name = names[i / 2][i % 2];
        if (strlen(name) == length && g_ascii_strncasecmp(word, name, length) == 0) {
            *label = (double)(i % 2);
            return true;
        }
    }
    return false;
}

void fc_builder_set_text(FcBuilder *builder, FcDraftColumn *column, const char *text, size_t length,
                         bool is_quoted)
{
    double number = NAN;

    if (length == 0)
        return;
    bool is_word =
        !fc_number_parse(text, length, &number) && !fc_parse_table_word(text, length, &number) &&
        !(g_str_equal(column->name, "label") && fc_parse_class_name(text, length, &number));
    if (is_word && column->n_words++ == 0) {
        column->first_word = g_strndup(text, length);
        column->first_word_line = builder->starts[builder->n_rows - 1].line;
    }
    if (is_word)
        number = NAN;
    if (!column->is_field && !isnan(number))
        fc_draft_set_feature(column, builder->n_rows - 1, number);
    /* An id of "-" is standard input. */
    else if (column->is_field && (is_word || !isnan(number) || (column->is_name && is_quoted) ||
                                  g_str_equal(column->name, "id")))
        set_field(builder, column, number, text, length);
}

/* A shared name is the user's where `features` lists it, or else in rows that are not of code. */
static bool is_users(const FcBuilder *builder, const FcDraftColumn *column)
{
    if (!column->is_shared)
        return !column->is_field;
    return builder->lists_features ? column->is_listed : !builder->holds_code;
}

static bool check_column(const FcBuilder *builder, const FcDraftColumn *column, GError **error)
{
    bool is_label = g_str_equal(column->name, "label");
    bool is_numeric = column->must_be_numeric ||
                      (is_users(builder, column) && column->n_numbers > column->n_words);

    if (is_numeric && column->n_words > 0)
        return fc_fail(error, builder->name, column->first_word_line,
                       "'%.40s' in column %s is not %s\nCorrect it, or leave it empty if unknown.",
                       column->first_word, column->name, is_label ? "1 or 0" : "a number");
    for (size_t row = 0; is_label && row < builder->n_rows; row++) {
        double label = column->numbers[row];
        if (!isnan(label) && label != 0 && label != 1)
            return fc_fail(error, builder->name, builder->starts[row].line,
                           "the label is %g\nUse 1, 0, or an empty cell if it is unknown.", label);
    }
    return true;
}

FcTable *fc_builder_take(FcBuilder *builder, GError **error)
{
    for (size_t i = 0; i < builder->columns->len; i++)
        if (!check_column(builder, builder->columns->pdata[i], error))
            return NULL;

    FcTable *table = g_new(FcTable, 1);
    *table = (FcTable){
        .name = g_strdup(builder->name),
        .n_rows = builder->n_rows,
        .columns = g_new(FcColumn, builder->columns->len),
        .lines = g_new(int, builder->n_rows),
        .strings = builder->strings,
    };
    for (size_t row = 0; row < table->n_rows; row++)
        table->lines[row] = builder->starts[row].line;
    for (size_t i = 0; i < builder->columns->len; i++) {
        FcDraftColumn *draft = builder->columns->pdata[i];
        if (!draft->is_field && draft->n_words > 0)
            continue; /* the user's own notes */
        bool is_feature = is_users(builder, draft) && draft->n_words == 0;
        if (is_feature)
            g_free((void *)g_steal_pointer(&draft->texts));
        table->columns[table->n_columns++] = (FcColumn){
            .name = g_strdup(draft->name),
            .is_feature = is_feature,
            .numbers = g_renew(double, g_steal_pointer(&draft->numbers), table->n_rows),
            .texts = g_steal_pointer(&draft->texts),
        };
    }
    builder->strings = g_string_chunk_new(4096);
    builder->n_rows = builder->capacity = 0;
    return table;
}
