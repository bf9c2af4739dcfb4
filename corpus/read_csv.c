/* Tables from CSV, as programs and spreadsheets write it: any of four separators, a title above
 * the header, empty rows, and decimal commas. */
#include "corpus/read.h"

#include "corpus/number.h"
#include "corpus/writer.h"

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

typedef struct {
    FcBuilder *builder;
    const char *name;
    GPtrArray *columns; /* NULL where the header has no name */
    bool in_header;
    size_t cell;     /* position in the row */
    bool row_begun;  /* a cell of this row held something */
    int line;        /* the line being parsed */
    int row_line;    /* the line on which the row began */
    Sighting point;  /* 0.5 */
    Sighting comma;  /* 0,5 */
    Sighting either; /* 1,500: a decimal comma, or thousands */
    GError *error;
} Reader;

static const char *line_end(const char *start, const char *end)
{
    const char *newline = memchr(start, '\n', (size_t)(end - start));
    return newline ? newline + 1 : end;
}

static void score_cell(void *cell, size_t length, void *data)
{
    Header *header = data;
    header->cells += length > 0;
    header->known += length > 0 && fc_builder_knows(cell);
}

static void ignore_row(G_GNUC_UNUSED int terminator, G_GNUC_UNUSED void *data)
{
}

static int is_blank(unsigned char c)
{
    return c == ' ';
}

static void start_parser(struct csv_parser *parser, char separator)
{
    csv_init(parser, CSV_APPEND_NULL);
    csv_set_delim(parser, (unsigned char)separator);
    if (separator == '\t')
        csv_set_space_func(parser, is_blank);
}

/* The header is the first line that, under the best separator, holds the most known names. */
static Header find_header(const char *text, const char *end)
{
    Header best = {.start = text, .line = 1, .separator = ','};

    for (int line = 1; text < end && line <= MAX_TITLE_LINES && best.known < 3; line++) {
        const char *next = line_end(text, end);
        for (const char *separator = ",;\t|"; *separator; separator++) {
            Header header = {.start = text, .line = line, .separator = *separator};
            struct csv_parser parser;
            start_parser(&parser, *separator);
            csv_parse(&parser, text, (size_t)(next - text), score_cell, ignore_row, &header);
            csv_fini(&parser, score_cell, ignore_row, &header);
            csv_free(&parser);

            bool is_wider = best.known == 0 && header.cells > best.cells;
            if (header.known > best.known || is_wider)
                best = header;
        }
        text = next;
    }
    return best;
}

bool fc_csv_is_recognised(const char *text, size_t length)
{
    return find_header(text, text + length).known > 1;
}

static void read_name(Reader *reader, const char *name)
{
    /* pandas and R write their row numbers under an empty name, and pandas reads that back so. */
    bool is_unnamed = name[0] == '\0' || g_str_has_prefix(name, "Unnamed: ");
    FcDraftColumn *column =
        is_unnamed ? NULL : fc_builder_column(reader->builder, name, reader->line, &reader->error);

    if (column && g_ptr_array_find(reader->columns, column, NULL))
        fc_fail(&reader->error, reader->name, reader->line,
                "two columns are called '%.40s'\nRename or remove one.", name);
    g_ptr_array_add(reader->columns, column);
}

static void sight(Sighting *sighting, const char *text, int line)
{
    if (sighting->line == 0) {
        g_strlcpy(sighting->text, text, sizeof sighting->text);
        sighting->line = line;
    }
}

/* Rewrites a decimal comma as a point, and notes how numbers are written for check_decimals. */
static void normalise_decimal(Reader *reader, char *cell, size_t length)
{
    size_t at = strspn(cell, "+-0123456789");
    char mark = cell[at];
    double number = 0;

    if (at == 0 || (mark != ',' && (mark != '.' || reader->point.line > 0)))
        return;
    cell[at] = '.';
    bool is_number = fc_number_parse(cell, length, &number);
    cell[at] = mark;
    if (!is_number)
        return;

    bool may_be_thousands = length - at == 4 && ABS(number) >= 1 && ABS(number) < 1000;
    if (mark == '.')
        sight(&reader->point, cell, reader->row_line);
    else
        sight(may_be_thousands ? &reader->either : &reader->comma, cell, reader->row_line);
    cell[at] = '.';
}

