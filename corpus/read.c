#include "corpus/read.h"

static size_t byte_order_mark(const char *text, size_t length)
{
    return length >= 3 && memcmp(text, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
}

static bool is_json(const char *text, size_t length)
{
    const char *end = text + length;
    text = fc_skip_json_remarks(text + byte_order_mark(text, length), end);
    return text < end && (*text == '{' || *text == '[');
}

bool fc_table_is_recognised(const char *text, size_t length)
{
    size_t mark = byte_order_mark(text, length);
    return is_json(text, length) || fc_csv_is_recognised(text + mark, length - mark);
}

FcTable *fc_table_parse(const char *name, const char *text, size_t length, GError **error)
{
    g_autoptr(FcBuilder) builder = fc_builder_new(name);
    size_t mark = byte_order_mark(text, length);

    if (memchr(text, '\0', length)) {
        fc_fail(error, name, 1, "this is not UTF-8 text\nSave the table as CSV in UTF-8.");
        return NULL;
    }
    if (!(is_json(text, length) ? fc_read_jsonl : fc_read_csv)(builder, name, text + mark,
                                                               length - mark, error))
        return NULL;

    g_autoptr(FcTable) table = fc_builder_finish(builder, error);
    if (table && table->n_rows == 0) {
        fc_fail(error, name, 0, "there are no rows\nCheck the command that wrote the table.");
        return NULL;
    }
    return g_steal_pointer(&table);
}
