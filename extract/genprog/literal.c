#include "extract/genprog/literal.h"

bool fc_literal_starts(FcSpan text)
{
    return fc_span_starts(text, "b'") || fc_span_starts(text, "b\"");
}

/* Decodes the escape whose backslash is at `*from`, and moves past it. */
static char decode_escape(const char **from, const char *end)
{
    const char *escape = *from;

    *from += 2;
    switch (escape[1]) {
    case 'n':
        return '\n';
    case 't':
        return '\t';
    case 'r':
        return '\r';
    case 'x':
        if (end - escape < 4)
            return 'x';
        *from += 2;
        return (char)(g_ascii_xdigit_value(escape[2]) * 16 + g_ascii_xdigit_value(escape[3]));
    default:
        return escape[1];
    }
}

bool fc_literal_decode(GString *text)
{
    FcSpan body = fc_span_trim((FcSpan){text->str + 2, text->str + text->len});
    bool is_closed = body.end > body.start && body.end[-1] == text->str[1];
    const char *from = text->str + 2, *end = body.end - is_closed;
    char *to = text->str;

    while (from < end) {
        const char *escape = memchr(from, '\\', (size_t)(end - from));
        size_t plain = (size_t)((escape ? escape : end) - from);
        memmove(to, from, plain);
        to += plain;
        from += plain;
        while (end - from >= 2 && *from == '\\')
            *to++ = decode_escape(&from, end);
        if (end - from == 1 && *from == '\\')
            break;
    }
    g_string_truncate(text, (size_t)(to - text->str));
    return is_closed;
}
