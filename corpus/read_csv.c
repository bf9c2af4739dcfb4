/* Tables from CSV, as programs and spreadsheets write it: any of four separators, a title above
 * the header, empty rows, and decimal commas. */
#include "corpus/formats.h"

#include "corpus/number.h"
#include "corpus/sheet.h"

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

/* A place in a row. */
typedef struct {
    const char *text, *end;
    char separator;
    GString *cell;  /* the last that was taken, without its quotes */
    bool is_quoted; /* that cell was */
    bool is_open;   /* and its quote is never closed */
    int n_newlines; /* inside quotes */
} Cursor;

typedef struct {
    FcBuilder *builder;
    char separator;
    char *header;       /* its line; NULL until it has been read */
    GPtrArray *columns; /* NULL where the header has no name */
    GString *cell;
    Sighting point;  /* 0.5 */
    Sighting comma;  /* 0,5 */
    Sighting either; /* 1,500: a decimal comma, or thousands */
} Reader;

static bool ends_cell(const Cursor *cursor, const char *text)
{
    return text == cursor->end || *text == cursor->separator || fc_is_line_end(*text);
}

static const char *skip_blanks(const Cursor *cursor, const char *text)
{
    while (!ends_cell(cursor, text) && (*text == ' ' || *text == '\t'))
        text++;
    return text;
}

/* A quote closes the cell only where the cell may end, so a stray one is harmless. */
static void take_quoted(Cursor *cursor)
{
    for (const char *text = cursor->text + 1;;) {
        const char *quote = memchr(text, '"', (size_t)(cursor->end - text));
        cursor->is_open = !quote;
        if (!quote) {
            cursor->text = cursor->end;
            return;
        }
        g_string_append_len(cursor->cell, text, quote - text);
        for (; text < quote; text++)
            cursor->n_newlines += *text == '\n';
        cursor->text = skip_blanks(cursor, quote + 1);
        if (ends_cell(cursor, cursor->text))
            return;
        g_string_append_c(cursor->cell, '"');
        text = quote + 1 + (quote[1] == '"');
    }
}

static void take_cell(Cursor *cursor)
{
    const char *start = cursor->text = skip_blanks(cursor, cursor->text), *end = NULL;

    g_string_truncate(cursor->cell, 0);
    cursor->is_quoted = start < cursor->end && *start == '"';
    if (cursor->is_quoted) {
        take_quoted(cursor);
        return;
    }
    while (!ends_cell(cursor, cursor->text))
        cursor->text++;
    for (end = cursor->text; end > start && (end[-1] == ' ' || end[-1] == '\t');)
        end--;
    g_string_append_len(cursor->cell, start, end - start);
}

/* Steps over a separator. False at the row's end. */
static bool step(Cursor *cursor)
{
    bool has_more = cursor->text < cursor->end && *cursor->text == cursor->separator;
    cursor->text += has_more;
    return has_more;
}

/* The header is the first line that, under the best separator, holds the most known names. */
static Header find_header(const char *text, const char *end)
{
    g_autoptr(GString) cell = g_string_new(NULL);
    Header best = {.start = text, .line = 1, .separator = ','};

    for (int line = 1; text < end && line <= MAX_TITLE_LINES && best.known < 3; line++) {
        const char *next = fc_next_line(text, end);
        for (const char *separator = ",;\t|"; *separator; separator++) {
            Header header = {.start = text, .line = line, .separator = *separator};
            Cursor cursor = {text, next, *separator, .cell = cell};
            do {
                take_cell(&cursor);
                header.cells += cell->len > 0;
                header.known += cell->len > 0 && g_ascii_isalpha(cell->str[cell->str[0] == ' ']) &&
                                fc_builder_knows(cell->str);
            } while (step(&cursor));

            bool is_wider = best.known == 0 && header.cells > best.cells;
            if (header.known > best.known || is_wider)
                best = header;
        }
        text = next;
    }
    return best;
}

static bool is_recognised(const char *text, const char *end)
{
    return find_header(text, end).known > 1;
}

static bool report_open_quote(const FcInput *input, GError **error)
{
    return fc_fail(error, input->name, input->line,
                   "a quote in this row is never closed\nClose it, or write the table again.");
}

static void leave_row(const Cursor *cursor, FcInput *input)
{
    input->text = fc_next_line(cursor->text, cursor->end);
    input->line += 1 + cursor->n_newlines;
}

