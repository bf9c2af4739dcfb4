/* Tables from Weka's ARFF, dense or sparse.
 *
 *   file      = "@relation" name {"@attribute" name type} "@data" {row}, with % comments
 *   type      = "numeric" | "real" | "integer" | "string" | "date" [format] | "{" values "}"
 *   row       = values | "{" {position value} "}" */
#include "corpus/formats.h"

#include "corpus/number.h"

typedef struct {
    char *name;
    int line;
    bool is_numeric, is_text; /* neither, if it is nominal */
    bool is_binary;           /* nominal, with a word for 1 and a word for 0 */
    char *omitted;            /* what a sparse row means by leaving it out */
} Attribute;

typedef struct {
    FcBuilder *builder;
    GArray *attributes;
    GPtrArray *columns; /* NULL until @data; then NULL for an attribute that is not read */
    const char *text, *end;
    GString *token;
    bool is_quoted, is_open;
} Reader;

static bool at_row_end(Reader *reader)
{
    while (reader->text < reader->end && (*reader->text == ' ' || *reader->text == '\t'))
        reader->text++;
    return reader->text == reader->end || fc_is_line_end(*reader->text) || *reader->text == '%';
}

static bool take(Reader *reader, char wanted)
{
    bool is_there = !at_row_end(reader) && *reader->text == wanted;
    reader->text += is_there;
    return is_there;
}

static bool ends_token(const Reader *reader, const char *text)
{
    return text == reader->end || (unsigned char)*text <= ' ' || *text == ',' || *text == '{' ||
           *text == '}' || *text == '%';
}

static void take_quoted(Reader *reader)
{
    const char *text = reader->text + 1;

    for (; text < reader->end && *text != *reader->text && !fc_is_line_end(*text); text++) {
        char c = *text;
        if (c == '\\' && text + 1 < reader->end && !fc_is_line_end(text[1])) {
            c = *++text;
            c = (char)(c == 'n' ? '\n' : c == 'r' ? '\r' : c == 't' ? '\t' : c);
        }
        g_string_append_c(reader->token, c);
    }
    reader->is_open = text == reader->end || fc_is_line_end(*text);
    reader->text = text + !reader->is_open;
}

/* False if there is none. */
static bool take_token(Reader *reader)
{
    g_string_truncate(reader->token, 0);
    reader->is_quoted = !at_row_end(reader) && (*reader->text == '\'' || *reader->text == '"');
    if (reader->is_quoted) {
        take_quoted(reader);
        return true;
    }
    const char *start = reader->text;
    while (!ends_token(reader, reader->text))
        reader->text++;
    g_string_append_len(reader->token, start, reader->text - start);
    return reader->token->len > 0;
}

static bool token_is(const Reader *reader, const char *word)
{
    return g_ascii_strcasecmp(reader->token->str, word) == 0;
}

static bool is_recognised(const char *text, const char *end)
{
    g_autoptr(GString) token = g_string_new(NULL);
    Reader reader = {.text = text, .end = end, .token = token};

    while (at_row_end(&reader) && reader.text < end)
        reader.text = fc_next_line(reader.text, end);
    return take_token(&reader) &&
           (token_is(&reader, "@relation") || token_is(&reader, "@attribute"));
}

static void read_nominal_values(Reader *reader, Attribute *attribute)
{
    double sum = 0, product = 1;
    int n = 0;

    for (; take_token(reader); take(reader, ','), n++) {
        const GString *token = reader->token;
        double number = 2;
        if (n == 0)
            attribute->omitted = g_strdup(token->str);
        if (!fc_parse_table_word(token->str, token->len, &number) &&
            !fc_parse_class_name(token->str, token->len, &number) &&
            !fc_number_parse(token->str, token->len, &number))
            number = 2;
        sum += number;
        product *= number;
    }
    attribute->is_binary = n == 2 && sum == 1 && product == 0;
}

static bool read_attribute(Reader *reader, const FcInput *input, GError **error)
{
    take_token(reader);
    g_array_set_size(reader->attributes, reader->attributes->len + 1);
    Attribute *attribute =
        &g_array_index(reader->attributes, Attribute, reader->attributes->len - 1);

    *attribute = (Attribute){.name = g_strdup(reader->token->str), .line = input->line};
    if (take(reader, '{')) {
        read_nominal_values(reader, attribute);
        return true;
    }
    take_token(reader);
    attribute->is_numeric =
        token_is(reader, "numeric") || token_is(reader, "real") || token_is(reader, "integer");
    attribute->is_text = token_is(reader, "string") || token_is(reader, "date");
    attribute->omitted = attribute->is_numeric ? g_strdup("0") : NULL;
    return attribute->is_numeric || attribute->is_text ||
           fc_fail(
               error, input->name, input->line,
               "the attribute %.40s has the type '%.40s'\nUse numeric, string, date or {values}.",
               attribute->name, reader->token->str);
}

