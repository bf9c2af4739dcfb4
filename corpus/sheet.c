#include "corpus/sheet.h"

#include "corpus/builder.h"
#include "corpus/number.h"

#include <csv.h>
#include <math.h>

typedef struct {
    char *name;
    bool is_feature;
    bool has_numbers, has_flags, has_texts;
    double number;      /* of the record at hand; NaN if it has none */
    const cJSON *field; /* likewise, or NULL */
} Column;

struct FcSheet {
    FcSheetFormat format;
    GPtrArray *columns;
    Column *label; /* ARFF only: it is not among the columns, since Weka wants it last */
    GHashTable *by_name;
    GPtrArray *expected; /* the columns in the order that the last record had them */
    guint n_met;         /* of those, in the record at hand */
    GString *scratch;
};

/* The cells follow, each with its comma, and then the row's end. */
typedef struct {
    size_t n_cells;
    bool has_label;
    size_t cells_length, ending_length;
} Draft;

static void free_column(void *data)
{
    g_free(((Column *)data)->name);
    g_free(data);
}

FcSheet *fc_sheet_new(FcSheetFormat format)
{
    FcSheet sheet = {
        .format = format,
        .columns = g_ptr_array_new(),
        .by_name = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, free_column),
        .expected = g_ptr_array_new(),
        .scratch = g_string_new(NULL),
    };
    return g_memdup2(&sheet, sizeof sheet);
}

void fc_sheet_free(FcSheet *sheet)
{
    g_string_free(sheet->scratch, true);
    g_ptr_array_unref(sheet->expected);
    g_hash_table_unref(sheet->by_name);
    g_ptr_array_unref(sheet->columns);
    g_free(sheet);
}

size_t fc_sheet_count_columns(const FcSheet *sheet)
{
    return sheet->columns->len;
}

static Column *add_column(FcSheet *sheet, const char *name)
{
    Column *column = g_new(Column, 1);

    *column = (Column){.name = g_strdup(name), .number = NAN};
    g_hash_table_insert(sheet->by_name, column->name, column);
    if (sheet->format == FC_SHEET_ARFF && g_str_equal(name, "label"))
        sheet->label = column;
    else
        g_ptr_array_add(sheet->columns, column);
    return column;
}

static Column *find_column(FcSheet *sheet, const char *name)
{
    if (sheet->n_met == sheet->expected->len)
        g_ptr_array_add(sheet->expected, NULL);
    Column **expected = (Column **)&sheet->expected->pdata[sheet->n_met++];

    if (!*expected || strcmp((*expected)->name, name) != 0)
        *expected = g_hash_table_lookup(sheet->by_name, name);
    if (!*expected)
        *expected = add_column(sheet, name);
    return *expected;
}

static void place_record(FcSheet *sheet, const FcRecord *record)
{
    const cJSON *field = NULL, *member = NULL;

    sheet->n_met = 0;
    cJSON_ArrayForEach (field, record->fields) {
        bool is_spread = fc_field_is_spread(field->string);
        if (!is_spread && fc_field_is_flat(field))
            find_column(sheet, field->string)->field = field;
        for (member = is_spread ? field->child : NULL; member; member = member->next) {
            g_string_append_c(g_string_assign(sheet->scratch, field->string), '_');
            find_column(sheet, g_string_append(sheet->scratch, member->string)->str)->field =
                member;
        }
    }
    for (size_t i = 0; i < record->features->len; i++) {
        const FcValue *feature = &g_array_index(record->features, FcValue, i);
        Column *column = find_column(sheet, feature->name);
        column->is_feature = true;
        column->number = feature->value;
    }
}

bool fc_needs_formula_guard(const char *text)
{
    while (*text == '\'')
        text++;
    return *text && strchr("=+-@\t\r", *text);
}

/* Quotes also mark as text what would pass for a number or for an unknown value. */
static void append_csv_text(GString *out, const char *text)
{
    size_t length = strlen(text);
    double number = 0;
    bool is_quoted =
        length > 0 &&
        (strpbrk(text, "\",;|\t\r\n") || text[0] == ' ' || text[length - 1] == ' ' ||
         fc_parse_table_word(text, length, &number) || fc_number_parse(text, length, &number));

    g_autofree char *guarded = fc_needs_formula_guard(text) ? g_strconcat("'", text, NULL) : NULL;

    text = guarded ? guarded : text;
    length += guarded != NULL;
    if (!is_quoted) {
        g_string_append_len(out, text, (gssize)length);
        return;
    }
    char *start = fc_string_reserve(out, 2 * length + 2);
    fc_string_end_at(out, start + csv_write(start, 2 * length + 2, text, length));
}

static void append_arff_text(GString *out, const char *text)
{
    g_string_append_c(out, '\'');
    for (;; text++) {
        size_t plain = strcspn(text, "\\'\"%\n\r\t");
        g_string_append_len(out, text, (gssize)plain);
        text += plain;
        if (!*text)
            break;
        g_string_append_c(out, '\\');
        g_string_append_c(out, (char)(*text == '\n'   ? 'n'
                                      : *text == '\r' ? 'r'
                                      : *text == '\t' ? 't'
                                                      : *text));
    }
    g_string_append_c(out, '\'');
}

static void append_text(const FcSheet *sheet, GString *out, const char *text)
{
    (sheet->format == FC_SHEET_ARFF ? append_arff_text : append_csv_text)(out, text);
}

