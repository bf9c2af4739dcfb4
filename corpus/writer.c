#include "corpus/writer.h"

#include "corpus/number.h"

#include <csv.h>
#include <math.h>

static void append_json_features(GString *out, const GArray *features)
{
    g_string_append(out, ",\"features\":{");
    for (size_t i = 0; i < features->len; i++) {
        const FcValue *feature = &g_array_index(features, FcValue, i);
        g_string_append(out, i > 0 ? ",\"" : "\"");
        g_string_append(out, feature->name);
        g_string_append(out, "\":");
        if (isnan(feature->value))
            g_string_append(out, "null");
        else
            fc_number_append(out, feature->value);
    }
    g_string_append_c(out, '}');
}

static void append_json_diagnostics(GString *out, const FcDiagnostics *diagnostics)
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
    fc_json_append(out, list);
}

void fc_write_jsonl(GString *out, const FcRecord *record)
{
    fc_json_append(out, record->fields);
    g_string_truncate(out, out->len - 1); /* reopens the object */
    if (record->features->len > 0)
        append_json_features(out, record->features);
    if (record->diagnostics->len > 0)
        append_json_diagnostics(out, record->diagnostics);
    g_string_append(out, "}\n");
}

bool fc_field_is_flat(const cJSON *field)
{
    return !cJSON_IsArray(field) && !cJSON_IsObject(field);
}

static void append_csv_text(GString *out, const char *text)
{
    bool is_formula = text[0] && strchr(FC_FORMULA_STARTS, text[0]);
    g_autofree char *cell = g_strconcat(is_formula ? "'" : "", text, NULL);

    if (!strpbrk(cell, "\",;\t\r\n")) {
        g_string_append(out, cell);
        return;
    }
    size_t start = out->len, size = csv_write(NULL, 0, cell, strlen(cell));
    g_string_set_size(out, start + size);
    csv_write(out->str + start, size, cell, strlen(cell));
}

static void append_csv_field(GString *out, const cJSON *field)
{
    if (cJSON_IsString(field))
        append_csv_text(out, field->valuestring);
    else if (cJSON_IsNumber(field))
        fc_number_append(out, field->valuedouble);
    else if (cJSON_IsBool(field))
        g_string_append(out, cJSON_IsTrue(field) ? "true" : "false");
}

static void append_csv_diagnostics(GString *out, const FcDiagnostics *diagnostics)
{
    g_autoptr(GString) cell = g_string_new(NULL);
    for (size_t i = 0; i < diagnostics->len; i++) {
        g_autofree char *text = fc_diagnostic_text(&g_array_index(diagnostics, FcDiagnostic, i));
        g_string_append_printf(cell, "%s%s", i > 0 ? " | " : "", text);
    }
    g_string_replace(cell, "\n", ". ", 0);
    g_autofree char *valid = g_utf8_make_valid(cell->str, -1);
    append_csv_text(out, valid);
}

static void write_csv_header(FcCsvWriter *writer, GString *out, const FcRecord *record)
{
    const cJSON *field = NULL;

    writer->fields = g_ptr_array_new_with_free_func(g_free);
    cJSON_ArrayForEach (field, record->fields) {
        if (fc_field_is_flat(field)) {
            g_ptr_array_add(writer->fields, g_strdup(field->string));
            g_string_append_printf(out, "%s,", field->string);
        }
    }
    for (size_t i = 0; i < record->features->len; i++)
        g_string_append_printf(out, "%s,", g_array_index(record->features, FcValue, i).name);
    g_string_append(out, "diagnostics\n");
}

void fc_write_csv(FcCsvWriter *writer, GString *out, const FcRecord *record)
{
    if (!writer->fields)
        write_csv_header(writer, out, record);

    for (size_t i = 0; i < writer->fields->len; i++) {
        append_csv_field(out, fc_json_member(record->fields, writer->fields->pdata[i]));
        g_string_append_c(out, ',');
    }
    for (size_t i = 0; i < record->features->len; i++) {
        double value = g_array_index(record->features, FcValue, i).value;
        if (!isnan(value))
            fc_number_append(out, value);
        g_string_append_c(out, ',');
    }
    append_csv_diagnostics(out, record->diagnostics);
    g_string_append_c(out, '\n');
}

void fc_csv_writer_clear(FcCsvWriter *writer)
{
    g_clear_pointer(&writer->fields, g_ptr_array_unref);
}
