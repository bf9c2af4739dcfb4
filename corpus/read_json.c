/* Tables from JSON: one object per row, with its features under `features` or beside the fields.
 * Objects may also span lines or stand in one array, as jq and pandas write them.
 *
 * No tree is built. Rows repeat their keys, so each key is first compared with the one that stood
 * in its place in the row before. */
#include "corpus/formats.h"

#include "corpus/number.h"

enum { ESCAPE_LENGTH = 6, HIGH_HALF = 0xD800 >> 10, LOW_HALF = 0xDC00 >> 10 };

typedef enum {
    CELL,
    LISTED,   /* a member of `features` */
    LOOSE,    /* a feature, unless the row has a `features` object */
    FEATURES, /* that object */
    SPREAD,   /* an object whose members are fields */
} Role;

typedef struct {
    char *key; /* as written, with its quotes */
    size_t length;
    char *name;
    Role role;
    FcDraftColumn *column; /* NULL until it is first needed */
    GArray *members;       /* of Slot, for an object */
} Slot;

typedef struct {
    guint slot;
    const char *value;
} Loose;

typedef struct {
    FcBuilder *builder;
    GArray *slots;
    GArray *loose; /* of Loose, in this row */
    bool has_features;
    const char *text, *end; /* a function that fails leaves `text` at `end` if the row is cut off */
    size_t row;
    int line;
    GError *error;
} Reader;

static void clear_slot(void *data)
{
    Slot *slot = data;
    g_free(slot->key);
    g_free(slot->name);
    g_clear_pointer(&slot->members, g_array_unref);
}

static GArray *new_slots(void)
{
    GArray *slots = g_array_new(false, true, sizeof(Slot));
    g_array_set_clear_func(slots, clear_slot);
    return slots;
}

/* Past white space, and lines that start as comments or Markdown fences do. */
static const char *skip_remarks(const char *text, const char *end)
{
    while ((text = fc_skip_byte_order_mark(text, end)) < end) {
        if (*text == '#' || *text == '/' || *text == '`')
            text = fc_next_line(text, end);
        else if (g_ascii_isspace(*text))
            text++;
        else
            break;
    }
    return text;
}

static bool is_recognised(const char *text, const char *end)
{
    text = skip_remarks(text, end);
    return text < end && (*text == '{' || *text == '[');
}

/* The next character that is not white space, or NUL at the end. */
static char peek(Reader *reader)
{
    while (reader->text < reader->end && (unsigned char)*reader->text <= ' ')
        reader->text++;
    return (char)(reader->text < reader->end ? *reader->text : '\0');
}

static bool take(Reader *reader, char wanted)
{
    bool is_there = peek(reader) == wanted;
    reader->text += is_there;
    return is_there;
}

/* A string ends on its line, so that a row that was cut off does not swallow the next. */
static bool skip_string(Reader *reader)
{
    const char *text = reader->text + 1;

    while (text < reader->end && *text != '"' && *text != '\n')
        text += *text == '\\' && text + 1 < reader->end ? 2 : 1;
    bool is_closed = text < reader->end && *text == '"';
    reader->text = text + is_closed;
    return is_closed;
}

/* The code unit of an escape such as \u00e9, or 0. */
static unsigned unit_at(const char *text, const char *end)
{
    unsigned unit = 0;

    if (end - text < ESCAPE_LENGTH || text[0] != '\\' || text[1] != 'u')
        return 0;
    for (const char *digit = text + 2; digit < text + ESCAPE_LENGTH; digit++) {
        if (!g_ascii_isxdigit(*digit))
            return 0;
        unit = unit << 4 | (unsigned)g_ascii_xdigit_value(*digit);
    }
    return unit;
}

/* NULL for a bad escape. cJSON would end the text at a \u that is zero or not hexadecimal, and
 * refuse half of a surrogate pair, which is how Python writes a byte that is not UTF-8. These stay
 * as they are written, so that two names stay two. */