static bool read_header(Reader *reader, FcInput *input, GError **error)
{
    Header header = find_header(input->text, input->end);
    Cursor cursor = {header.start, input->end, header.separator, .cell = reader->cell};
    GPtrArray *columns = reader->columns;

    input->line = header.line;
    do {
        take_cell(&cursor);
        if (cursor.is_open)
            return report_open_quote(input, error);
        if (!fc_builder_add_to_header(reader->builder, columns, cursor.cell->str, input->line,
                                      error))
            return false;
    } while (step(&cursor));
    while (columns->len > 0 && !columns->pdata[columns->len - 1])
        g_ptr_array_set_size(columns, (int)columns->len - 1);
    reader->separator = header.separator;
    reader->header = g_strndup(header.start, (size_t)(cursor.text - header.start));
    leave_row(&cursor, input);
    return true;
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

/* Nearly every cell is a feature's plain number. The first with a point goes the long way. */
static bool take_number(const Reader *reader, Cursor *cursor, FcDraftColumn *column, size_t row)
{
    FcScan scan = fc_number_scan(cursor->text, cursor->end);

    if (!scan.end || !ends_cell(cursor, scan.end) || (scan.has_point && reader->point.line == 0))
        return false;
    fc_draft_set_feature(column, row, scan.number);
    cursor->text = scan.end;
    return true;
}

static void store_cell(Reader *reader, const Cursor *cursor, FcDraftColumn *column, int line)
{
    GString *cell = cursor->cell;
    size_t guard = cell->str[0] == '\'' && fc_needs_formula_guard(cell->str + 1);

    if (!column->is_name)
        normalise_decimal(reader, cell->str, cell->len, line);
    fc_builder_set_text(reader->builder, column, cell->str + guard, cell->len - guard,
                        cursor->is_quoted);
}

/* Leaves `cursor->is_open` set if the row is not whole. */
static bool read_row(Reader *reader, Cursor *cursor, const FcInput *input, GError **error)
{
    size_t row = fc_builder_start_row(reader->builder, (FcRowStart){input->text, input->line});
    size_t n_cells = 0, n_columns = reader->columns->len;
    bool is_empty = true;

    do {
        FcDraftColumn *column = n_cells < n_columns ? reader->columns->pdata[n_cells] : NULL;
        n_cells++;
        if (ends_cell(cursor, cursor->text))
            continue;
        if (column && !column->is_field && take_number(reader, cursor, column, row)) {
            is_empty = false;
            continue;
        }
        take_cell(cursor);
        if (cursor->is_open || cursor->cell->len == 0)
            continue;
        if (n_cells > n_columns)
            return fc_fail(error, input->name, input->line,
                           "this row has more cells than the header's %zu\n"
                           "Put a cell that holds the separator in quotes.",
                           n_columns);
        is_empty = false;
        if (column)
            store_cell(reader, cursor, column, input->line);
    } while (step(cursor));

    if (is_empty || cursor->is_open) {
        fc_builder_drop_row(reader->builder);
        return true;
    }
    fc_builder_end_row(reader->builder);
    return n_cells >= n_columns ||
           fc_fail(error, input->name, input->line,
                   "this row has %zu of the header's %zu cells\n"
                   "Complete it, or remove it if it is a note or was cut off.",
                   n_cells, n_columns);
}

/* As where tables were joined with cat. */
static bool repeats_header(const Reader *reader, const FcInput *input)
{
    const char *text = fc_skip_byte_order_mark(input->text, input->end), *header = reader->header;

    for (; text < input->end && *header && *text == *header; text++)
        header++;
    return !*header && (text == input->end || fc_is_line_end(*text));
}

static bool read_rows(void *state, FcInput *input, GError **error)
{
    Reader *reader = state;

    if (!reader->header && !read_header(reader, input, error))
        return false;
    while (input->text < input->end) {
        Cursor cursor = {input->text, input->end, reader->separator, .cell = reader->cell};
        if (!repeats_header(reader, input) && !read_row(reader, &cursor, input, error))
            return false;
        if (cursor.is_open && input->is_final)
            return report_open_quote(input, error);
        if (cursor.is_open)
            break;
        leave_row(&cursor, input);
    }
    return check_decimals(reader, input->name, error);
}

static void *open_reader(FcBuilder *builder)
{
    Reader reader = {.builder = builder, .columns = g_ptr_array_new(), .cell = g_string_new(NULL)};
    return g_memdup2(&reader, sizeof reader);
}

static void close_reader(void *state)
{
    Reader *reader = state;
    g_string_free(reader->cell, true);
    g_ptr_array_unref(reader->columns);
    g_free(reader->header);
    g_free(reader);
}

const FcTableFormat fc_csv_format = {is_recognised, open_reader, read_rows, close_reader};