static bool check_decimals(const Reader *reader, GError **error)
{
    const Sighting *comma = reader->comma.line > 0 ? &reader->comma : &reader->either;

    if (comma->line > 0 && reader->point.line > 0)
        return fc_fail(error, reader->name, comma->line,
                       "'%s' has a comma, but '%s' on line %d has a point\n"
                       "Use one decimal mark, and no thousands separators.",
                       comma->text, reader->point.text, reader->point.line);
    if (comma == &reader->either && comma->line > 0)
        return fc_fail(error, reader->name, comma->line,
                       "the comma in '%s' may mark decimals or thousands\n"
                       "Use a decimal point, and no thousands separators.",
                       comma->text);
    return true;
}

static void read_cell(void *text, size_t length, void *data)
{
    Reader *reader = data;
    char *cell = text;
    size_t position = reader->cell++;

    if (reader->error)
        return;
    if (reader->in_header) {
        read_name(reader, cell);
        return;
    }
    if (length == 0)
        return;
    if (!reader->row_begun)
        fc_builder_start_row(reader->builder, reader->row_line);
    reader->row_begun = true;

    if (position >= reader->columns->len) {
        fc_fail(&reader->error, reader->name, reader->row_line,
                "this row has more cells than the header's %u\n"
                "Put a cell that holds the separator in quotes.",
                reader->columns->len);
    } else if (reader->columns->pdata[position]) {
        size_t guard = cell[0] == '\'' && cell[1] && strchr(FC_FORMULA_STARTS, cell[1]);
        normalise_decimal(reader, cell, length);
        fc_builder_set_text(reader->builder, reader->columns->pdata[position], cell + guard,
                            length - guard);
    }
}

static void end_row(G_GNUC_UNUSED int terminator, void *data)
{
    Reader *reader = data;
    GPtrArray *columns = reader->columns;

    while (reader->in_header && columns->len > 0 && !columns->pdata[columns->len - 1])
        g_ptr_array_set_size(columns, (int)columns->len - 1);
    if (!reader->error && reader->row_begun && reader->cell < columns->len)
        fc_fail(&reader->error, reader->name, reader->row_line,
                "this row has %zu of the header's %u cells\n"
                "Complete it, or remove it if it is a note or was cut off.",
                reader->cell, columns->len);
    reader->in_header = reader->row_begun = false;
    reader->cell = 0;
}

bool fc_read_csv(FcBuilder *builder, const char *name, const char *text, size_t length,
                 GError **error)
{
    const char *end = text + length;
    Header header = find_header(text, end);
    g_autoptr(GPtrArray) columns = g_ptr_array_new();
    Reader reader = {.builder = builder, .name = name, .columns = columns, .in_header = true};
    struct csv_parser parser;

    /* libcsv counts no lines, so it is fed one at a time. */
    start_parser(&parser, header.separator);
    reader.line = header.line;
    for (text = header.start; text < end && !reader.error; reader.line++) {
        const char *next = line_end(text, end);
        if (reader.cell == 0)
            reader.row_line = reader.line;
        csv_parse(&parser, text, (size_t)(next - text), read_cell, end_row, &reader);
        text = next;
    }
    /* Strict only now, since a stray quote inside a cell is harmless. */
    csv_set_opts(&parser, CSV_APPEND_NULL | CSV_STRICT | CSV_STRICT_FINI);
    if (csv_fini(&parser, read_cell, end_row, &reader) != 0 && !reader.error)
        fc_fail(&reader.error, name, reader.row_line,
                "a quote in this row is never closed\nClose it, or write the table again.");
    csv_free(&parser);

    if (!reader.error)
        return check_decimals(&reader, error);
    g_propagate_error(error, reader.error);
    return false;
}
