#include "corpus/read.h"

#include "corpus/formats.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

enum { PART_BYTES = 1 << 20, MAX_ROW_MIB = 1024 };

struct FcTableReader {
    char *name;
    int descriptor; /* -1 once all has arrived */
    GString *buffer;
    const char *end; /* of what has arrived; `input` may stop short of it */
    FcInput input;
    FcBuilder *builder;
    const FcTableFormat *format; /* NULL until the first text has arrived */
    void *state;
    bool is_done, has_given_rows;
};

static const FcTableFormat *find_format(const char *text, const char *end)
{
    static const FcTableFormat *const formats[] = {&fc_json_format, &fc_arff_format,
                                                   &fc_csv_format};

    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++)
        if (formats[i]->is_recognised(text, end))
            return formats[i];
    return NULL;
}

bool fc_table_is_recognised(const char *text, size_t length)
{
    return find_format(fc_skip_byte_order_mark(text, text + length), text + length);
}

FcTableReader *fc_table_reader_new(const char *name, const char *head, size_t head_length,
                                   int descriptor)
{
    FcTableReader *reader = g_new(FcTableReader, 1);

    head = head ? head : "";
    *reader = (FcTableReader){
        .name = g_strdup(name),
        .descriptor = descriptor,
        .buffer = g_string_new(NULL),
        .end = head + head_length,
        .input = {.text = head, .line = 1},
        .builder = fc_builder_new(name),
    };
    reader->input.name = reader->name;
    return reader;
}

void fc_table_reader_free(FcTableReader *reader)
{
    if (reader->format)
        reader->format->close(reader->state);
    fc_builder_free(reader->builder);
    g_string_free(reader->buffer, true);
    g_free(reader->name);
    g_free(reader);
}

static bool cannot_read(const char *name, GError **error)
{
    return fc_fail(error, name, 0, "cannot be read: %s\nCheck the path and its permissions.",
                   g_strerror(errno));
}

/* Reads on until `wanted` bytes wait, or the input ends. */
static bool receive(FcTableReader *reader, size_t wanted, GError **error)
{
    GString *buffer = reader->buffer;
    size_t length = (size_t)(reader->end - reader->input.text);

    if (reader->descriptor < 0 || length >= wanted)
        return true;
    if (buffer->len > 0)
        memmove(buffer->str, reader->input.text, length);
    else
        g_string_append_len(buffer, reader->input.text, (gssize)length);
    g_string_set_size(buffer, wanted);
    while (length < wanted && reader->descriptor >= 0) {
        ssize_t n = read(reader->descriptor, buffer->str + length, wanted - length);
        if (n < 0 && errno != EINTR)
            return cannot_read(reader->name, error);
        length += (size_t)MAX(n, 0);
        if (n == 0)
            reader->descriptor = -1;
    }
    reader->input.text = buffer->str;
    reader->end = buffer->str + length;
    return true;
}

/* Offers the format whole lines. A CR at the very end may be half of a CRLF. */
static bool offer(FcTableReader *reader, size_t wanted, GError **error)
{
    FcInput *input = &reader->input;

    if (!receive(reader, wanted, error))
        return false;
    input->end = input->text + MIN(wanted, (size_t)(reader->end - input->text));
    input->is_final = reader->descriptor < 0 && input->end == reader->end;
    if (memchr(input->text, '\0', (size_t)(input->end - input->text)))
        return fc_fail(error, reader->name, input->line,
                       "this is not UTF-8 text\nSave the table as CSV in UTF-8.");
    if (!input->is_final)
        input->end -= input->end[-1] == '\r';
    while (!input->is_final && input->end > input->text && !fc_is_line_end(input->end[-1]))
        input->end--;
    return true;
}

static void choose_format(FcTableReader *reader)
{
    FcInput *input = &reader->input;

    input->text = fc_skip_byte_order_mark(input->text, input->end);
    reader->format = find_format(input->text, input->end);
    if (!reader->format)
        reader->format = &fc_csv_format;
    reader->state = reader->format->open(reader->builder);
}

