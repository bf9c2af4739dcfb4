#include "corpus/json.h"

#include "corpus/number.h"

#include <math.h>

/* Out of memory, cJSON would leave a member out and go on. GLib ends the program. */
__attribute__((constructor)) static void allocate_as_glib_does(void)
{
    cJSON_InitHooks(&(cJSON_Hooks){g_malloc, g_free});
}

cJSON *fc_json_parse(const char *text, size_t length, size_t *stop)
{
    const char *end = text;
    cJSON *value = cJSON_ParseWithLengthOpts(text, length, &end, false);

    while (value && end < text + length && g_ascii_isspace(*end))
        end++;
    if (stop)
        *stop = (size_t)(end - text);
    if (value && end < text + length)
        g_clear_pointer(&value, cJSON_Delete);
    return value;
}

void fc_json_append(GString *out, const cJSON *value)
{
    char *text = cJSON_PrintUnformatted(value);
    g_string_append(out, text);
    cJSON_free(text);
}

void fc_json_append_text(GString *out, const char *text)
{
    size_t length = 0;

    while ((unsigned char)text[length] >= ' ' && text[length] != '"' && text[length] != '\\')
        length++;
    if (text[length]) {
        g_autoptr(cJSON) string = cJSON_CreateStringReference(text);
        fc_json_append(out, string);
        return;
    }
    char *end = fc_string_reserve(out, length + 2);
    *end++ = '"';
    end = mempcpy(end, text, length);
    *end++ = '"';
    fc_string_end_at(out, end);
}

char *fc_valid_text(const char *text)
{
    GString *valid = g_string_new(NULL);

    for (const char *stray = NULL; !g_utf8_validate(text, -1, &stray); text = stray + 1)
        g_string_append_printf(g_string_append_len(valid, text, stray - text), "\\x%02x",
                               (unsigned char)*stray);
    return g_string_free(g_string_append(valid, text), false);
}

char *fc_mend_text(const char *text)
{
    return !text || g_utf8_validate(text, -1, NULL) ? NULL : fc_valid_text(text);
}

cJSON *fc_json_new_text(const char *text)
{
    if (!text)
        return cJSON_CreateNull();
    g_autofree char *valid = fc_mend_text(text);
    return cJSON_CreateString(valid ? valid : text);
}

void fc_json_add_text(cJSON *object, const char *name, const char *text)
{
    cJSON_AddItemToObject(object, name, fc_json_new_text(text));
}

void fc_json_add_number(cJSON *object, const char *name, double number)
{
    cJSON_AddItemToObject(object, name,
                          isfinite(number) ? cJSON_CreateNumber(number) : cJSON_CreateNull());
}

static cJSON *new_exact(double number)
{
    g_autoptr(GString) digits = g_string_new(NULL);
    fc_number_append(digits, number);
    return cJSON_CreateRaw(digits->str);
}

void fc_json_add_exact(cJSON *object, const char *name, double number)
{
    cJSON_AddItemToObject(object, name, new_exact(number));
}

void fc_json_add_numbers(cJSON *object, const char *name, const double *numbers, size_t n)
{
    cJSON *array = cJSON_AddArrayToObject(object, name);
    for (size_t i = 0; i < n; i++)
        cJSON_AddItemToArray(array, new_exact(numbers[i]));
}

cJSON fc_json_lend_text(const char *name, const char *text)
{
    return (cJSON){.type = text ? cJSON_String : cJSON_NULL,
                   .valuestring = (char *)text,
                   .string = (char *)name};
}

cJSON fc_json_lend_number(const char *name, double number)
{
    return (cJSON){.type = isfinite(number) ? cJSON_Number : cJSON_NULL,
                   .valuedouble = number,
                   .string = (char *)name};
}

cJSON fc_json_lend_flag(const char *name, double flag)
{
    int type = flag == 1 ? cJSON_True : cJSON_False;
    return (cJSON){.type = isnan(flag) ? cJSON_NULL : type, .string = (char *)name};
}

cJSON fc_json_lend_object(cJSON *members, size_t n)
{
    for (size_t i = 0; i < n; i++) {
        members[i].next = i + 1 < n ? &members[i + 1] : NULL;
        members[i].prev = &members[(i > 0 ? i : n) - 1];
    }
    return (cJSON){.type = cJSON_Object, .child = members};
}

cJSON *fc_json_push_object(cJSON *array)
{
    cJSON *object = cJSON_CreateObject();
    cJSON_AddItemToArray(array, object);
    return object;
}

const cJSON *fc_json_member(const cJSON *object, const char *name)
{
    return cJSON_GetObjectItemCaseSensitive(object, name);
}

const char *fc_json_text(const cJSON *object, const char *name)
{
    return cJSON_GetStringValue(fc_json_member(object, name));
}

double fc_json_number(const cJSON *object, const char *name)
{
    const cJSON *member = fc_json_member(object, name);
    return cJSON_IsNumber(member) ? member->valuedouble : NAN;
}

bool fc_json_numbers(const cJSON *object, const char *name, double *numbers, size_t n)
{
    const cJSON *item = NULL;
    size_t n_read = 0;

    cJSON_ArrayForEach (item, fc_json_member(object, name)) {
        if (n_read == n || !cJSON_IsNumber(item) || !isfinite(item->valuedouble))
            return false;
        numbers[n_read++] = item->valuedouble;
    }
    return n_read == n;
}