/* To Weka the last attribute is the class, whatever its name. Text is never a feature. */
static bool make_columns(Reader *reader, GError **error)
{
    bool has_label = false;

    reader->columns = g_ptr_array_new();
    for (guint i = 0; i < reader->attributes->len; i++) {
        const Attribute *attribute = &g_array_index(reader->attributes, Attribute, i);
        const char *name = attribute->name;
        has_label |= g_ascii_strcasecmp(name, "label") == 0;
        if (!fc_builder_knows(name) && !fc_builder_knows_field(name) && attribute->is_text)
            name = "";
        else if (i + 1 == reader->attributes->len && !has_label && attribute->is_binary &&
                 !fc_builder_knows(name))
            name = "label";
        if (!fc_builder_add_to_header(reader->builder, reader->columns, name, attribute->line,
                                      error))
            return false;
        FcDraftColumn *column = reader->columns->pdata[i];
        if (column && attribute->is_numeric)
            column->must_be_numeric = true;
        if (column && attribute->is_text)
            column->is_shared = false; /* it stays a field */
    }
    return true;
}

static bool read_declaration(Reader *reader, const FcInput *input, GError **error)
{
    take_token(reader);
    if (token_is(reader, "@attribute"))
        return read_attribute(reader, input, error);
    if (token_is(reader, "@data"))
        return make_columns(reader, error);
    return token_is(reader, "@relation") ||
           fc_fail(error, input->name, input->line,
                   "this is not @relation, @attribute or @data\nPut @data before the first row.");
}

static bool read_value(Reader *reader, FcDraftColumn *column, size_t row)
{
    FcScan scan = column && !column->is_field && !at_row_end(reader)
                      ? fc_number_scan(reader->text, reader->end)
                      : (FcScan){0};

    if (scan.end && ends_token(reader, scan.end)) {
        fc_draft_set_feature(column, row, scan.number);
        reader->text = scan.end;
        return true;
    }
    if (!take_token(reader))
        return false;
    if (column && (reader->is_quoted || !g_str_equal(reader->token->str, "?")))
        fc_builder_set_text(reader->builder, column, reader->token->str, reader->token->len, true);
    return true;
}

static bool read_dense(Reader *reader, size_t row)
{
    for (guint i = 0; i < reader->columns->len; i++) {
        if (!read_value(reader, reader->columns->pdata[i], row))
            return false;
        take(reader, ',');
    }
    return true;
}

static void fill_omitted(Reader *reader, guint first, guint end)
{
    for (guint i = first; i < end; i++) {
        const char *omitted = g_array_index(reader->attributes, Attribute, i).omitted;
        if (omitted && reader->columns->pdata[i])
            fc_builder_set_text(reader->builder, reader->columns->pdata[i], omitted,
                                strlen(omitted), true);
    }
}

static bool read_sparse(Reader *reader, size_t row)
{
    guint next = 0, n = reader->columns->len;

    for (guint64 position = 0; !take(reader, '}'); take(reader, ',')) {
        if (next == n || !take_token(reader) ||
            !g_ascii_string_to_unsigned(reader->token->str, 10, next, n - 1, &position, NULL) ||
            !read_value(reader, reader->columns->pdata[position], row))
            return false;
        fill_omitted(reader, next, (guint)position);
        next = (guint)position + 1;
    }
    fill_omitted(reader, next, n);
    take(reader, ',');
    return true;
}

static bool read_row(Reader *reader, const FcInput *input, GError **error)
{
    size_t row = fc_builder_start_row(reader->builder, (FcRowStart){input->text, input->line});

    reader->is_open = false;
    bool is_whole = take(reader, '{') ? read_sparse(reader, row) : read_dense(reader, row);
    if (reader->is_open)
        return fc_fail(error, input->name, input->line,
                       "a quote in this row is never closed\nClose it, or write the table again.");
    if (is_whole && take(reader, '{'))
        return fc_fail(error, input->name, input->line,
                       "this row has a weight, which no learner here uses\nRemove the weights.");
    if (!is_whole || !at_row_end(reader))
        return fc_fail(error, input->name, input->line,
                       "this row does not hold one value for each of the %u attributes\n"
                       "Write ? for an unknown value, and put text in quotes.",
                       reader->columns->len);
    fc_builder_end_row(reader->builder);
    return true;
}

static bool read_rows(void *state, FcInput *input, GError **error)
{
    Reader *reader = state;

    for (reader->end = input->end; input->text < input->end; input->line++) {
        reader->text = input->text;
        if (!at_row_end(reader) &&
            !(reader->columns ? read_row : read_declaration)(reader, input, error))
            return false;
        input->text = fc_next_line(reader->text, input->end);
    }
    return true;
}

static void clear_attribute(void *data)
{
    Attribute *attribute = data;
    g_free(attribute->name);
    g_free(attribute->omitted);
}

static void *open_reader(FcBuilder *builder)
{
    Reader reader = {builder, g_array_new(false, true, sizeof(Attribute)),
                     .token = g_string_new(NULL)};
    g_array_set_clear_func(reader.attributes, clear_attribute);
    return g_memdup2(&reader, sizeof reader);
}

static void close_reader(void *state)
{
    Reader *reader = state;
    g_clear_pointer(&reader->columns, g_ptr_array_unref);
    g_array_unref(reader->attributes);
    g_string_free(reader->token, true);
    g_free(reader);
}

const FcTableFormat fc_arff_format = {is_recognised, open_reader, read_rows, close_reader};
