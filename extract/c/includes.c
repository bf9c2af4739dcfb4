#include "extract/c/includes.h"

/* Moves past "#include" and the blanks around it. */
static bool skip_include(FcSpan *text)
{
    if (!fc_span_skip(text, "#"))
        return false;
    fc_span_skip_blanks(text);
    if (!fc_span_skip(text, "include"))
        return false;
    fc_span_skip_blanks(text);
    return true;
}

FcIncludes fc_includes_of(FcSpan text)
{
    FcIncludes includes = FC_INCLUDES_NOTHING;

    if (fc_span_find(text, "__has_include"))
        return FC_INCLUDES_LOCAL;
    while ((text.start = memchr(text.start, '#', fc_span_length(text)))) {
        if (!skip_include(&text))
            continue;
        if (!fc_span_starts(text, "<"))
            return FC_INCLUDES_LOCAL;
        includes = FC_INCLUDES_SYSTEM;
    }
    return includes;
}

/* Stops at a comment that a backslash might continue. */
static void skip_comments(FcSpan *text)
{
    while (text->start < text->end) {
        const char *closing = fc_span_starts(*text, "/*")   ? "*/"
                              : fc_span_starts(*text, "//") ? "\n"
                                                            : NULL;
        if (g_ascii_isspace(*text->start)) {
            text->start++;
            continue;
        }
        const char *end =
            closing ? fc_span_find((FcSpan){text->start + 2, text->end}, closing) : NULL;
        if (!end || memchr(text->start, '\\', (size_t)(end - text->start)))
            return;
        text->start = end + strlen(closing);
    }
}

char *fc_includes_lift(GString *text)
{
    GString *lifted = g_string_new(NULL);
    FcSpan rest = fc_span_of(text);

    for (;;) {
        skip_comments(&rest);
        size_t start = (size_t)(rest.start - text->str);
        if (!skip_include(&rest) || !fc_span_starts(rest, "<"))
            break;
        size_t length = strcspn(rest.start, ">\n");
        if (rest.start[length++] != '>')
            break;
        g_string_append_printf(lifted, "#include %.*s\n", (int)length, rest.start);
        rest.start += length;
        memset(text->str + start, ' ', (size_t)(rest.start - text->str) - start);
    }
    return g_string_free(lifted, false);
}