static char *unquote(const char *text, const char *end)
{
    g_autoptr(GString) kept = g_string_new(NULL);

    for (gssize length = 0; text < end; text += length) {
        unsigned unit = unit_at(text, end);
        length = *text == '\\' ? 2 : 1;
        if (unit >> 10 == HIGH_HALF && unit_at(text + ESCAPE_LENGTH, end) >> 10 == LOW_HALF)
            length += ESCAPE_LENGTH;
        else if (length == 2 && text[1] == 'u' &&
                 (unit == 0 || unit >> 10 == HIGH_HALF || unit >> 10 == LOW_HALF))
            g_string_append_c(kept, '\\');
        g_string_append_len(kept, text, length);
    }
    g_autoptr(cJSON) string = fc_json_parse(kept->str, kept->len, NULL);
    return g_strdup(cJSON_GetStringValue(string));
}

static bool skip_nested(Reader *reader)
{
    for (size_t depth = 0; reader->text < reader->end;) {
        char c = *reader->text;
        if (c == '"') {
            if (!skip_string(reader))
                return false;
            continue;
        }
        reader->text++;
        depth += c == '{' || c == '[';
        if ((c == '}' || c == ']') && --depth == 0)
            return true;
    }
    return false;
}

static bool read_string(Reader *reader, FcDraftColumn *column)
{
    const char *start = reader->text;

    if (!skip_string(reader))
        return false;
    size_t length = (size_t)(reader->text - start) - 2;
    if (column && memchr(start + 1, '\\', length)) {
        g_autofree char *text = unquote(start, reader->text);
        if (text)
            fc_builder_set_text(reader->builder, column, text, strlen(text), true);
        return text != NULL;
    }
    if (column)
        fc_builder_set_text(reader->builder, column, start + 1, length, true);
    return true;
}

static bool ends_value(char c)
{
    return c == ',' || c == '}' || (unsigned char)c <= ' ';
}

/* A number, or a word such as `null` and Python's `NaN`. */
static bool read_bare(Reader *reader, FcDraftColumn *column)
{
    const char *start = reader->text;
    FcScan scan = fc_number_scan(start, reader->end);

    if (scan.end && scan.end < reader->end && ends_value(*scan.end)) {
        reader->text = scan.end;
    } else {
        while (reader->text < reader->end && !ends_value(*reader->text))
            reader->text++;
        size_t length = (size_t)(reader->text - start);
        if (length == 4 && memcmp(start, "null", 4) == 0)
            return true;
        if (!fc_parse_table_word(start, length, &scan.number) &&
            !fc_number_parse(start, length, &scan.number))
            return false;
        scan.end = NULL;
    }
    if (column && scan.end && !column->is_field)
        fc_draft_set_feature(column, reader->row, scan.number);
    else if (column)
        fc_builder_set_number(reader->builder, column, scan.number);
    return true;
}

/* With no slot, the value is skipped. So is a list or an object. */
static bool read_value(Reader *reader, Slot *slot)
{
    char first = peek(reader);

    if (first == '{' || first == '[')
        return skip_nested(reader);
    if (slot && !slot->column)
        slot->column = (slot->role == LISTED ? fc_builder_feature : fc_builder_column)(
            reader->builder, slot->name, reader->line, &reader->error);
    if (slot && !slot->column)
        return false;
    return (first == '"' ? read_string : read_bare)(reader, slot ? slot->column : NULL);
}

static Role role_of(const char *name, const Slot *parent)
{
    if (parent)
        return parent->role == FEATURES ? LISTED : CELL;
    if (g_ascii_strcasecmp(name, "features") == 0)
        return FEATURES;
    if (fc_field_is_spread(name))
        return SPREAD;
    return fc_builder_knows_field(name) ? CELL : LOOSE;
}

