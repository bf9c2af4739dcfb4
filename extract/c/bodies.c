#include "extract/c/bodies.h"

/* Not the attribute in `struct ALIGNED(8) box`, nor one after the parameters. */
static bool names_function(const FcBodyWatch *watch)
{
    return watch->last.start &&
           (g_ascii_isalpha(*watch->last.start) || *watch->last.start == '_') &&
           !fc_span_starts(watch->last, "__attribute") &&
           !(watch->before_last.start &&
             (fc_span_is(watch->before_last, "struct") || fc_span_is(watch->before_last, "union") ||
              fc_span_is(watch->before_last, "enum")));
}

void fc_body_watch(FcBodyWatch *watch, FcSpan token)
{
    char first = *token.start;

    if (watch->has_ended)
        *watch = (FcBodyWatch){0};
    if (first == '{' && watch->last.start &&
        *watch->last.start == '"') { /* extern "C" hides nothing */
        watch->has_ended = true;
        return;
    }
    if (watch->n_braces == 0 && watch->n_parentheses == 0) {
        if (first == '(' && names_function(watch))
            watch->name = watch->last;
        watch->has_value |= first == '=';
        /* An old-style definition has a semicolon before its brace. */
        watch->is_in_body =
            first == '{' && !watch->has_value && (watch->name.start || !watch->last.start);
    }
    watch->n_parentheses = MAX(watch->n_parentheses + (first == '(') - (first == ')'), 0);
    watch->n_braces = MAX(watch->n_braces + (first == '{') - (first == '}'), 0);
    watch->has_ended = watch->n_braces == 0 && (first == '}' || first == ';');
    watch->before_last = watch->last;
    watch->last = token;
}

bool fc_has_bodies(FcSpan text)
{
    FcBodyWatch watch = {0};

    for (FcToken token; !watch.is_in_body && fc_token_next(&text, &token);)
        if (token.kind != FC_TOKEN_DIRECTIVE)
            fc_body_watch(&watch, token.text);
    return watch.is_in_body;
}