static void append_unknown(const FcSheet *sheet, GString *out)
{
    if (sheet->format == FC_SHEET_ARFF)
        g_string_append_c(out, '?');
}

/* Uses up the column's value. */
static void append_cell(const FcSheet *sheet, GString *out, Column *column)
{
    const cJSON *field = g_steal_pointer(&column->field);
    double number = field && cJSON_IsNumber(field) ? field->valuedouble : column->number;

    column->number = NAN;
    if (isfinite(number)) {
        column->has_numbers = true;
        fc_number_append(out, number);
    } else if (cJSON_IsRaw(field)) {
        column->has_numbers = true;
        g_string_append(out, field->valuestring);
    } else if (cJSON_IsString(field)) {
        column->has_texts = true;
        append_text(sheet, out, field->valuestring);
    } else if (cJSON_IsBool(field)) {
        column->has_flags = true;
        g_string_append(out, cJSON_IsTrue(field) ? "true" : "false");
    } else {
        append_unknown(sheet, out);
    }
}

static void append_diagnostics(FcSheet *sheet, GString *out, const FcDiagnostics *diagnostics)
{
    if (diagnostics->len == 0) {
        append_unknown(sheet, out);
        return;
    }
    GString *cell = g_string_truncate(sheet->scratch, 0);
    for (size_t i = 0; i < diagnostics->len; i++) {
        g_autofree char *text = fc_diagnostic_text(&g_array_index(diagnostics, FcDiagnostic, i));
        g_string_append(g_string_append(cell, i > 0 ? " | " : ""), text);
    }
    g_string_replace(cell, "\n", ". ", 0);
    g_autofree char *valid = fc_valid_text(cell->str);
    append_text(sheet, out, valid);
}

void fc_sheet_draft(FcSheet *sheet, const FcRecord *record, GString *drafts)
{
    size_t start = drafts->len, cells_start = start + sizeof(Draft);

    place_record(sheet, record);
    g_string_set_size(drafts, cells_start);
    for (size_t i = 0; i < sheet->columns->len; i++) {
        append_cell(sheet, drafts, sheet->columns->pdata[i]);
        g_string_append_c(drafts, ',');
    }
    size_t ending_start = drafts->len;
    append_diagnostics(sheet, drafts, record->diagnostics);
    if (sheet->label)
        append_cell(sheet, g_string_append_c(drafts, ','), sheet->label);

    Draft draft = {sheet->columns->len, sheet->label != NULL, ending_start - cells_start,
                   drafts->len - ending_start};
    memcpy(drafts->str + start, &draft, sizeof draft);
}

void fc_sheet_write_rows(const FcSheet *sheet, GString *drafts, GString *out)
{
    size_t start = 0;

    for (Draft draft; drafts->len - start >= sizeof draft;) {
        memcpy(&draft, drafts->str + start, sizeof draft);
        size_t length = sizeof draft + draft.cells_length + draft.ending_length;
        if (drafts->len - start < length)
            break;
        const char *cells = drafts->str + start + sizeof draft;
        g_string_append_len(out, cells, (gssize)draft.cells_length);
        for (size_t i = draft.n_cells; i < sheet->columns->len; i++) {
            append_unknown(sheet, out);
            g_string_append_c(out, ',');
        }
        g_string_append_len(out, cells + draft.cells_length, (gssize)draft.ending_length);
        g_string_append(out, sheet->label && !draft.has_label ? ",?\n" : "\n");
        start += length;
    }
    g_string_erase(drafts, 0, (gssize)start);
}

/* In a table to learn from, every field is a string. Weka's learners refuse those, and so cannot
 * learn the label from `repair_seconds`; one filter removes them all. */
static const char *arff_type(const Column *column, bool is_for_learning)
{
    if (column->is_feature)
        return "numeric";
    if (is_for_learning || column->has_texts || (column->has_flags && column->has_numbers))
        return "string";
    return column->has_flags ? "{false,true}" : column->has_numbers ? "numeric" : "string";
}

static void write_arff_header(const FcSheet *sheet, GString *out)
{
    bool is_for_learning = false;

    for (size_t i = 0; sheet->label && i < sheet->columns->len; i++)
        is_for_learning |= ((const Column *)sheet->columns->pdata[i])->is_feature;
    g_string_append(out, "@relation fixcast\n\n");
    for (size_t i = 0; i < sheet->columns->len; i++) {
        const Column *column = sheet->columns->pdata[i];
        g_string_append(out, "@attribute ");
        if (column->name[0] &&
            !column->name[strspn(column->name, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_")])
            g_string_append(out, column->name);
        else
            append_arff_text(out, column->name);
        g_string_append_printf(out, " %s\n", arff_type(column, is_for_learning));
    }
    g_string_append(out, "@attribute diagnostics string\n");
    if (sheet->label)
        g_string_append(out, "@attribute label {0,1}\n");
    g_string_append(out, "\n@data\n");
}

void fc_sheet_write_header(const FcSheet *sheet, GString *out)
{
    if (sheet->format == FC_SHEET_ARFF) {
        write_arff_header(sheet, out);
        return;
    }
    for (size_t i = 0; i < sheet->columns->len; i++) {
        append_csv_text(out, ((const Column *)sheet->columns->pdata[i])->name);
        g_string_append_c(out, ',');
    }
    if (sheet->columns->len > 0)
        g_string_append(out, "diagnostics\n");
}
