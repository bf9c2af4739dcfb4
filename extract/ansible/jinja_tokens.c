#include "extract/ansible/jinja_parser.h"
#include "extract/ansible/vocabulary.h"

void fc_jinja_fail(FcJinjaParser *parser, const char *error)
{
    if (!parser->template->error)
        parser->template->error = error;
    parser->rest.start = parser->rest.end;
    parser->token = parser->rest;
    parser->kind = FC_TOKEN_END;
}

void fc_jinja_fail_expecting(FcJinjaParser *parser, const char *wanted)
{
    if (!parser->template->error)
        fc_jinja_fail(parser, fc_arena_printf(parser->arena, "expected %s", wanted));
}

static const char *end_of_name(const char *at)
{
    while (fc_is_name_character(*at))
        at++;
    return at;
}

/* After a dot a number is an index, so that `a.0.1` has two. */
static const char *end_of_number(const char *at, bool follows_dot)
{
    at = end_of_name(at);
    if (!follows_dot && at[0] == '.' && g_ascii_isdigit(at[1]))
        at = end_of_name(at + 1);
    if (g_ascii_tolower(at[-1]) == 'e' && (at[0] == '+' || at[0] == '-') && g_ascii_isdigit(at[1]))
        at = end_of_name(at + 1);
    return at;
}

static const char *end_of_string(const char *start)
{
    const char *at = start + 1;
    for (; *at && *at != *start; at++)
        at += at[0] == '\\' && at[1];
    return *at ? at + 1 : NULL;
}

static const char *end_of_sign(FcJinjaParser *parser, const char *at)
{
    if (!strchr("+-*/%~|.,:;=<>!()[]{}", *at))
        return NULL;
    parser->n_brackets += (strchr("([{", *at) != NULL) - (strchr(")]}", *at) != NULL);
    bool is_double = (at[1] == '=' && strchr("=!<>", *at)) || (at[1] == *at && strchr("*/", *at));
    return at + 1 + is_double;
}

static const char *end_of_tag(const FcJinjaParser *parser, const char *at)
{
    if (!parser->closer || parser->n_brackets > 0)
        return NULL;
    at += *at == '-' || *at == '+';
    return at[0] == parser->closer[0] && at[1] == parser->closer[1] ? at + 2 : NULL;
}

void fc_jinja_advance(FcJinjaParser *parser)
{
    bool follows_dot = fc_jinja_is_at(parser, ".");
    const char *at = parser->rest.start;

    while (g_ascii_isspace(*at))
        at++;
    const char *end = *at ? end_of_tag(parser, at) : at;
    if (end) {
        parser->kind = FC_TOKEN_END;
    } else if (g_ascii_isdigit(*at)) {
        parser->kind = FC_TOKEN_NUMBER;
        end = end_of_number(at, follows_dot);
    } else if (fc_is_name_character(*at)) {
        parser->kind = FC_TOKEN_NAME;
        end = end_of_name(at);
    } else if (*at == '"' || *at == '\'') {
        parser->kind = FC_TOKEN_STRING;
        end = end_of_string(at);
    } else {
        parser->kind = FC_TOKEN_SIGN;
        end = end_of_sign(parser, at);
    }
    if (!end) {
        fc_jinja_fail(parser, parser->kind == FC_TOKEN_STRING
                                  ? "a quote is not closed"
                                  : "a character cannot be part of an expression");
        return;
    }
    parser->token = (FcSpan){at, end};
    parser->rest.start = end;
}

bool fc_jinja_is_at(const FcJinjaParser *parser, const char *token)
{
    return (parser->kind == FC_TOKEN_NAME || parser->kind == FC_TOKEN_SIGN) &&
           *parser->token.start == *token && fc_span_is(parser->token, token);
}

bool fc_jinja_accept(FcJinjaParser *parser, const char *token)
{
    if (!fc_jinja_is_at(parser, token))
        return false;
    fc_jinja_advance(parser);
    return true;
}

void fc_jinja_expect(FcJinjaParser *parser, const char *token)
{
    if (!fc_jinja_accept(parser, token))
        fc_jinja_fail_expecting(parser, fc_arena_printf(parser->arena, "'%s'", token));
}

const char *fc_jinja_take_name(FcJinjaParser *parser)
{
    if (parser->kind != FC_TOKEN_NAME) {
        fc_jinja_fail_expecting(parser, "a name");
        return "";
    }
    const char *name = fc_arena_text(parser->arena, parser->token);
    fc_jinja_advance(parser);
    return name;
}
