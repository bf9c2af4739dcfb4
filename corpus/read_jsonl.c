/* Tables from JSON: one object per row, with its features under `features` or beside the fields.
 * Objects may also span lines or stand in one array, as jq and pandas write them. */
#include "corpus/read.h"

#include "corpus/writer.h"

static bool add_cell(FcBuilder *builder, const char *name, const cJSON *member, int line,
                     GError **error)
{
    FcDraftColumn *column = fc_builder_column(builder, name, line, error);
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
        if (is_cell && fc_field_is_flat(member) &&
            !add_cell(builder, member->string, member, line, error))
            return false;
    }
    cJSON_ArrayForEach (member, fc_json_member(object, "initial_features")) {
        g_autofree char *name = g_strconcat(FC_INITIAL_PREFIX, member->string, NULL);
        if (!add_cell(builder, name, member, line, error))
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
        if (!add_cell(builder, member->string, member, line, error))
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

const char *fc_skip_json_remarks(const char *text, const char *end)
{
    bool in_remark = false;

    for (; text < end; text++) {
        in_remark = *text != '\n' && (in_remark || strchr("#/`", *text));
        if (!in_remark && !g_ascii_isspace(*text))
            break;
    }
    return text;
}

/* Python writes an unknown number as NaN, which JSON lacks. */
static cJSON *parse_python_line(const char *text, const char *end, const char **next)
{
    const char *newline = memchr(text, '\n', (size_t)(end - text));
    *next = newline ? newline : end;
    g_autoptr(GString) line = g_string_new_len(text, *next - text);

    g_string_replace(line, "\": NaN", "\":null", 0);
    g_string_replace(line, "\":NaN", "\":null", 0);
    return fc_json_parse(line->str, line->len, NULL);
}

bool fc_read_jsonl(FcBuilder *builder, const char *name, const char *text, size_t length,
                   GError **error)
{
    const char *end = text + length, *counted = text;
    int line = 1;

    while ((text = fc_skip_json_remarks(text, end)) < end) {
        if (strchr("[,]", *text)) {
            text++;
            continue;
        }
        const char *start = text;
        line += count_newlines(counted, start);
        counted = start;

        g_autoptr(cJSON) row =
            cJSON_ParseWithLengthOpts(start, (size_t)(end - start), &text, false);
        if (!row)
            row = parse_python_line(start, end, &text);
        if (!cJSON_IsObject(row))
            return fc_fail(
                error, name, line,
                "this row is not a whole JSON object\nMend it, or write the table again.");
        if (!add_object(builder, row, line, error))
            return false;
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
