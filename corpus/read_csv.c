/* Tables from CSV, as programs and spreadsheets write it: any of four separators, a title above
 * the header, empty rows, and decimal commas. */
#include "corpus/formats.h"

#include "corpus/number.h"
#include "corpus/sheet.h"

#include <csv.h>

enum { MAX_TITLE_LINES = 100 };

typedef struct {
    const char *start;
    int line;
    char separator;
    size_t known; /* names that fixcast knows */
    size_t cells;
} Header;

/* The first number written in some way, and its line. */
typedef struct {
    char text[32];
    int line;
} Sighting;

/* The row that is being read. */
typedef struct {
    FcRowStart start;
    const char *end; /* of the lines that libcsv has been given */
    size_t position; /* in the builder, once a cell has held something */
    size_t n_cells;
    bool has_begun, has_ended;
} Row;

typedef struct {
    FcBuilder *builder;
    const char *name;
    struct csv_parser parser;
    char *header;       /* its line; NULL until it has been read */
    GPtrArray *columns; /* NULL where the header has no name */
    Row row;
    Sighting point;  /* 0.5 */
    Sighting comma;  /* 0,5 */
    Sighting either; /* 1,500: a decimal comma, or thousands */
    GError *error;
} Reader;

static void score_cell(void *text, size_t length, void *data)
{
    Header *header = data;
    header->cells += length > 0;
    header->known += length > 0 && !g_ascii_isdigit(*(char *)text) && fc_builder_knows(text);
}

static int is_blank(unsigned char c)
{
    return c == ' ';
}

static void set_separator(struct csv_parser *parser, char separator)
{
    csv_set_delim(parser, (unsigned char)separator);
    csv_set_space_func(parser, separator == '\t' ? is_blank : NULL);
}

static void start_parser(struct csv_parser *parser)
{
    csv_init(parser, CSV_APPEND_NULL | CSV_REPALL_NL); /* or a blank line would end no row */
    csv_set_blk_size(parser, 1 << 16);
    csv_set_realloc_func(parser, g_realloc); /* so that parsing cannot fail */
}

/* The header is the first line that, under the best separator, holds the most known names. */
static Header find_header(const char *text, const char *end)
{
    Header best = {.start = text, .line = 1, .separator = ','};
    struct csv_parser parser;

    start_parser(&parser);
    for (int line = 1; text < end && line <= MAX_TITLE_LINES && best.known < 3; line++) {
        const char *next = fc_next_line(text, end);
        for (const char *separator = ",;\t|"; *separator; separator++) {
            Header header = {.start = text, .line = line, .separator = *separator};
            set_separator(&parser, *separator);
            csv_parse(&parser, text, (size_t)(next - text), score_cell, NULL, &header);
            csv_fini(&parser, score_cell, NULL, &header);

            bool is_wider = best.known == 0 && header.cells > best.cells;
            if (header.known > best.known || is_wider)
                best = header;
        }
        text = next;
    }
    csv_free(&parser);
    return best;
}

static bool is_recognised(const char *text, const char *end)
{
    return find_header(text, end).known > 1;
}

static void sight(Sighting *sighting, const char *text, int line)
{
    if (sighting->line == 0) {
        g_strlcpy(sighting->text, text, sizeof sighting->text);
        sighting->line = line;
    }
}

/* Rewrites a decimal comma as a point, and notes how numbers are written for check_decimals. */
static void normalise_decimal(Reader *reader, char *cell, size_t length, int line)
{
    size_t at = *cell == '+' || *cell == '-';
    double number = 0;

    while (g_ascii_isdigit(cell[at]))
        at++;
    char mark = cell[at];
    if (at == 0 || (mark != ',' && (mark != '.' || reader->point.line > 0)))
        return;
    cell[at] = '.';
    bool is_number = fc_number_parse(cell, length, &number);
    cell[at] = mark;
    if (!is_number)
        return;

    bool may_be_thousands = length - at == 4 && ABS(number) >= 1 && ABS(number) < 1000;
    if (mark == '.')
        sight(&reader->point, cell, line);
    else
        sight(may_be_thousands ? &reader->either : &reader->comma, cell, line);
    cell[at] = '.';
}

