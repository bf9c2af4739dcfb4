#include "extract/ansible/yaml_text.h"

#include "corpus/json.h"
#include "extract/ansible/ranges.h"

enum { MAX_DIRECTIVE_BYTES = 1000, ESCAPE_LENGTH = sizeof "\\u0000" - 1 };

#define BYTE_ORDER_MARK "\xEF\xBB\xBF"

/* The value of the \u escape that the text starts with, or 0. */
static gunichar escaped_unit(const char *at)
{
    gunichar unit = 0;

    if (at[0] != '\\' || at[1] != 'u')
        return 0;
    for (size_t i = 2; i < ESCAPE_LENGTH; i++) {
        if (!g_ascii_isxdigit(at[i]))
            return 0;
        unit = 16 * unit + (gunichar)g_ascii_xdigit_value(at[i]);
    }
    return unit;
}

/* Ansible tries JSON first. That spells an emoji as two escapes, each of which libyaml refuses. */
static void join_surrogates(GString *text)
{
    bool may_have = strstr(text->str, "\\ud") || strstr(text->str, "\\uD");
    g_autoptr(cJSON) json = may_have ? fc_json_parse(text->str, text->len, &(size_t){0}) : NULL;
    char *end = text->str;

    if (!json)
        return;
    for (const char *at = text->str; at < text->str + text->len;) {
        gunichar first = escaped_unit(at);
        gunichar second = first >> 10 == 0xD800 >> 10 ? escaped_unit(at + ESCAPE_LENGTH) : 0;
        if (second > 0) {
            end += g_unichar_to_utf8(0x10000 + ((first & 0x3FF) << 10 | (second & 0x3FF)), end);
            at += 2 * (size_t)ESCAPE_LENGTH;
            continue;
        }
        if (*at == '\\')
            *end++ = *at++;
        *end++ = *at++;
    }
    g_string_truncate(text, (size_t)(end - text->str));
}

void fc_yaml_mend(GString *text)
{
    if (g_str_has_prefix(text->str, BYTE_ORDER_MARK))
        g_string_erase(text, 0, strlen(BYTE_ORDER_MARK));
    for (char *at = strchr(text->str, '\r'); at; at = strchr(at + 1, '\r'))
        *at = at[1] == '\n' ? '\r' : '\n';
    join_surrogates(text);
}

size_t fc_yaml_break_length(FcSpan text)
{
    if ((unsigned char)*text.start < 0x80)
        return *text.start == '\n';
    if (fc_span_starts(text, "\xE2\x80\xA8") || fc_span_starts(text, "\xE2\x80\xA9"))
        return 3;
    return fc_span_starts(text, "\xC2\x85") ? 2 : 0;
}

bool fc_yaml_has_long_directives(FcSpan text)
{
    const char *start = text.start;
    size_t n_bytes = 0;

    while (n_bytes <= MAX_DIRECTIVE_BYTES && (text.start = fc_span_find(text, "%TAG"))) {
        bool may_begin_line =
            text.start == start || text.start[-1] == '\n' || (unsigned char)text.start[-1] >= 0x80;
        for (text.start++; may_begin_line && text.start < text.end && !fc_yaml_break_length(text);
             text.start++)
            n_bytes++;
    }
    return n_bytes > MAX_DIRECTIVE_BYTES;
}

GArray *fc_yaml_odd_breaks(FcSpan text)
{
    GArray *lines = g_array_new(false, false, sizeof(int));
    bool may_have = memchr(text.start, 0xC2, fc_span_length(text)) ||
                    memchr(text.start, 0xE2, fc_span_length(text));

    for (int line = 0; may_have && text.start < text.end; text.start++) {
        size_t length = fc_yaml_break_length(text);
        if (length > 1)
            g_array_append_val(lines, line);
        line += length > 0;
    }
    return lines;
}

int fc_yaml_line(const GArray *odd_breaks, size_t line)
{
    return (int)(line + 1 - fc_numbers_below(odd_breaks, (int)line));
}
