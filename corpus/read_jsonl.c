/* Tables from JSON: one object per row, with its features under `features` or beside the fields.
 * Objects may also span lines or stand in one array, as jq and pandas write them. */
#include "corpus/read.h"

#include "corpus/writer.h"

static bool add_cell(FcBuilder *builder, const cJSON *member, int line, GError **error)
{
    FcDraftColumn *column = fc_builder_column(builder, member->string, line, error);
    if (!column)
        return false;

    if (cJSON_IsString(member))
        fc_builder_set_text(builder, column, member->valuestring, strlen(member->valuestring));
    else if (cJSON_IsNumber(member))
        fc_builder_set_number(builder, column, member->valuedouble);
    else if (cJSON_IsBool(member))
        fc_builder_set_number(builder, column, cJSON_IsTrue(member));
    return true;
}

static bool add_row(FcBuilder *builder, const cJSON *object, bool has_features, int line,
                    GError **error)
{
    const cJSON *member = NULL;

    fc_builder_start_row(builder, line);
    cJSON_ArrayForEach (member, object) {
        bool is_cell = !has_features || fc_field_is_reserved(member->string);
        if (is_cell && fc_field_is_flat(member) && !add_cell(builder, member, line, error))
            return false;
    }
    return true;
}

static bool add_object(FcBuilder *builder, const cJSON *object, int line, GError **error)
{
    const cJSON *features = cJSON_GetObjectItem(object, "features"), *member = NULL;

    if (!cJSON_IsObject(features))
        features = NULL;
    if (!add_row(builder, object, features != NULL, line, error))
        return false;
    cJSON_ArrayForEach (member, features)
        if (!add_cell(builder, member, line, error))
            return false;
    return true;
}

static int count_newlines(const char *start, const char *end)
{
    int n = 0;
    for (; (start = memchr(start, '\n', (size_t)(end - start))); start++)
        n++;
    return n;
}

bool fc_read_jsonl(FcBuilder *builder, const char *name, const char *text, size_t length,
                   GError **error)
{
    const char *end = text + length;

    for (int line = 1; text < end;) {
        if (g_ascii_isspace(*text) || strchr("[,]", *text)) {
            line += *text++ == '\n';
            continue;
        }
        const char *next = NULL;
        g_autoptr(cJSON) row = cJSON_ParseWithLengthOpts(text, (size_t)(end - text), &next, false);
        if (!cJSON_IsObject(row))
            return fc_fail(
                error, name, line,
                "this row is not a whole JSON object\nMend it, or write the table again.");
        if (!add_object(builder, row, line, error))
            return false;
        line += count_newlines(text, next);
        text = next;
    }
    return true;
}

FcTable *fc_table_from_records(const char *name, const GPtrArray *records)
{
    g_autoptr(FcBuilder) builder = fc_builder_new(name);

    for (size_t i = 0; i < records->len; i++) {
        const FcRecord *record = records->pdata[i];
        add_row(builder, record->fields, true, 0, NULL);
        for (size_t k = 0; k < record->features->len; k++) {
            const FcValue *feature = &g_array_index(record->features, FcValue, k);
            fc_builder_set_number(builder, fc_builder_column(builder, feature->name, 0, NULL),
                                  feature->value);
        }
    }
    return fc_builder_finish(builder, NULL);
}