static bool check_decimals(const Reader *reader, const char *name, GError **error)
{
    const Sighting *comma = reader->comma.line > 0 ? &reader->comma : &reader->either;

    if (comma->line > 0 && reader->point.line > 0)
        return fc_fail(error, name, comma->line,
                       "'%s' has a comma, but '%s' on line %d has a point\n"
                       "Use one decimal mark, and no thousands separators.",
                       comma->text, reader->point.text, reader->point.line);
    if (comma == &reader->either && comma->line > 0)
        return fc_fail(error, name, comma->line,
                       "the comma in '%s' may mark decimals or thousands\n"
                       "Use a decimal point, and no thousands separators.",
                       comma->text);
    return true;
}

/* libcsv does not say. It matters only for a name such as "NA", which bare means none. */
static bool is_quoted_word(const Row *row, const char *cell, size_t length)
{
    char quoted[16];
    double number = 0;

    return fc_parse_table_word(cell, length, &number) &&
           memmem(row->start.text, (size_t)(row->end - row->start.text), quoted,
                  (size_t)g_snprintf(quoted, sizeof quoted, "\"%s\"", cell));
}

static void store_cell(Reader *reader, FcDraftColumn *column, char *cell, size_t length)
{
    size_t guard = cell[0] == '\'' && fc_needs_formula_guard(cell + 1);
    if (!column->is_name)
        normalise_decimal(reader, cell, length, reader->row.start.line);
    fc_builder_set_text(reader->builder, column, cell + guard, length - guard,
                        guard || (column->is_name && is_quoted_word(&reader->row, cell, length)));
}

static void read_cell(void *text, size_t length, void *data)
{
    Reader *reader = data;
    Row *row = &reader->row;
    size_t position = row->n_cells++;

    if (length == 0 || reader->error)
        return;
    if (!row->has_begun)
        row->position = fc_builder_start_row(reader->builder, row->start);
    row->has_begun = true;
    if (position >= reader->columns->len)
        fc_fail(&reader->error, reader->name, row->start.line,
                "this row has more cells than the header's %u\n"
                "Put a cell that holds the separator in quotes.",
                reader->columns->len);
    else if (reader->columns->pdata[position])
        store_cell(reader, reader->columns->pdata[position], text, length);
}

static void read_name(void *text, G_GNUC_UNUSED size_t length, void *data)
{
    Reader *reader = data;

    if (!reader->error)
        fc_builder_add_to_header(reader->builder, reader->columns, text, reader->row.start.line,
                                 &reader->error);
}

static void end_row(G_GNUC_UNUSED int terminator, void *data)
{
    ((Reader *)data)->row.has_ended = true;
}

/* Nearly every cell is a feature's plain number, and libcsv need not see it. The first with a point
 * must go the long way. Returns where the next cell of another sort begins. */
static const char *take_plain_cells(Reader *reader, const char *text, char separator)
{
    const char *end = reader->row.end;
    size_t position = reader->row.n_cells, row = reader->row.position;

    for (; position < reader->columns->len; position++) {
        FcDraftColumn *column = reader->columns->pdata[position];
        FcScan scan = column && !column->is_field ? fc_number_scan(text, end) : (FcScan){0};

        if (scan.end && scan.end < end && *scan.end == separator &&
            (!scan.has_point || reader->point.line > 0)) {
            fc_draft_set_feature(column, row, scan.number);
            text = scan.end + 1;
        } else if (text < end && *text == separator) {
            text++;
        } else {
            break;
        }
    }
    reader->row.n_cells = position;
    return text;
}

/* Up to each separator in turn. If that ends a cell, it was not in quotes. */
static void parse_line(Reader *reader, const char *text, void (*take_cell)(void *, size_t, void *))
{
    const Row *row = &reader->row;
    char separator = (char)csv_get_delim(&reader->parser);

    while (text < row->end) {
        const char *stop = memchr(text, separator, (size_t)(row->end - text));
        size_t length = (size_t)((stop ? stop + 1 : row->end) - text), n_before = row->n_cells;

        csv_parse(&reader->parser, text, length, take_cell, end_row, reader);
        text += length;
        if (row->has_begun && row->n_cells > n_before)
            text = take_plain_cells(reader, text, separator);
    }
}