/* Adds a part's rows to the builder, or those of a larger part if one row does not fit. */
static bool read_part(FcTableReader *reader, GError **error)
{
    FcInput *input = &reader->input;

    for (size_t wanted = PART_BYTES; wanted <= (size_t)MAX_ROW_MIB << 20; wanted *= 2) {
        if (!offer(reader, wanted, error))
            return false;
        if (input->end == input->text && !input->is_final)
            continue;
        if (!reader->format)
            choose_format(reader);
        const char *start = input->text;
        if (!reader->format->read(reader->state, input, error))
            return false;
        reader->is_done = input->is_final;
        if (reader->is_done || input->text > start)
            return true;
    }
    return fc_fail(error, reader->name, input->line,
                   "this row is longer than %d MiB\nWrite one row to a line.", MAX_ROW_MIB);
}

/* Leaves the last bug's rows for the next part, since more of them may follow. */
static void hold_back_last_bug(FcTableReader *reader)
{
    FcRowStart start = fc_builder_drop_last_run(reader->builder, "bug");

    if (start.text) {
        reader->input.text = start.text;
        reader->input.line = start.line;
    }
}

static FcTable *read_rows(FcTableReader *reader, bool wants_all, GError **error)
{
    while (!reader->is_done && (wants_all || fc_builder_count_rows(reader->builder) == 0)) {
        if (!read_part(reader, error)) {
            reader->is_done = reader->has_given_rows = true;
            return NULL;
        }
    }
    if (fc_builder_count_rows(reader->builder) == 0) {
        if (!reader->has_given_rows)
            fc_fail(error, reader->name, 0,
                    "there are no rows\nCheck the command that wrote the table.");
        return NULL;
    }
    if (!reader->is_done)
        hold_back_last_bug(reader);
    reader->has_given_rows = true;
    return fc_builder_take(reader->builder, error);
}

FcTable *fc_table_reader_next(FcTableReader *reader, GError **error)
{
    return read_rows(reader, false, error);
}

FcTable *fc_table_parse(const char *name, const char *text, size_t length, GError **error)
{
    g_autoptr(FcTableReader) reader = fc_table_reader_new(name, text, length, -1);
    return read_rows(reader, true, error);
}

FcTable *fc_table_read(const char *path, GError **error)
{
    int descriptor = g_str_equal(path, "-") ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC);

    if (descriptor < 0) {
        cannot_read(path, error);
        return NULL;
    }
    g_autoptr(FcTableReader) reader = fc_table_reader_new(path, NULL, 0, descriptor);
    FcTable *table = read_rows(reader, true, error);
    close(descriptor);
    return table;
}

static void add_field(FcBuilder *builder, const char *name, const cJSON *field)
{
    FcDraftColumn *column = fc_builder_column(builder, name, 0, NULL);

    if (cJSON_IsString(field))
        fc_builder_set_text(builder, column, field->valuestring, strlen(field->valuestring), true);
    else if (cJSON_IsNumber(field) || cJSON_IsBool(field))
        fc_builder_set_number(builder, column,
                              cJSON_IsNumber(field) ? field->valuedouble : cJSON_IsTrue(field));
}

static void add_record(FcBuilder *builder, const FcRecord *record)
{
    const cJSON *field = NULL, *member = NULL;

    fc_builder_start_row(builder, (FcRowStart){0});
    cJSON_ArrayForEach (field, record->fields) {
        bool is_spread = fc_field_is_spread(field->string);
        if (!is_spread && fc_field_is_flat(field) &&
            (fc_field_is_reserved(field->string) || fc_field_is_shared(field->string)))
            add_field(builder, field->string, field);
        for (member = is_spread ? field->child : NULL; member; member = member->next) {
            g_autofree char *name = g_strconcat(field->string, "_", member->string, NULL);
            add_field(builder, name, member);
        }
    }
    for (size_t i = 0; i < record->features->len; i++) {
        const FcValue *feature = &g_array_index(record->features, FcValue, i);
        fc_builder_set_number(builder, fc_builder_feature(builder, feature->name, 0, NULL),
                              feature->value);
    }
}

FcTable *fc_table_from_records(const char *name, const GPtrArray *records)
{
    g_autoptr(FcBuilder) builder = fc_builder_new(name);

    for (size_t i = 0; i < records->len; i++)
        add_record(builder, records->pdata[i]);
    return fc_builder_take(builder, NULL);
}