static bool learn_key(Reader *reader, Slot *slot, const Slot *parent)
{
    const char *start = reader->text;
    g_autofree char *name =
        *start == '"' && skip_string(reader) ? unquote(start, reader->text) : NULL;

    if (!name)
        return false;
    clear_slot(slot);
    *slot = (Slot){.length = (size_t)(reader->text - start), .role = role_of(name, parent)};
    slot->key = g_strndup(start, slot->length);
    slot->name = parent && parent->role == SPREAD ? g_strconcat(parent->name, "_", name, NULL)
                                                  : g_steal_pointer(&name);
    if (slot->role == FEATURES || slot->role == SPREAD)
        slot->members = new_slots();
    return true;
}

static bool read_key(Reader *reader, Slot *slot, const Slot *parent)
{
    if (!peek(reader))
        return false;
    if (slot->key && (size_t)(reader->end - reader->text) >= slot->length &&
        memcmp(reader->text, slot->key, slot->length) == 0)
        reader->text += slot->length;
    else if (!learn_key(reader, slot, parent))
        return false;
    return take(reader, ':');
}

/* object = "{" [key ":" value {"," key ":" value}] "}" */
static bool read_object(Reader *reader, const Slot *parent)
{
    GArray *slots = parent ? parent->members : reader->slots;

    if (!take(reader, '{'))
        return false;
    for (guint position = 0; !take(reader, '}'); position++) {
        if (position == slots->len)
            g_array_set_size(slots, position + 1);
        Slot *slot = &g_array_index(slots, Slot, position);
        if ((position > 0 && !take(reader, ',')) || !read_key(reader, slot, parent))
            return false;

        bool is_object = slot->members && peek(reader) == '{';
        reader->has_features |= is_object && slot->role == FEATURES;
        if (slot->role == LOOSE)
            g_array_append_vals(reader->loose, &(Loose){position, reader->text}, 1);
        if (!(is_object ? read_object(reader, slot)
                        : read_value(reader, slot->role <= LISTED ? slot : NULL)))
            return false;
    }
    return true;
}

static bool read_row(Reader *reader)
{
    reader->has_features = false;
    g_array_set_size(reader->loose, 0);
    if (!read_object(reader, NULL))
        return false;

    const char *end = reader->text;
    for (guint i = 0; !reader->has_features && i < reader->loose->len; i++) {
        Loose loose = g_array_index(reader->loose, Loose, i);
        reader->text = loose.value;
        if (!read_value(reader, &g_array_index(reader->slots, Slot, loose.slot)))
            return false;
    }
    reader->text = end;
    return true;
}

static void advance(FcInput *input, const char *text)
{
    for (const char *newline = input->text;
         (newline = memchr(newline, '\n', (size_t)(text - newline))); newline++)
        input->line++;
    input->text = text;
}

static bool read_rows(void *state, FcInput *input, GError **error)
{
    Reader *reader = state;

    for (reader->end = input->end;; advance(input, reader->text)) {
        advance(input, skip_remarks(input->text, input->end));
        if (input->text == input->end)
            return true;
        reader->text = input->text;
        if (take(reader, '[') || take(reader, ',') || take(reader, ']'))
            continue;
        reader->line = input->line;
        reader->row = fc_builder_start_row(reader->builder, (FcRowStart){input->text, input->line});
        if (!read_row(reader))
            break;
        fc_builder_end_row(reader->builder);
    }
    fc_builder_drop_row(reader->builder);
    if (reader->error) {
        g_propagate_error(error, g_steal_pointer(&reader->error));
        return false;
    }
    return (reader->text == input->end && !input->is_final) ||
           fc_fail(error, input->name, input->line,
                   "this row is not a whole JSON object\nMend it, or write the table again.");
}

static void *open_reader(FcBuilder *builder)
{
    Reader reader = {builder, new_slots(), .loose = g_array_new(false, false, sizeof(Loose))};
    return g_memdup2(&reader, sizeof reader);
}

static void close_reader(void *state)
{
    Reader *reader = state;
    g_array_unref(reader->slots);
    g_array_unref(reader->loose);
    g_free(reader);
}

const FcTableFormat fc_json_format = {is_recognised, open_reader, read_rows, close_reader};