/* libcsv counts no lines, so it is given one at a time. Leaves `input` as it is, and the row not
 * ended, if the rest of the row is still to come. */
static void parse_row(Reader *reader, FcInput *input, void (*take_cell)(void *, size_t, void *))
{
    Row *row = &reader->row;
    int n_lines = 0;

    *row = (Row){.start = {input->text, input->line}, .end = input->text};
    for (; !row->has_ended && row->end < input->end; n_lines++) {
        const char *line = row->end;
        row->end = fc_next_line(line, input->end);
        parse_line(reader, line, take_cell);
    }
    if (!row->has_ended && !input->is_final) {
        csv_fini(&reader->parser, NULL, NULL, NULL);
        return;
    }
    if (!row->has_ended) {
        /* Strict only now, since a stray quote inside a cell is harmless. */
        csv_set_opts(&reader->parser, CSV_APPEND_NULL | CSV_STRICT | CSV_STRICT_FINI);
        if (csv_fini(&reader->parser, take_cell, end_row, reader) != 0 && !reader->error)
            fc_fail(&reader->error, reader->name, input->line,
                    "a quote in this row is never closed\nClose it, or write the table again.");
    }
    row->has_ended = true;
    input->text = row->end;
    input->line += n_lines;
}

static void read_header(Reader *reader, FcInput *input)
{
    Header header = find_header(input->text, input->end);
    FcInput rest = {input->name, header.start, input->end, header.line, .is_final = true};
    GPtrArray *columns = reader->columns;

    set_separator(&reader->parser, header.separator);
    parse_row(reader, &rest, read_name);
    while (columns->len > 0 && !columns->pdata[columns->len - 1])
        g_ptr_array_set_size(columns, (int)columns->len - 1);
    reader->header = g_strndup(header.start, (size_t)(rest.text - header.start));
    reader->header[strcspn(reader->header, "\r\n")] = '\0';
    input->text = rest.text;
    input->line = rest.line;
}

/* False if the rest of the row is still to come. */
static bool read_row(Reader *reader, FcInput *input)
{
    const Row *row = &reader->row;

    parse_row(reader, input, read_cell);
    if (!row->has_begun || reader->error)
        return row->has_ended;
    if (!row->has_ended)
        fc_builder_drop_row(reader->builder);
    else if (row->n_cells >= reader->columns->len)
        fc_builder_end_row(reader->builder);
    else
        fc_fail(&reader->error, reader->name, row->start.line,
                "this row has %zu of the header's %u cells\n"
                "Complete it, or remove it if it is a note or was cut off.",
                row->n_cells, reader->columns->len);
    return row->has_ended;
}

/* An empty line, or the header again, as where tables were joined with cat. */
static bool holds_no_row(const Reader *reader, const FcInput *input)
{
    const char *text = fc_skip_byte_order_mark(input->text, input->end), *header = reader->header;

    if (text < input->end && fc_is_line_end(*text))
        return true;
    for (; text < input->end && *header && *text == *header; text++)
        header++;
    return !*header && (text == input->end || fc_is_line_end(*text));
}

static bool read_rows(void *state, FcInput *input, GError **error)
{
    Reader *reader = state;

    reader->name = input->name;
    if (!reader->header)
        read_header(reader, input);
    while (input->text < input->end && !reader->error) {
        if (holds_no_row(reader, input)) {
            input->text = fc_next_line(input->text, input->end);
            input->line++;
        } else if (!read_row(reader, input)) {
            break;
        }
    }
    if (!reader->error)
        return check_decimals(reader, input->name, error);
    g_propagate_error(error, g_steal_pointer(&reader->error));
    return false;
}

static void *open_reader(FcBuilder *builder)
{
    Reader *reader = g_new(Reader, 1);

    *reader = (Reader){.builder = builder, .columns = g_ptr_array_new()};
    start_parser(&reader->parser);
    return reader;
}

static void close_reader(void *state)
{
    Reader *reader = state;
    csv_free(&reader->parser);
    g_ptr_array_unref(reader->columns);
    g_free(reader->header);
    g_free(reader);
}

const FcTableFormat fc_csv_format = {is_recognised, open_reader, read_rows, close_reader};
