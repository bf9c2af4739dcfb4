#include "extract/genprog/settings.h"

#include "corpus/number.h"

FcSettings *fc_settings_new(void)
{
    return g_array_sized_new(false, false, sizeof(FcSpan), 128);
}

void fc_settings_add(FcSettings *settings, FcSpan line)
{
    g_array_append_val(settings, line);
}

static bool find_value(const FcSettings *settings, const char *name, FcSpan *value)
{
    for (size_t i = settings->len; i-- > 0;) {
        FcSpan rest = g_array_index(settings, FcSpan, i);
        if (fc_span_skip(&rest, name) && (rest.start == rest.end || g_ascii_isspace(*rest.start))) {
            *value = fc_span_trim(rest);
            return true;
        }
    }
    return false;
}

/* OCaml's escapes, in which \ddd is decimal. */
static char *unescape(FcSpan quoted)
{
    GString *text = g_string_new(NULL);

    for (const char *c = quoted.start + 1; c < quoted.end - 1; c++) {
        char byte = *c;
        if (*c == '\\' && quoted.end - c > 4 && g_ascii_isdigit(c[1])) {
            byte = (char)((c[1] - '0') * 100 + (c[2] - '0') * 10 + (c[3] - '0'));
            c += 3;
        } else if (*c == '\\') {
            c++;
            byte = (char)(*c == 'n' ? '\n' : *c == 't' ? '\t' : *c);
        }
        g_string_append_c(text, byte);
    }
    return g_string_free(text, false);
}

static char *text_of(FcSpan value, const char *fallback)
{
    if (value.start == value.end || fc_span_is(value, "\"\""))
        return g_strdup(fallback);
    bool is_quoted = fc_span_length(value) > 1 && *value.start == '"' && value.end[-1] == '"';
    return is_quoted ? unescape(value) : fc_span_copy(value);
}

char *fc_settings_text(const FcSettings *settings, const char *name, const char *fallback)
{
    FcSpan value;
    return find_value(settings, name, &value) ? text_of(value, fallback) : g_strdup(fallback);
}

cJSON *fc_settings_to_json(const FcSettings *settings)
{
    g_autoptr(GHashTable) values = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    cJSON *options = cJSON_CreateObject();

    for (size_t i = 0; i < settings->len; i++) {
        FcSpan line = g_array_index(settings, FcSpan, i);
        g_ptr_array_add(names, fc_span_copy(fc_span_take_word(&line)));
        g_hash_table_insert(values, names->pdata[i], text_of(fc_span_trim(line), ""));
    }
    for (size_t i = 0; i < names->len; i++) {
        const char *name = names->pdata[i], *value = g_hash_table_lookup(values, name);
        if (value && g_str_is_ascii(name))
            fc_json_add_text(options, name, value);
        g_hash_table_remove(values, name);
    }
    return options;
}

double fc_settings_number(const FcSettings *settings, const char *name, double fallback)
{
    FcSpan value;
    double number = 0;
    bool is_given = find_value(settings, name, &value) &&
                    fc_number_parse(value.start, fc_span_length(value), &number);
    return is_given ? number : fallback;
}

bool fc_settings_flag(const FcSettings *settings, const char *name)
{
    FcSpan value;
    return find_value(settings, name, &value) && !fc_span_is(value, "false");
}
