#include "corpus/writer.h"

#include "corpus/number.h"

#include <math.h>

/* Names are fixcast's own, and need no escapes. */
static void append_features(GString *out, const GArray *features)
{
    g_string_append(out, ",\"features\":{");
    for (size_t i = 0; i < features->len; i++) {
        const FcValue *feature = &g_array_index(features, FcValue, i);
        char *end =
            fc_string_reserve(out, strlen(feature->name) + sizeof "\"\":," + FC_NUMBER_SIZE);
        *end++ = '"';
        end = stpcpy(stpcpy(end, feature->name), "\":");
        end = isfinite(feature->value) ? fc_number_write(end, feature->value) : stpcpy(end, "null");
        *end++ = i + 1 < features->len ? ',' : '}';
        fc_string_end_at(out, end);
    }
}

static void append_value(GString *out, const cJSON *value);

static void append_items(GString *out, const cJSON *value, bool is_object)
{
    g_string_append_c(out, is_object ? '{' : '[');
    for (const cJSON *item = value->child; item; item = item->next) {
        if (is_object) {
            fc_json_append_text(out, item->string);
            g_string_append_c(out, ':');
        }
        append_value(out, item);
        if (item->next)
            g_string_append_c(out, ',');
    }
    g_string_append_c(out, is_object ? '}' : ']');
}

/* cJSON takes a microsecond over each number, so it prints only what is unusual. */
static void append_value(GString *out, const cJSON *value)
{
    int type = value->type & ~(cJSON_IsReference | cJSON_StringIsConst);

    if (type == cJSON_Object || type == cJSON_Array)
        append_items(out, value, type == cJSON_Object);
    else if (type == cJSON_String)
        fc_json_append_text(out, value->valuestring);
    else if (type == cJSON_Number && isfinite(value->valuedouble) &&
             fc_number_round(value->valuedouble) == value->valuedouble)
        fc_number_append(out, value->valuedouble);
    else if (type == cJSON_NULL)
        fc_string_end_at(out, stpcpy(fc_string_reserve(out, sizeof "null"), "null"));
    else if (type == cJSON_True || type == cJSON_False)
        g_string_append(out, type == cJSON_True ? "true" : "false");
    else
        fc_json_append(out, value);
}

static void append_diagnostics(GString *out, const FcDiagnostics *diagnostics)
{
    g_autoptr(cJSON) list = cJSON_CreateArray();
    for (size_t i = 0; i < diagnostics->len; i++) {
        const FcDiagnostic *diagnostic = &g_array_index(diagnostics, FcDiagnostic, i);
        cJSON *item = fc_json_push_object(list);
        fc_json_add_text(item, "file", diagnostic->file);
        fc_json_add_number(item, "line", diagnostic->line > 0 ? (double)diagnostic->line : NAN);
        fc_json_add_text(item, "message", diagnostic->message);
    }
    g_string_append(out, ",\"diagnostics\":");
    append_value(out, list);
}

void fc_write_jsonl(GString *out, const FcRecord *record)
{
    append_value(out, record->fields);
    g_string_truncate(out, out->len - 1); /* reopens the object */
    if (record->features->len > 0)
        append_features(out, record->features);
    if (record->diagnostics->len > 0)
        append_diagnostics(out, record->diagnostics);
    g_string_append(out, "}\n");
}
