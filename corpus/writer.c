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

/* cJSON takes a microsecond over each number, so it prints only what is unusual. */
static void append_value(GString *out, const cJSON *value)
{
    if (!fc_field_is_flat(value)) {
        bool is_object = cJSON_IsObject(value);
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
    } else if (cJSON_IsString(value)) {
        fc_json_append_text(out, value->valuestring);
    } else if (cJSON_IsNumber(value) && isfinite(value->valuedouble) &&
               fc_number_round(value->valuedouble) == value->valuedouble) {
        fc_number_append(out, value->valuedouble);
    } else if (cJSON_IsNull(value) || cJSON_IsBool(value)) {
        g_string_append(out, cJSON_IsNull(value) ? "null" : cJSON_IsTrue(value) ? "true" : "false");
    } else {
        fc_json_append(out, value);
    }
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
