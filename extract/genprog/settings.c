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

char *fc_settings_name(const FcSettings *settings, size_t position)
{
    FcSpan line = g_array_index(settings, FcSpan, position);
    return fc_span_copy(fc_span_take_word(&line));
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

char *fc_settings_text(const FcSettings *settings, const char *name, const char *fallback)
{
    FcSpan value;

    if (!find_value(settings, name, &value) || value.start == value.end ||
        fc_span_is(value, "\"\""))
        return g_strdup(fallback);
    bool is_quoted = fc_span_length(value) > 1 && *value.start == '"' && value.end[-1] == '"';
    return is_quoted ? unescape(value) : fc_span_copy(value);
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
