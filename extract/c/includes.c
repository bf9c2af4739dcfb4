#include "extract/c/includes.h"

#include "extract/c/lexer.h"

static bool includes_by_angles(const FcToken *token)
{
    return token->kind == FC_TOKEN_DIRECTIVE && fc_span_is(token->name, "include") &&
           fc_span_starts(token->body, "<");
}

FcIncludes fc_includes_of(FcSpan text)
{
    FcIncludes includes = FC_INCLUDES_NOTHING;
    FcToken directive;

    if (fc_span_find(text, "__has_include"))
        return FC_INCLUDES_LOCAL;
    for (const char *place = text.start; fc_directive_next(text, &place, &directive);) {
        if (includes_by_angles(&directive))
            includes = FC_INCLUDES_SYSTEM;
        else if (fc_span_starts(directive.name, "include"))
            return FC_INCLUDES_LOCAL;
    }
    return includes;
}

char *fc_includes_lift(GString *text)
{
    GString *lifted = g_string_new(NULL);
    FcSpan rest = fc_span_of(text);

    for (FcToken token; fc_token_next(&rest, &token) && includes_by_angles(&token);) {
        const char *name = token.body.start, *closing = name + strcspn(name, ">\r\n");
        if (*closing != '>')
            break;
        rest.start = closing + 1;
        g_string_append_printf(lifted, "#include %.*s\n", (int)(rest.start - name), name);
        memset(text->str + (token.text.start - text->str), ' ',
               (size_t)(rest.start - token.text.start));
    }
    return g_string_free(lifted, false);
}
